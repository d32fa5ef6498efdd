//! Whether a catalog is that of the columns beside it, and not an old copy or another store's.
//!
//! Either would hide commits, and the next writer would cut them off. The column is read and not mapped, since
//! a writer may cut off what lies past the committed length.

use std::iter;

use super::disk::{Access, DiskFile};
use super::handle::Store;
use super::manifest::{Extent, Manifest, Seal};
use super::record::{self, Kind, Offset, Record, UNIT_BYTES};
use super::salvage::seal_at;
use super::{Result, StoreError};

/// Far more than a seal takes.
const MAX_SEAL_BYTES: u64 = 512;

impl Store {
    /// A catalog that was only just overtaken is no fault.
    pub(super) fn expect_fitting_catalog(&self) -> Result<()> {
        let (_, manifest) = self.latest()?;
        match self.expect_fit(&manifest) {
            Err(_) if self.latest()?.1.primary.number != manifest.primary.number => Ok(()),
            outcome => outcome,
        }
    }

    pub(super) fn expect_fit(&self, manifest: &Manifest) -> Result<()> {
        let Some(column) = manifest.primary.columns.first() else { return Ok(()) };
        // Whatever keeps the file from being read is reported by those who need it.
        let Ok(file) = self.folder.disk().open(&self.path().join(&column.file.name), Access::Read) else {
            return Ok(());
        };
        // A crash leaves at most the next batch past the committed length.
        let is_later = |seal: Seal| seal.number.saturating_sub(manifest.primary.number) > 1;
        let mut tail = headers(file.as_ref(), Offset(column.file.len_bytes));
        let cause = if tail.any(|header| header.seal(file.as_ref()).is_some_and(is_later)) {
            "it is older than the columns"
        } else if is_of_other_column(file.as_ref(), column) {
            "it belongs to other columns"
        } else {
            return Ok(());
        };
        Err(StoreError::catalog(&self.catalog_path(), cause))
    }
}

/// Whether the file is sound where the extent ends, and has something else there than the extent's seal.
fn is_of_other_column(file: &dyn DiskFile, extent: &Extent) -> bool {
    let end = Offset(extent.file.len_bytes);
    let starts = (0..=MAX_SEAL_BYTES).step_by(UNIT_BYTES).skip(1).map_while(|back| end.0.checked_sub(back));
    let seal = starts
        .filter_map(|at| Header::read(file, Offset(at)))
        .find(|header| header.end() == end && header.seal(file).is_some());
    let last = seal.or_else(|| headers(file, Offset::FIRST).find(|header| header.end() >= end));
    // A read that fails proves nothing.
    let Some((header, payload)) = last.and_then(|header| Some((header, header.payload(file)?))) else {
        return false;
    };
    let is_own = |seal: Seal| record::chain(seal.columns[0].checksum, header.checksum) == extent.checksum;
    !seal_at(header.at.0, &payload).is_some_and(is_own)
}

/// The records from `start` on, for as long as their headers could be right.
fn headers(file: &dyn DiskFile, start: Offset) -> impl Iterator<Item = Header> {
    iter::successors(Header::read(file, start), |header| Header::read(file, header.end()))
}

#[derive(Clone, Copy)]
struct Header {
    at: Offset,
    kind: Kind,
    len_bytes: usize,
    checksum: u32,
}

impl Header {
    fn read(file: &dyn DiskFile, at: Offset) -> Option<Header> {
        let mut bytes = [0; UNIT_BYTES];
        file.read_at(at.0, &mut bytes).ok()?;
        let [kind, len_bytes, high, checksum] = bytemuck::cast::<_, [u32; 4]>(bytes).map(u32::from_le);
        let header = Header { at, kind: Kind(kind), len_bytes: len_bytes as usize, checksum };
        (kind != 0 && high == 0).then_some(header)
    }

    fn end(self) -> Offset {
        self.at.after(self.len_bytes)
    }

    /// `None` unless the record is sound.
    fn payload(self, file: &dyn DiskFile) -> Option<Vec<u8>> {
        let is_within = self.end().0 <= file.len_bytes().ok()?;
        let mut bytes = is_within.then(|| vec![0; UNIT_BYTES + self.len_bytes])?;
        file.read_at(self.at.0, &mut bytes).ok()?;
        Record::at(&bytes, 0, self.kind).and_then(Record::checked).ok().map(<[u8]>::to_vec)
    }

    fn seal(self, file: &dyn DiskFile) -> Option<Seal> {
        let payload = (self.kind == Kind::SEAL).then(|| self.payload(file))??;
        seal_at(self.at.0, &payload)
    }
}
