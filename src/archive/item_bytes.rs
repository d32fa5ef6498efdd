//! A stored video's own bytes, from wherever they lie.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::retrieval::Retrieval;
use crate::db::Item;
use crate::source::{Bytes, BytesReader, FileKind, FileState, HEAD_BYTES};

const SAVE_STEP_BYTES: usize = 256 << 10;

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
/// name, which goes when this and its clones do. Each clone reads from a position of its own.
///
/// ```no_run
/// let view = simdb::Db::open("videos.simdb")?.read()?;
/// let item = view.item("/crawl.warc.gz#https://example.org/a.mp4")?.ok_or("unknown")?;
/// simdb::ItemBytes::open_any(&item, &view.items_with(item.hash)?)?.save("a.mp4", || false)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct ItemBytes {
    pub(crate) bytes: Bytes,
    reader: BytesReader,
    ending: &'static str,
    /// The file that they came from, and how it was before they were checked.
    source: (PathBuf, FileState),
}

impl ItemBytes {
    /// Opens an item's file, or finds it in its archive.
    pub fn open(item: &Item) -> Result<ItemBytes, ExtractError> {
        Retrieval::THOROUGH.video(item)
    }

    /// Opens an item, or else the first that opens of others with its hash. A revisit has no bytes but theirs.
    pub fn open_any(item: &Item, others: &[Item]) -> Result<ItemBytes, ExtractError> {
        Retrieval::THOROUGH.any_video(item, others)
    }

    /// Opens the soundtrack of a stream that had it apart from the picture: the item's own, or else the same bytes
    /// where one of the others has them.
    pub fn open_sound(item: &Item, others: &[Item]) -> Result<Option<ItemBytes>, ExtractError> {
        Retrieval::THOROUGH.sound(item, others)
    }

    pub(super) fn new(bytes: Bytes, source: (PathBuf, FileState)) -> io::Result<ItemBytes> {
        let (reader, mut head) = (bytes.open()?, Vec::new());
        reader.clone().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        Ok(ItemBytes { bytes, reader, ending: ending(&head), source })
    }

    /// Whether their path still leads to the same file, and nothing has happened to that since they were opened.
    pub fn is_current(&self) -> bool {
        let (path, state) = &self.source;
        path.metadata().is_ok_and(|file| FileState::of(&file) == *state)
    }

    /// Writes them to a new file. It leaves none unless that is whole, and fails with
    /// [`Interrupted`](io::ErrorKind::Interrupted) once `is_cancelled` says yes.
    pub fn save(mut self, path: impl AsRef<Path>, is_cancelled: impl Fn() -> bool) -> io::Result<()> {
        self.rewind()?;
        let mut file = BufWriter::with_capacity(SAVE_STEP_BYTES, File::create_new(&path)?);
        let mut copy = || {
            while io::copy(&mut self.by_ref().take(SAVE_STEP_BYTES as u64), &mut file)? > 0 {
                if is_cancelled() {
                    return Err(io::ErrorKind::Interrupted.into());
                }
            }
            file.flush()
        };
        copy().inspect_err(|_| _ = fs::remove_file(&path))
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
        let len = self.reader.read(buffer)?;
        if len == 0 && !buffer.is_empty() && self.stream_position()? < self.size_bytes() {
            let cause = format!("{} was cut short meanwhile", self.source.0.display());
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, cause));
        }
        Ok(len)
    }
}

impl Seek for ItemBytes {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader.seek(to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_leaves_a_whole_new_file_or_none() {
        let folder = tempfile::tempdir().unwrap();
        let [source, copy] = ["source", "copy"].map(|name| folder.path().join(name));
        fs::write(&source, [7; 100]).unwrap();
        let state = FileState::of(&source.metadata().unwrap());
        let bytes = ItemBytes::new(source.clone().into(), (source.clone(), state)).unwrap();
        let save = |path, is_cancelled| bytes.clone().save(path, || is_cancelled).map_err(|it| it.kind());

        assert_eq!((save(&copy, true), copy.exists()), (Err(io::ErrorKind::Interrupted), false));
        assert_eq!(save(&source, false), Err(io::ErrorKind::AlreadyExists));
        assert_eq!((save(&copy, false), fs::read(&copy).unwrap()), (Ok(()), vec![7; 100]));
        fs::remove_file(&copy).unwrap();
        fs::write(&source, [7; 50]).unwrap();
        assert_eq!((save(&copy, false), copy.exists()), (Err(io::ErrorKind::UnexpectedEof), false));
        let read = bytes.clone().read_to_end(&mut Vec::new());
        assert_eq!(read.map_err(|it| it.kind()), Err(io::ErrorKind::UnexpectedEof));
    }
}
