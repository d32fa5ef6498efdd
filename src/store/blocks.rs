//! A write-once column file of numbered blocks.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::column::MappedFile;
use super::disk::DiskFile;
use super::manifest::{Extent, FileEntry};
use super::record::{self, Kind, Offset, Record, RecordBuffer, UNIT_BYTES};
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
    /// Where the file's header ends, and each block's payload.
    directory: Vec<u8>,
    checksum: u32,
}

impl BlockWriter {
    /// Syncs the header first, so that whatever a power loss leaves of the file is known to be the store's.
    pub(super) fn new(file: Box<dyn DiskFile>, name: String, path: PathBuf) -> Result<BlockWriter> {
        let (buffer, directory) = (RecordBuffer::with_file_header(), Offset::FIRST.0.to_le_bytes().into());
        let mut writer = BlockWriter { file, name, path, written_bytes: 0, buffer, directory, checksum: 0 };
        writer.sync().map(|()| writer)
    }

    /// Adds the next block; the first is number 0.
    pub(crate) fn push(&mut self, block: &[u8]) -> Result<()> {
        self.directory.extend((self.len_bytes() + (UNIT_BYTES + block.len()) as u64).to_le_bytes());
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
///
/// The directory is not checked as a whole, which would make the first use cost more the larger the file. A block
/// has to be a sound record that starts and ends just where two neighbouring entries say, so a wrong entry shows.
pub(crate) struct BlockFile {
    mapped: Arc<MappedFile>,
    /// By the catalog. Many segments have files of one length, each sound in itself.
    checksum: u32,
    /// Found at first use.
    directory: OnceLock<Directory>,
}

struct Directory {
    bytes: Range<usize>,
    /// A bit for each block.
    checked: Box<[AtomicU64]>,
}

/// A file's blocks, for a loop that looks up many.
#[derive(Clone, Copy)]
pub(crate) struct Blocks<'a> {
    file: &'a BlockFile,
    bytes: &'a [u8],
    ends: &'a [[u8; 8]],
    checked: &'a [AtomicU64],
}

impl BlockFile {
    pub(super) fn new(mapped: Arc<MappedFile>, checksum: u32) -> BlockFile {
        BlockFile { mapped, checksum, directory: OnceLock::new() }
    }

    #[inline]
    pub(crate) fn block(&self, number: usize) -> Result<&[u8]> {
        self.blocks()?.get(number)
    }

    #[inline]
    pub(crate) fn blocks(&self) -> Result<Blocks<'_>> {
        let directory = self.directory.get().map_or_else(|| self.find_directory(), Ok)?;
        let bytes = self.mapped.bytes();
        let (ends, _) = bytes[directory.bytes.clone()].as_chunks();
        Ok(Blocks { file: self, bytes, ends, checked: &directory.checked })
    }

    /// The error for a file whose checksums are right, and whose blocks are not what the caller expects.
    #[cold]
    pub(crate) fn malformed(&self) -> StoreError {
        StoreError::damaged(&self.mapped.path, 0, "its blocks do not fit the catalog")
    }

    #[cold]
    fn find_directory(&self) -> Result<&Directory> {
        let footer_at = self.mapped.len_bytes().saturating_sub(FOOTER_BYTES);
        let footer = self.checked(footer_at, Kind::FOOTER)?;
        let own = footer.split_first_chunk().filter(|(_, checksum)| *checksum == self.checksum.to_le_bytes());
        let at = u64::from_le_bytes(*own.ok_or_else(|| self.malformed())?.0);
        let len_bytes = self.record(at, Kind::DIRECTORY)?.unchecked().len();
        let start = at as usize + UNIT_BYTES;
        let words = len_bytes.div_ceil(size_of::<u64>() * u64::BITS as usize);
        let checked = (0..words).map(|_| AtomicU64::new(0)).collect();
        Ok(self.directory.get_or_init(|| Directory { bytes: start..start + len_bytes, checked }))
    }

    fn record(&self, at: u64, kind: Kind) -> Result<Record<'_>> {
        Record::at(self.mapped.bytes(), at, kind)
            .map_err(|cause| StoreError::damaged(&self.mapped.path, at, cause))
    }

    fn checked(&self, at: u64, kind: Kind) -> Result<&[u8]> {
        self.record(at, kind)?.checked().map_err(|cause| StoreError::damaged(&self.mapped.path, at, cause))
    }
}

impl<'a> Blocks<'a> {
    /// Once a block is checked, this does not touch it, so the caller may fetch many ahead.
    #[inline]
    pub(crate) fn get(self, number: usize) -> Result<&'a [u8]> {
        let Some(&[before, end]) = self.ends.get(number..).and_then(<[_]>::first_chunk) else {
            return Err(self.file.malformed());
        };
        let unit = UNIT_BYTES as u64;
        let (at, end) =
            (u64::from_le_bytes(before).wrapping_add(unit - 1) & !(unit - 1), u64::from_le_bytes(end));
        let (word, bit) = (&self.checked[number / u64::BITS as usize], 1 << (number % u64::BITS as usize));
        if word.load(Relaxed) & bit == 0 {
            self.check(at, end)?;
            word.fetch_or(bit, Relaxed);
        }
        self.bytes.get((at + unit) as usize..end as usize).ok_or_else(|| self.file.malformed())
    }

    #[cold]
    fn check(self, at: u64, end: u64) -> Result<()> {
        let len_bytes = UNIT_BYTES + self.file.checked(at, Kind::BLOCK)?.len();
        if at + len_bytes as u64 == end { Ok(()) } else { Err(self.file.malformed()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{SimulatedDisk, Store};

    #[test]
    fn no_flipped_bit_gives_a_wrong_block() -> Result<()> {
        let disk = SimulatedDisk::default();
        let store = Store::create(disk.shared(), "/s".as_ref(), &["a"], (Kind(16), b""))?;
        let mut writer = store.create_blocks(&store.try_lock()?.unwrap(), "b", 1)?;
        // Records of 32 bytes are a flipped bit apart.
        let blocks: [&[u8]; 6] = [&[1; 16], &[2; 16], &[3; 16], &[4; 5], &[], &[6; 17]];
        blocks.iter().try_for_each(|block| writer.push(block))?;
        let Extent { file, checksum } = writer.finish()?;
        let path = store.path().join(file.name);
        let sound = disk.bytes_of(&path);
        let read = |bytes| {
            disk.overwrite(&path, bytes);
            let mapped = MappedFile::open(disk.shared().as_ref(), path.clone(), file.len_bytes).ok()?;
            let file = BlockFile::new(Arc::new(mapped), checksum);
            Some([0, 1, 2, 3, 4, 5, 0, 6].map(|number| file.block(number).ok().map(<[u8]>::to_vec)))
        };
        let expected = read(sound.clone()).unwrap();
        assert_eq!(Vec::from_iter(expected.iter().flatten()), [&blocks[..], &blocks[..1]].concat());
        for bit in 0..sound.len() * 8 {
            let mut flipped = sound.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            let mut pairs = read(flipped).into_iter().flatten().zip(&expected);
            assert!(pairs.all(|(found, expected)| found.is_none() || found == *expected), "bit {bit}");
        }
        Ok(())
    }
}
