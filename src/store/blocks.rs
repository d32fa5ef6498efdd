//! A write-once column file of numbered blocks.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::column::MappedFile;
use super::disk::DiskFile;
use super::manifest::{Extent, FileEntry};
use super::record::{self, Kind, Record, RecordBuffer, UNIT_BYTES};
use super::{Result, StoreError};

/// Blocks are gathered up to this size, so that small ones do not cost a system call each.
const BUFFER_BYTES: usize = 1 << 20;

/// The last record: a header, the directory's offset, the file's checksum, and padding.
const FOOTER_BYTES: u64 = 2 * UNIT_BYTES as u64;

pub(crate) struct BlockWriter {
    file: Box<dyn DiskFile>,
    name: String,
    path: PathBuf,
    written_bytes: u64,
    buffer: RecordBuffer,
    directory: Vec<u8>,
    checksum: u32,
}

impl BlockWriter {
    /// Syncs the header first, so that whatever a power loss leaves of the file is known to be the store's.
    pub(super) fn new(file: Box<dyn DiskFile>, name: String, path: PathBuf) -> Result<BlockWriter> {
        let buffer = RecordBuffer::with_file_header();
        let mut writer =
            BlockWriter { file, name, path, written_bytes: 0, buffer, directory: Vec::new(), checksum: 0 };
        writer.sync().map(|()| writer)
    }

    /// Adds the next block; the first is number 0.
    pub(crate) fn push(&mut self, block: &[u8]) -> Result<()> {
        self.directory.extend(self.len_bytes().to_le_bytes());
        self.checksum = record::chain(self.checksum, self.buffer.push(Kind::BLOCK, block));
        if self.buffer.bytes().len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// Syncs the file. It becomes part of the store when a commit names it.
    pub(crate) fn finish(mut self) -> Result<Extent> {
        let directory_at = self.len_bytes();
        let checksum = record::chain(self.checksum, self.buffer.push(Kind::DIRECTORY, &self.directory));
        self.buffer.push(Kind::FOOTER, &[&directory_at.to_le_bytes()[..], &checksum.to_le_bytes()].concat());
        self.sync()?;
        Ok(Extent { file: FileEntry { name: self.name, len_bytes: self.written_bytes }, checksum })
    }

    fn sync(&mut self) -> Result<()> {
        self.flush()?;
        self.file.sync().map_err(StoreError::io(&self.path))
    }

    fn len_bytes(&self) -> u64 {
        self.written_bytes + self.buffer.bytes().len() as u64
    }

    fn flush(&mut self) -> Result<()> {
        self.file.write_at(self.written_bytes, self.buffer.bytes()).map_err(StoreError::io(&self.path))?;
        self.written_bytes = self.len_bytes();
        self.buffer.clear();
        Ok(())
    }
}

/// Reads blocks straight from the map. Each is checked once, since every search reads many of the same.
pub(crate) struct BlockFile {
    mapped: Arc<MappedFile>,
    /// By the catalog. Many segments have files of one length, each sound in itself.
    checksum: u32,
    /// Read at first use, so that opening a store costs nothing per block.
    directory: OnceLock<Vec<Slot>>,
}

struct Slot {
    offset_bytes: u64,
    is_checked: AtomicBool,
}

impl BlockFile {
    pub(super) fn new(mapped: Arc<MappedFile>, checksum: u32) -> BlockFile {
        BlockFile { mapped, checksum, directory: OnceLock::new() }
    }

    pub(crate) fn block(&self, number: usize) -> Result<&[u8]> {
        let slot = self.directory()?.get(number).ok_or_else(|| self.malformed())?;
        if slot.is_checked.load(Ordering::Relaxed) {
            return Ok(self.record(slot.offset_bytes, Kind::BLOCK)?.unchecked());
        }
        let block = self.checked(slot.offset_bytes, Kind::BLOCK)?;
        slot.is_checked.store(true, Ordering::Relaxed);
        Ok(block)
    }

    /// The error for a file whose checksums are right, and whose blocks are not what the caller expects.
    pub(crate) fn malformed(&self) -> StoreError {
        StoreError::damaged(&self.mapped.path, 0, "its blocks do not fit the catalog")
    }

    fn directory(&self) -> Result<&[Slot]> {
        if let Some(directory) = self.directory.get() {
            return Ok(directory);
        }
        let footer = self.checked(self.mapped.len_bytes().saturating_sub(FOOTER_BYTES), Kind::FOOTER)?;
        let own = footer.split_first_chunk().filter(|(_, checksum)| *checksum == self.checksum.to_le_bytes());
        let directory_at = u64::from_le_bytes(*own.ok_or_else(|| self.malformed())?.0);
        let (offsets, _) = self.checked(directory_at, Kind::DIRECTORY)?.as_chunks();
        let slot =
            |offset: &[u8; 8]| Slot { offset_bytes: u64::from_le_bytes(*offset), is_checked: false.into() };
        Ok(self.directory.get_or_init(|| offsets.iter().map(slot).collect()))
    }

    fn record(&self, at: u64, kind: Kind) -> Result<Record<'_>> {
        Record::at(self.mapped.bytes(), at, kind)
            .map_err(|cause| StoreError::damaged(&self.mapped.path, at, cause))
    }

    fn checked(&self, at: u64, kind: Kind) -> Result<&[u8]> {
        self.record(at, kind)?.checked().map_err(|cause| StoreError::damaged(&self.mapped.path, at, cause))
    }
}
