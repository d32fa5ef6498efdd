//! A store's files, opened without trusting any of them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::disk::Disk;
use super::folder::{CATALOG, Folder, NEW_CATALOG};
use super::handle::Store;
use super::manifest::FileEntry;
use super::salvage::{Expected, RawColumn};
use super::view::View;
use super::{Result, StoreError};

/// One committed state, with each file as it is.
pub(crate) struct Inspection {
    /// It has no files unless all of them open.
    pub(crate) view: View,
    pub(crate) primary: Vec<RawColumn>,
    pub(crate) derived: Vec<RawColumn>,
}

impl Store {
    /// Opens a folder that is a store, or that has a column of these stems and was one.
    pub(crate) fn open_damaged(disk: Arc<dyn Disk>, path: &Path, stems: &[&str]) -> Result<Store> {
        let store = Store::in_folder(Folder::new(disk, path)?, CATALOG);
        match store.folder.expect_store() {
            Ok(()) | Err(StoreError::DamagedCatalog { .. }) => Ok(store),
            Err(StoreError::NotAStore(_))
                if !store.generations(stems)?.is_empty()
                    && store.folder.list()?.iter().all(|name| name != NEW_CATALOG) =>
            {
                Ok(store)
            }
            Err(error) => Err(error),
        }
    }

    pub(crate) fn disk(&self) -> Arc<dyn Disk> {
        self.folder.disk.clone()
    }

    /// The latest state, once every page of the catalog is checked. Damage to other files is no error.
    pub(crate) fn inspect(&self) -> Result<Inspection> {
        self.catalog.check()?;
        loop {
            let (entries, manifest) = self.latest()?;
            let columns = manifest.primary.columns.iter().map(|it| self.raw(&it.file, Some(it.checksum)));
            let primary = columns.collect::<Result<Vec<_>>>()?;
            let derived =
                manifest.derived.iter().map(|it| self.raw(&it.file, None)).collect::<Result<Vec<_>>>()?;
            let (files, fit) = (self.open_files(&manifest), self.expect_fit(&manifest));
            // Either is explained by a commit in the meantime.
            if (files.is_err() || fit.is_err()) && !self.latest()?.1.files().eq(manifest.files()) {
                continue;
            }
            fit?;
            let (columns, block_files) = match files {
                Err(StoreError::Damaged { .. }) => Default::default(),
                files => files?,
            };
            return Ok(Inspection {
                view: View { entries, manifest, columns, block_files },
                primary,
                derived,
            });
        }
    }

    /// The numbers of the files of these stems, whether or not the catalog lists them.
    pub(crate) fn generations(&self, stems: &[&str]) -> Result<BTreeSet<u32>> {
        Ok(self.folder.columns(stems)?.iter().filter_map(|name| FileEntry::number_of(name)).collect())
    }

    /// A column to its very end. Only for a store that no one can write to.
    pub(crate) fn loose_column(&self, stem: &str, generation: u32) -> Result<RawColumn> {
        RawColumn::open(&self.folder, &FileEntry::name_for(stem, generation), None)
    }

    fn raw(&self, file: &FileEntry, checksum: Option<u32>) -> Result<RawColumn> {
        RawColumn::open(&self.folder, &file.name, Some(Expected { len_bytes: file.len_bytes, checksum }))
    }
}

impl View {
    /// The number of the last batch.
    pub(crate) fn batch_number(&self) -> u64 {
        self.manifest.primary.number
    }

    pub(crate) fn generation(&self) -> u32 {
        self.manifest.primary.generation
    }

    /// The error for a catalog whose entries are each sound, and yet wrong.
    pub(crate) fn inconsistent(&self, cause: &str) -> StoreError {
        StoreError::catalog(&self.entries.path, cause)
    }
}
