//! The framing of a column file: a header, then checksummed records.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{FORMAT_VERSION, Result, StoreError};

/// The size of the file's header and of each record's, and the alignment of every payload.
pub(super) const UNIT_BYTES: usize = 16;

const MAGIC: [u8; 8] = *b"simdbcol";

type Header = [u8; UNIT_BYTES];

/// What a record holds. Never 0, so zeroed bytes are no record. Kinds below 16 are the store's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind(pub(crate) u32);

impl Kind {
    pub(super) const SEAL: Kind = Kind(1);
    pub(super) const BLOCK: Kind = Kind(2);
    pub(super) const DIRECTORY: Kind = Kind(3);
    pub(super) const FOOTER: Kind = Kind(4);

    /// What the header at this place says, or 0 past the end.
    pub(super) fn stated_at(bytes: &[u8], start: u64) -> Kind {
        let word = usize::try_from(start).ok().and_then(|start| bytes.get(start..)?.first_chunk());
        Kind(word.map_or(0, |word| u32::from_le_bytes(*word)))
    }
}

/// Where a record starts, in bytes from the start of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Offset(pub(super) u64);

impl Offset {
    pub(crate) const FIRST: Offset = Offset(UNIT_BYTES as u64);
}

fn file_header() -> Header {
    let mut header = [0; UNIT_BYTES];
    header[..8].copy_from_slice(&MAGIC);
    header[8..12].copy_from_slice(&FORMAT_VERSION.to_le_bytes());
    let checksum = crc32fast::hash(&header[..12]);
    header[12..].copy_from_slice(&checksum.to_le_bytes());
    header
}

pub(super) fn check_file_header(path: &Path, file: &[u8]) -> Result<()> {
    let is_intact =
        |header: &&Header| header[..8] == MAGIC && crc32fast::hash(&header[..12]) == word(header, 3);
    match file.first_chunk().filter(is_intact).map(|header| word(header, 2)) {
        Some(FORMAT_VERSION) => Ok(()),
        Some(version) if version > FORMAT_VERSION => {
            Err(StoreError::NewerFormat { path: path.into(), version })
        }
        _ => Err(StoreError::damaged(path, 0, "not a column's header")),
    }
}

/// Records on their way to a file, aligned as they will be once mapped.
#[derive(Default)]
pub(super) struct RecordBuffer(Vec<u128>);

impl RecordBuffer {
    pub(super) fn with_file_header() -> RecordBuffer {
        RecordBuffer(vec![bytemuck::cast(file_header())])
    }

    /// Returns the record's checksum.
    pub(super) fn push(&mut self, kind: Kind, payload: &[u8]) -> u32 {
        let mut header = [0; UNIT_BYTES];
        header[..4].copy_from_slice(&kind.0.to_le_bytes());
        header[4..12].copy_from_slice(&(payload.len() as u64).to_le_bytes());
        let checksum = checksum(&header, payload);
        header[12..].copy_from_slice(&checksum.to_le_bytes());
        self.0.push(bytemuck::cast(header));

        let (units, rest) = payload.as_chunks::<UNIT_BYTES>();
        self.0.extend(units.iter().copied().map(u128::from_ne_bytes));
        if !rest.is_empty() {
            let mut last = [0; UNIT_BYTES];
            last[..rest.len()].copy_from_slice(rest);
            self.0.push(u128::from_ne_bytes(last));
        }
        checksum
    }

    pub(super) fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

/// A record whose bounds and kind are right, and whose checksum is yet to be checked.
pub(super) struct Record<'a> {
    header: &'a Header,
    payload: &'a [u8],
}

impl<'a> Record<'a> {
    /// The error says what is wrong with the bytes.
    pub(super) fn at(bytes: &'a [u8], start: u64, kind: Kind) -> std::result::Result<Self, &'static str> {
        let rest = usize::try_from(start).ok().and_then(|start| bytes.get(start..));
        let (header, rest) = rest.and_then(<[u8]>::split_first_chunk).ok_or("a record is missing")?;
        if word(header, 0) != kind.0 || !start.is_multiple_of(UNIT_BYTES as u64) {
            return Err("not the expected kind of record");
        }
        let len_bytes = u64::from(word(header, 1)) | u64::from(word(header, 2)) << 32;
        let payload = usize::try_from(len_bytes).ok().and_then(|len_bytes| rest.get(..len_bytes));
        Ok(Record { header, payload: payload.ok_or("a record runs past the end")? })
    }

    pub(super) fn checked(self) -> std::result::Result<&'a [u8], &'static str> {
        let is_intact = checksum(self.header, self.payload) == word(self.header, 3);
        is_intact.then_some(self.payload).ok_or("checksum mismatch")
    }

    /// For a record that is checked in another way.
    pub(super) fn unchecked(self) -> &'a [u8] {
        self.payload
    }
}

/// A column's checksum after one more record.
pub(super) fn chain(column_checksum: u32, record_checksum: u32) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(column_checksum);
    hasher.update(&record_checksum.to_le_bytes());
    hasher.finalize()
}

fn checksum(header: &Header, payload: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&header[..12]);
    hasher.update(payload);
    hasher.finalize()
}

fn word(header: &Header, index: usize) -> u32 {
    u32::from_le_bytes(header.as_chunks().0[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Option<&[u8]> {
        check_file_header(Path::new("a.col"), bytes).ok()?;
        Record::at(bytes, 16, Kind(17)).and_then(Record::checked).ok()
    }

    #[test]
    fn every_flipped_bit_and_every_cut_is_noticed() {
        let mut buffer = RecordBuffer::with_file_header();
        buffer.push(Kind(17), b"abc");
        assert_eq!(buffer.bytes().len(), 48);
        let bytes = &buffer.bytes()[..35];
        assert_eq!(read(bytes), Some(&b"abc"[..]));
        for bit in 0..bytes.len() * 8 {
            let mut flipped = bytes.to_vec();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(read(&flipped), None, "bit {bit}");
            assert_eq!(read(&bytes[..bit / 8]), None, "cut at {}", bit / 8);
        }
    }

    #[test]
    fn zeros_are_no_record_of_any_kind() {
        assert!(Record::at(&[0; 64], 16, Kind(0)).and_then(Record::checked).is_err());
    }
}
