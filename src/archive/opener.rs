//! Follows the way to bytes that reading has passed.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufWriter, Read, Seek, SeekFrom, Write};

use super::coding::decoded_again;
use super::limits::MAX_NESTING;
use super::stream::Stream;
use super::watch::{Flow, Watch};
use crate::db::{Coding, Piece, Spot};
use crate::points::ContentHash;
use crate::source::{Bytes, BytesReader, explain, spool};

/// Decoders that are kept where they stopped. A file that is one long gzip member can only be read forwards,
/// so this many videos can lie interleaved in it before any causes a fresh start.
const OPEN_DECODERS: usize = 8;

/// Random access to an archive's unpacked bytes, which is cheapest in their order.
pub(super) struct Opener<'a> {
    pub(super) archive: Bytes,
    file: BytesReader,
    pub(super) watch: &'a Watch<'a>,
    /// The outermost decoders, each with its offset in the file. The last was used last.
    decoders: VecDeque<((u64, Coding), Stream<'a>)>,
}

impl<'a> Opener<'a> {
    pub(super) fn new(archive: Bytes, file: BytesReader, watch: &'a Watch<'a>) -> Opener<'a> {
        Opener { archive, file, watch, decoders: VecDeque::new() }
    }

    /// Gives `read` all that follows a spot.
    pub(super) fn at<T>(&mut self, spot: &Spot, read: impl FnOnce(&mut Stream) -> T) -> T {
        let mut file = Stream::of_file(self.file.clone(), self.watch, None);
        file.go_to(spot.offset_bytes);
        let Some((&(coding, offset), inner)) = spot.layers.split_first() else { return read(&mut file) };
        let key = (spot.offset_bytes, coding);
        let usable =
            self.decoders.iter().enumerate().filter(|(_, it)| it.0 == key && it.1.position() <= offset);
        let nearest = usable.max_by_key(|(_, it)| it.1.position()).map(|(index, _)| index);
        let kept = nearest.and_then(|index| self.decoders.remove(index));
        let mut stream = kept.map_or_else(|| decoded_again(file, coding), |(_, stream)| stream);
        stream.go_to(offset);
        // Only a damaged store could name more layers than these.
        let result = descend(&mut stream, &inner[..inner.len().min(4 * MAX_NESTING)], read);
        if self.decoders.len() == OPEN_DECODERS {
            self.decoders.pop_front();
        }
        self.decoders.push_back((key, stream));
        result
    }

    /// Up to `max_bytes` from the start of some pieces.
    pub(super) fn head(&mut self, pieces: &[Piece], max_bytes: u64) -> Flow<Vec<u8>> {
        let mut head = Vec::new();
        for piece in pieces {
            let wanted = piece.len_bytes.min(max_bytes - head.len() as u64);
            if wanted > 0 {
                self.at(&piece.spot, |stream| stream.take(wanted).read_to_end(&mut head))?;
            }
        }
        self.watch.check().map(|()| head)
    }

    /// The pieces, if the archive has them plain and in one stretch.
    pub(super) fn in_place(&self, pieces: &[Piece]) -> Option<Bytes> {
        let [Piece { spot, len_bytes }] = pieces else { return None };
        let range = spot.offset_bytes..spot.offset_bytes.saturating_add(*len_bytes);
        spot.layers.is_empty().then(|| self.archive.slice(range))
    }

    /// The pieces one after the other, in place if that is how the archive has them.
    pub(super) fn join(&mut self, pieces: &[Piece]) -> Flow<(Bytes, ContentHash)> {
        let bytes = self.in_place(pieces).map_or_else(|| self.spooled(pieces), Ok)?;
        let hash = ContentHash::of_reader(Stream::of_file(bytes.open()?, self.watch, None))?;
        self.watch.check().map(|()| (bytes, hash))
    }

    fn spooled(&mut self, pieces: &[Piece]) -> Flow<Bytes> {
        let mut end = 0u64;
        let place = |piece: &Piece| {
            let start = end;
            end = end.saturating_add(piece.len_bytes);
            start
        };
        let mut placed: Vec<_> = pieces.iter().zip(pieces.iter().map(place)).collect();
        placed.sort_by_key(|(piece, _)| &piece.spot);
        let mut file = BufWriter::new(spool()?);
        for (piece, offset) in placed {
            file.seek(SeekFrom::Start(offset)).map_err(explain)?;
            self.at(&piece.spot, |stream| copy(&mut stream.take(piece.len_bytes), &mut file))
                .map_err(explain)?;
            self.watch.check()?;
        }
        Ok(file.into_inner().map_err(|error| explain(error.into_error()))?.into())
    }
}

fn descend<T>(stream: &mut Stream, layers: &[(Coding, u64)], read: impl FnOnce(&mut Stream) -> T) -> T {
    let Some((&(coding, offset), inner)) = layers.split_first() else { return read(stream) };
    let mut stream = decoded_again(stream, coding);
    stream.go_to(offset);
    descend(&mut stream, inner, read)
}

/// `io::copy` would write 8 KiB at a time.
fn copy(from: &mut impl BufRead, to: &mut impl Write) -> io::Result<()> {
    while let block @ [_, ..] = from.fill_buf()? {
        let len = block.len();
        to.write_all(block)?;
        from.consume(len);
    }
    Ok(())
}
