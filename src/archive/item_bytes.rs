//! A stored video's own bytes, from wherever they lie.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::opener::Opener;
use super::watch::{Halt, Watch};
use crate::db::{Item, Piece, Spot};
use crate::points::ContentHash;
use crate::source::{Bytes, BytesReader, FileKind, HEAD_BYTES};

/// File name endings by ffmpeg's names for formats, where the two differ.
const ENDINGS: [(&str, &str); 8] = [
    ("mov", "mp4"),
    ("matroska", "mkv"),
    ("mpegts", "ts"),
    ("mpeg", "mpg"),
    ("mpegvideo", "mpv"),
    ("asf", "wmv"),
    ("ogg", "ogv"),
    ("yuv4mpegpipe", "y4m"),
];

/// Why an item's bytes cannot be had. The messages leave the item's name to the caller.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExtractError {
    /// It is a point set, or a video that was stored without a place.
    #[error("it was not stored from a video file")]
    NoFile,
    /// It is a revisit, and no item has the bytes that it refers to.
    #[error("its archive only refers to bytes in another; ingest the archive that has the original")]
    Elsewhere,
    /// Nothing is at the path.
    #[error("{} is gone; plug in its drive, or run `simdb relocate` if it has moved", .0.display())]
    Gone(PathBuf),
    /// The file does not hold the bytes that were stored.
    #[error("{} has changed since it was ingested; ingest it again", .0.display())]
    Changed(PathBuf),
    /// The file could not be read, or a temporary one not written.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
}

/// The bytes of a stored video, as a file of their own. Opening checks them against the stored hash.
///
/// Bytes that lie plain in their file are read in place. Others are unpacked into a temporary file without a
/// name, which goes when this does.
///
/// ```no_run
/// let view = simdb::Db::open("videos.simdb")?.read()?;
/// let item = view.item("/crawl.warc.gz#https://example.org/a.mp4")?.ok_or("unknown")?;
/// let mut bytes = simdb::ItemBytes::open_any(&item, &view.items_with(item.hash)?)?;
/// std::io::copy(&mut bytes, &mut std::fs::File::create_new("a.mp4")?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ItemBytes {
    reader: BytesReader,
    ending: &'static str,
}

impl ItemBytes {
    /// Opens an item's file, or finds it in its archive.
    pub fn open(item: &Item) -> Result<ItemBytes, ExtractError> {
        let is_file = item.place.is_some() || item.stamp.is_some();
        let (path, facts) =
            (item.path(), item.facts.as_ref().filter(|_| is_file).ok_or(ExtractError::NoFile)?);
        match item.place.as_ref().and_then(|place| place.inside.as_ref()) {
            _ if item.is_revisit() => Err(ExtractError::Elsewhere),
            Some(inside) => ItemBytes::of(&path, &inside.pieces, facts.hash),
            None => ItemBytes::of(&path, &[Piece { spot: Spot::default(), len_bytes: u64::MAX }], facts.hash),
        }
    }

    /// Opens an item, or else the first that opens of others with its hash. A revisit has no bytes but theirs.
    pub fn open_any(item: &Item, others: &[Item]) -> Result<ItemBytes, ExtractError> {
        let mut result = ItemBytes::open(item);
        for other in others.iter().filter(|other| other.hash == item.hash && other.name != item.name) {
            match result {
                Ok(_) => break,
                Err(ExtractError::Elsewhere) => result = ItemBytes::open(other),
                Err(error) => result = ItemBytes::open(other).or(Err(error)),
            }
        }
        result
    }

    /// Opens the soundtrack of a stream that had it apart from the picture: the item's own, or else the same bytes
    /// where one of the others has them.
    pub fn open_sound(item: &Item, others: &[Item]) -> Result<Option<ItemBytes>, ExtractError> {
        let Some((hash, pieces)) = sound_of(item) else { return Ok(None) };
        let of_other = |other: &Item| {
            let (_, pieces) = sound_of(other).filter(|(its, _)| its == hash && other.name != item.name)?;
            ItemBytes::of(&other.path(), pieces, *hash).ok()
        };
        let own = ItemBytes::of(&item.path(), pieces, *hash);
        own.or_else(|error| others.iter().find_map(of_other).ok_or(error)).map(Some)
    }

    pub(super) fn of(path: &Path, pieces: &[Piece], hash: ContentHash) -> Result<ItemBytes, ExtractError> {
        let read = || -> Result<Option<ItemBytes>, Halt> {
            // Opening a named pipe would block.
            if !path.metadata()?.is_file() {
                return Ok(None);
            }
            let archive = Bytes::from(path);
            let file = archive.open()?;
            let watch = Watch::new(file.size_bytes(), &|| false);
            let (bytes, found) = Opener::new(archive, file, &watch).join(pieces)?;
            let (reader, mut head) = (bytes.open()?, Vec::new());
            reader.clone().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
            Ok((found == hash).then(|| ItemBytes { reader, ending: ending(&head) }))
        };
        match read() {
            Ok(Some(bytes)) => Ok(bytes),
            Err(Halt::Io(_)) if matches!(path.try_exists(), Ok(false)) => {
                Err(ExtractError::Gone(path.into()))
            }
            Err(Halt::Io(error)) => Err(ExtractError::Io(path.into(), error)),
            _ => Err(ExtractError::Changed(path.into())),
        }
    }

    /// How many there are.
    pub fn size_bytes(&self) -> u64 {
        self.reader.size_bytes()
    }

    /// What a file of these bytes should end in, going by their format: `mp4`, `webm`, `ts` and so on.
    pub fn ending(&self) -> &'static str {
        self.ending
    }
}

fn sound_of(item: &Item) -> Option<&(ContentHash, Vec<Piece>)> {
    item.place.as_ref()?.inside.as_ref()?.sound.as_ref()
}

fn ending(head: &[u8]) -> &'static str {
    match FileKind::of(head) {
        FileKind::Video("matroska") if head.windows(4).take(64).any(|it| it == b"webm") => "webm",
        FileKind::Video(format) => ENDINGS.iter().find(|it| it.0 == format).map_or(format, |it| it.1),
        _ if head.starts_with(b"ID3") => "aac",
        _ => "bin",
    }
}

impl Read for ItemBytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

impl Seek for ItemBytes {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader.seek(to)
    }
}
