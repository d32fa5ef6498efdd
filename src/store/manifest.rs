//! The files that make up one committed state of a store.

use serde::{Deserialize, Serialize};

use super::table::Table;

/// The version of the format. It has a key of its own, which no later version will move.
pub(super) const VERSION: Table<(), u32> = Table::new(0);
pub(super) const MANIFEST: Table<(), Manifest> = Table::new(1);

/// A primary column, by its place in the list that the store was created with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColumnId(pub(crate) usize);

impl ColumnId {
    /// Holds the seals, so that a batch which touches no other column syncs one file.
    pub(super) const SEALED: ColumnId = ColumnId(0);
}

/// A column file and how much of it counts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileEntry {
    pub(crate) name: String,
    pub(crate) len_bytes: u64,
}

impl FileEntry {
    pub(crate) fn name_for(stem: &str, number: u32) -> String {
        format!("{stem}-{number:04}.col")
    }

    /// The inverse of [`FileEntry::name_for`].
    pub(crate) fn stem_of(name: &str) -> Option<&str> {
        FileEntry::parts_of(name).map(|(stem, _)| stem)
    }

    pub(super) fn number_of(name: &str) -> Option<u32> {
        FileEntry::parts_of(name).map(|(_, number)| number)
    }

    fn parts_of(name: &str) -> Option<(&str, u32)> {
        let (stem, number) = name.strip_suffix(".col")?.rsplit_once('-')?;
        Some((stem, number.parse().ok()?)).filter(|&(stem, number)| FileEntry::name_for(stem, number) == name)
    }
}

/// How far a column reaches, and what tells it from any other of its length.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub(super) file: FileEntry,
    /// The CRC-32 of the checksums of all of its records, in order. A footer does not count.
    pub(super) checksum: u32,
}

/// The record that ends a batch. It vouches for all that lies before it, in every primary column.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Seal {
    /// The number in the primary columns' names, which rises each time that they are written afresh.
    pub(super) generation: u32,
    /// Counts the batches.
    pub(super) number: u64,
    pub(super) columns: Vec<Extent>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    /// The last seal, except that its own column reaches to after it.
    pub(super) primary: Seal,
    /// The write-once files. A name that was committed is never used again.
    pub(super) derived: Vec<Extent>,
}

impl Manifest {
    pub(super) fn files(&self) -> impl Iterator<Item = &FileEntry> {
        self.primary.columns.iter().chain(&self.derived).map(|extent| &extent.file)
    }
}
