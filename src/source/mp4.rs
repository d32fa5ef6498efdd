//! A look through the boxes of an MP4 or QuickTime file, for two things that ffmpeg gets wrong.
//!
//! It refuses all of a file that stops inside the header of a fragment. And where the segments of a
//! stream were joined across a jump of their clock, it drops footage or holds a frame for as long.

use std::collections::BTreeMap;
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;

use super::bytes::{Bytes, Reader};
use super::limits::{MAX_BOXES, MAX_FRAGMENT_STEP_SECONDS};
use super::spool::spool;

/// The boxes that come between the samples of a fragmented file.
const FRAGMENT_BOXES: [&[u8; 4]; 6] = [b"moof", b"sidx", b"styp", b"emsg", b"prft", b"mfra"];

/// The first five numbers of a display matrix that leaves the picture as it is.
const UPRIGHT: &[u8; 20] = b"\0\x01\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x01\0\0";

/// What the boxes say. Those that make no sense are left for ffmpeg to judge.
#[derive(Default)]
pub(super) struct Mp4 {
    pub(super) is_cut_off: bool,
    pub(super) is_turned: bool,
    pub(super) is_encrypted: bool,
    tracks: BTreeMap<u32, Clock>,
    is_fragmented: bool,
    pub(super) has_jumped: bool,
    /// Where the boxes start that would tell ffmpeg of a jump.
    clock_boxes: Vec<u64>,
    /// Where a fragment's header starts that the file stops in.
    broken_header: Option<u64>,
}

struct Clock {
    ticks_per_second: u32,
    /// When the track's latest fragment starts.
    last_tick: Option<u64>,
}

impl Mp4 {
    pub(super) fn read(file: Reader) -> io::Result<Mp4> {
        let size_bytes = file.size_bytes();
        let mut boxes = Boxes { file, left: MAX_BOXES };
        let mut mp4 = Mp4::default();
        let mut rest = 0..size_bytes;
        while let Some(Atom { name, start, body }) = boxes.next(&mut rest)? {
            mp4.is_fragmented |= &name == b"moof";
            let is_header = FRAGMENT_BOXES.contains(&&name);
            if body.end > size_bytes {
                // Elsewhere only the index can tell, since a size that is too large may be all that is wrong.
                mp4.is_cut_off = mp4.is_fragmented && (is_header || &name == b"mdat");
                mp4.broken_header = (mp4.is_fragmented && is_header).then_some(start);
                return Ok(mp4);
            }
            mp4.is_cut_off = matches!(&name, b"moof" | b"styp");
            match &name {
                b"moov" => boxes.each(body, b"trak", |boxes, track| mp4.read_track(boxes, track))?,
                b"moof" => boxes.each(body, b"traf", |boxes, run| mp4.read_fragment(boxes, run))?,
                b"sidx" | b"mfra" => mp4.clock_boxes.push(start),
                _ => {}
            }
        }
        mp4.is_cut_off |= mp4.is_fragmented && (1..8).contains(&rest.end.saturating_sub(rest.start));
        Ok(mp4)
    }

    /// The file as ffmpeg should see it. A fragment that has no time follows on from the one before.
    pub(super) fn mend(self, bytes: Bytes) -> io::Result<Bytes> {
        let bytes = self.broken_header.map(|start| bytes.slice(0..start)).unwrap_or(bytes);
        if !self.has_jumped {
            return Ok(bytes);
        }
        let mut copy = spool()?;
        io::copy(&mut bytes.open()?, &mut copy)?;
        for start in self.clock_boxes {
            copy.seek(SeekFrom::Start(start + 4))?;
            copy.write_all(b"free")?;
        }
        Ok(copy.into())
    }

    fn read_track(&mut self, boxes: &mut Boxes, track: Range<u64>) -> io::Result<()> {
        let Some(header) = boxes.find(&track, &[b"tkhd"])? else { return Ok(()) };
        let Some(timing) = boxes.find(&track, &[b"mdia", b"mdhd"])? else { return Ok(()) };
        // Version 1 of either box has times of eight bytes, where version 0 has four.
        let (header, timing) = (boxes.fields(&header)?, boxes.fields(&timing)?);
        let after_dates = |fields: &[u8]| number(fields, if fields[0] == 1 { 20 } else { 12 });
        let clock = Clock { ticks_per_second: after_dates(&timing), last_tick: None };
        self.tracks.entry(after_dates(&header)).or_insert(clock);

        let matrix = &header[if header[0] == 1 { 52 } else { 40 }..][..UPRIGHT.len()];
        self.is_turned |= matrix != UPRIGHT && matrix != [0; UPRIGHT.len()];
        if let Some(codecs) = boxes.find(&track, &[b"mdia", b"minf", b"stbl", b"stsd"])? {
            self.is_encrypted |= &boxes.fields(&codecs)?[12..16] == b"encv";
        }
        Ok(())
    }

    fn read_fragment(&mut self, boxes: &mut Boxes, run: Range<u64>) -> io::Result<()> {
        let Some(header) = boxes.find(&run, &[b"tfhd"])? else { return Ok(()) };
        let Some(time) = boxes.find(&run, &[b"tfdt"])? else { return Ok(()) };
        let Some(clock) = self.tracks.get_mut(&number(&boxes.fields(&header)?, 4)) else { return Ok(()) };
        let fields = boxes.fields(&time)?;
        let [first, second] = [4, 8].map(|offset| u64::from(number(&fields, offset)));
        let tick = if fields[0] == 1 { first << 32 | second } else { first };

        if let Some(last_tick) = clock.last_tick.replace(tick) {
            let max_step = MAX_FRAGMENT_STEP_SECONDS * u64::from(clock.ticks_per_second);
            self.has_jumped |= tick <= last_tick || tick - last_tick > max_step;
        }
        if self.has_jumped {
            self.clock_boxes.push(time.start);
        }
        Ok(())
    }
}

fn number(fields: &[u8], offset: usize) -> u32 {
    fields[offset..].first_chunk().copied().map_or(0, u32::from_be_bytes)
}

/// One box. Its body may claim to run past the end of the file.
struct Atom {
    name: [u8; 4],
    start: u64,
    body: Range<u64>,
}

struct Boxes {
    file: Reader,
    /// How many more may be read.
    left: u32,
}

impl Boxes {
    /// As far into a box as any field lies that is read here.
    const FIELD_BYTES: usize = 72;

    /// Takes the first box off `rest`.
    fn next(&mut self, rest: &mut Range<u64>) -> io::Result<Option<Atom>> {
        if self.left == 0 || rest.is_empty() {
            return Ok(None);
        }
        self.left -= 1;
        let start = rest.start;
        let header = self.file.piece(start, 16)?;
        let Some(&name) = header.get(4..).and_then(<[u8]>::first_chunk) else { return Ok(None) };
        let (header_bytes, size_bytes) = match number(&header, 0) {
            0 => (8, rest.end - start),
            1 => (16, header[8..].first_chunk().copied().map_or(u64::MAX, u64::from_be_bytes)),
            size_bytes => (8, size_bytes.into()),
        };
        if size_bytes < header_bytes {
            return Ok(None);
        }
        rest.start = start.saturating_add(size_bytes);
        Ok(Some(Atom { name, start, body: start + header_bytes..rest.start }))
    }

    /// Passes on the body of each box of this name.
    fn each(
        &mut self,
        mut rest: Range<u64>,
        name: &[u8; 4],
        mut visit: impl FnMut(&mut Boxes, Range<u64>) -> io::Result<()>,
    ) -> io::Result<()> {
        while let Some(atom) = self.next(&mut rest)? {
            if &atom.name == name {
                visit(self, atom.body)?;
            }
        }
        Ok(())
    }

    /// The first box with this path of names, each inside the one before.
    fn find(&mut self, within: &Range<u64>, path: &[&[u8; 4]]) -> io::Result<Option<Atom>> {
        let mut rest = within.clone();
        while let Some(atom) = self.next(&mut rest)? {
            match path {
                [name] if &atom.name == *name => return Ok(Some(atom)),
                [name, inner @ ..] if &atom.name == *name => return self.find(&atom.body, inner),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The start of a box's body, filled up with zeros.
    fn fields(&mut self, atom: &Atom) -> io::Result<Vec<u8>> {
        let mut fields = self.file.piece(atom.body.start, Boxes::FIELD_BYTES)?;
        fields.resize(Boxes::FIELD_BYTES, 0);
        Ok(fields)
    }
}
