//! An append-only file of records.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::disk::{Access, Disk, DiskFile, Mapping};
use super::manifest::{Extent, FileEntry};
use super::record::{self, Kind, Offset, Record, RecordBuffer};
use super::{Result, StoreError, held};

/// The first bytes of a column file, mapped, with its header checked.
pub(super) struct MappedFile {
    pub(super) path: PathBuf,
    mapping: Mapping,
    scattered_readers: Mutex<usize>,
}

/// While any of these lives, a page that is read from the disk comes alone.
pub(crate) struct Scattered<'a>(&'a MappedFile);

impl Drop for Scattered<'_> {
    fn drop(&mut self) {
        self.0.count_scattered(|count| count - 1);
    }
}

impl MappedFile {
    pub(super) fn open(disk: &dyn Disk, path: PathBuf, len_bytes: u64) -> Result<MappedFile> {
        let (file, _) = open_at_least(disk, &path, Access::Read, len_bytes)?;
        let mapping = file.map(len_bytes).map_err(StoreError::io(&path))?;
        let mapped = MappedFile::new(path, mapping);
        record::check_file_header(&mapped.path, mapped.bytes())?;
        Ok(mapped)
    }

    fn new(path: PathBuf, mapping: Mapping) -> MappedFile {
        MappedFile { path, mapping, scattered_readers: Mutex::default() }
    }

    fn count_scattered(&self, change: impl FnOnce(usize) -> usize) {
        let mut count = held(&self.scattered_readers);
        let before = *count;
        *count = change(before);
        if before == 0 || *count == 0 {
            self.mapping.set_read_ahead(*count == 0);
        }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        (*self.mapping).as_ref()
    }

    pub(super) fn len_bytes(&self) -> u64 {
        self.bytes().len() as u64
    }
}

/// Opens a file and tells its length. Reading a map past the end of its file would kill the process.
pub(super) fn open_at_least(
    disk: &dyn Disk,
    path: &Path,
    access: Access,
    least_bytes: u64,
) -> Result<(Box<dyn DiskFile>, u64)> {
    let file = disk.open(path, access).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => StoreError::damaged(path, 0, "the file is missing"),
        _ => StoreError::io(path)(cause),
    })?;
    let len_bytes = file.len_bytes().map_err(StoreError::io(path))?;
    if len_bytes < least_bytes {
        return Err(StoreError::damaged(path, len_bytes, "the file is cut off"));
    }
    Ok((file, len_bytes))
}

/// A primary column as one view sees it: the mapped records, then those that a writer has yet to write.
pub(super) struct Column {
    name: String,
    mapped: Arc<MappedFile>,
    pending: RecordBuffer,
    checksum: u32,
}

impl Column {
    pub(super) fn new(extent: &Extent, mapped: Arc<MappedFile>) -> Column {
        let name = extent.file.name.clone();
        Column { name, mapped, pending: RecordBuffer::default(), checksum: extent.checksum }
    }

    pub(super) fn path(&self) -> &Path {
        &self.mapped.path
    }

    pub(super) fn scattered(&self) -> Scattered<'_> {
        self.mapped.count_scattered(|count| count + 1);
        Scattered(&self.mapped)
    }

    pub(super) fn extent(&self) -> Extent {
        let file = FileEntry { name: self.name.clone(), len_bytes: self.len_bytes() };
        Extent { file, checksum: self.checksum }
    }

    pub(super) fn len_bytes(&self) -> u64 {
        self.mapped.len_bytes() + self.pending_bytes() as u64
    }

    pub(super) fn pending_bytes(&self) -> usize {
        self.pending.bytes().len()
    }

    pub(super) fn read(&self, at: Offset, kind: Kind) -> Result<&[u8]> {
        let (bytes, start) = self.locate(at);
        let record = Record::at(bytes, start, kind).and_then(Record::checked);
        record.map_err(|cause| StoreError::damaged(self.path(), at.0, cause))
    }

    /// The record here, of whatever kind.
    pub(super) fn read_any(&self, at: Offset) -> Result<(Kind, &[u8])> {
        let (bytes, start) = self.locate(at);
        let kind = Kind::stated_at(bytes, start);
        Ok((kind, self.read(at, kind)?))
    }

    /// The bytes that an offset lies in, and its place in them.
    fn locate(&self, at: Offset) -> (&[u8], u64) {
        match at.0.checked_sub(self.mapped.len_bytes()) {
            None => (self.mapped.bytes(), at.0),
            Some(start) => (self.pending.bytes(), start),
        }
    }

    pub(super) fn append(&mut self, kind: Kind, payload: &[u8]) -> Offset {
        let at = Offset(self.len_bytes());
        self.checksum = record::chain(self.checksum, self.pending.push(kind, payload));
        at
    }

    /// Writes the pending records. After a failure it can be called again.
    pub(super) fn write(&self, file: &dyn DiskFile) -> Result<()> {
        file.write_at(self.mapped.len_bytes(), self.pending.bytes()).map_err(StoreError::io(self.path()))
    }

    /// Writes the pending records, and from then on reads them from the file.
    pub(super) fn spill(&mut self, file: &dyn DiskFile) -> Result<()> {
        self.write(file)?;
        let mapping = file.map(self.len_bytes()).map_err(StoreError::io(self.path()))?;
        self.mapped = Arc::new(MappedFile::new(self.path().to_owned(), mapping));
        self.pending.clear();
        Ok(())
    }
}
