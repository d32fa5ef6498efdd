//! The bytes of one video, wherever they lie: a whole file, or a stretch of an archive.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::platform::files;

/// A file, or a stretch of one. It is cheap to clone, and opens nothing until it is read.
#[derive(Clone, Debug)]
pub(crate) struct Bytes {
    pub(super) origin: Origin,
    /// `None` for all of the file.
    pub(super) range: Option<Range<u64>>,
}

#[derive(Clone, Debug)]
pub(super) enum Origin {
    Path(PathBuf),
    /// With the path that it was opened by, if it has one.
    Open(Arc<File>, Option<PathBuf>),
}

impl From<PathBuf> for Bytes {
    fn from(path: PathBuf) -> Bytes {
        Bytes { origin: Origin::Path(path), range: None }
    }
}

impl From<&Path> for Bytes {
    fn from(path: &Path) -> Bytes {
        path.to_owned().into()
    }
}

impl From<File> for Bytes {
    fn from(file: File) -> Bytes {
        Bytes { origin: Origin::Open(Arc::new(file), None), range: None }
    }
}

impl Bytes {
    /// A temporary file without a name, so that nothing can leave it behind.
    pub(super) fn holding(bytes: &[u8]) -> io::Result<Bytes> {
        let mut file = tempfile::tempfile()?;
        file.write_all(bytes)?;
        Ok(file.into())
    }

    /// The bytes of an open file, whatever becomes of its path. That is only given to ffmpeg, and only on systems
    /// that cannot give it the file itself.
    #[cfg(feature = "archives")]
    pub(crate) fn pinned(file: File, path: &Path) -> Bytes {
        Bytes { origin: Origin::Open(Arc::new(file), Some(path.into())), range: None }
    }

    /// A stretch of these bytes, as far as they go.
    pub(crate) fn slice(&self, range: Range<u64>) -> Bytes {
        let outer = self.range.clone().unwrap_or(0..u64::MAX);
        let place = |offset: u64| outer.start.saturating_add(offset).min(outer.end);
        let range = place(range.start)..place(range.end.max(range.start));
        Bytes { origin: self.origin.clone(), range: Some(range) }
    }

    /// False of a folder, a device or a named pipe, which could block whoever opens it.
    pub(super) fn is_regular(&self) -> io::Result<bool> {
        match &self.origin {
            Origin::Path(path) => fs::metadata(path),
            Origin::Open(file, _) => file.metadata(),
        }
        .map(|file| file.is_file())
    }

    /// A reader at the first byte. No other reader moves it.
    pub(crate) fn open(&self) -> io::Result<Reader> {
        let file = match &self.origin {
            Origin::Path(path) => Arc::new(File::open(path)?),
            Origin::Open(file, _) => Arc::clone(file),
        };
        let file_bytes = file.metadata()?.len();
        let range = self.range.as_ref().map_or(0..file_bytes, |it| it.start..it.end.min(file_bytes));
        Ok(Reader {
            file,
            start: range.start,
            size_bytes: range.end.saturating_sub(range.start),
            position: 0,
        })
    }
}

/// Reads [`Bytes`] as if they were a file of their own.
#[derive(Clone)]
pub(crate) struct Reader {
    file: Arc<File>,
    start: u64,
    size_bytes: u64,
    position: u64,
}

impl Reader {
    pub(crate) fn size_bytes(&self) -> u64 {
        self.size_bytes
    }

    /// The `len` bytes at `offset`, or as many as there are.
    pub(super) fn piece(&mut self, offset: u64, len: usize) -> io::Result<Vec<u8>> {
        self.position = offset;
        let mut piece = Vec::with_capacity(len);
        self.take(len as u64).read_to_end(&mut piece)?;
        Ok(piece)
    }

    /// Fails with [`io::ErrorKind::UnexpectedEof`] unless all of them are there.
    pub(super) fn array<const LEN: usize>(&mut self, offset: u64) -> io::Result<[u8; LEN]> {
        self.position = offset;
        let mut array = [0; LEN];
        self.read_exact(&mut array).map(|()| array)
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.size_bytes.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if len == 0 {
            return Ok(0);
        }
        let len = files::read_at(&self.file, &mut buffer[..len], self.start + self.position)?;
        self.position += len as u64;
        Ok(len)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.size_bytes.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(bytes: &Bytes) -> String {
        io::read_to_string(bytes.open().unwrap()).unwrap()
    }

    #[test]
    fn a_slice_never_reaches_beyond_what_it_is_taken_from() {
        let digits = Bytes::holding(b"0123456789").unwrap();
        let middle = digits.slice(2..7);
        assert_eq!([&digits, &middle, &middle.slice(3..u64::MAX)].map(text), ["0123456789", "23456", "56"]);
        assert_eq!(
            [digits.slice(8..20), digits.slice(30..40), middle.slice(5..6)].each_ref().map(text),
            ["89", "", ""]
        );

        let mut reader = middle.open().unwrap();
        assert_eq!(reader.seek(SeekFrom::End(-2)).unwrap(), 3);
        assert!(reader.seek(SeekFrom::Current(-4)).is_err());
        assert_eq!(io::read_to_string(reader).unwrap(), "56");
    }
}
