//! A store's files, opened without trusting any of them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::disk::{Access, Disk};
use super::folder::{CATALOG, Folder, NEW_CATALOG};
use super::handle::Store;
use super::manifest::{ColumnId, FileEntry, Manifest};
use super::record::{Kind, Offset, Record, UNIT_BYTES};
use super::salvage::{Expected, RawColumn, seal_at};
use super::view::View;
use super::{Result, StoreError};

/// Far more than a seal takes.
const MAX_SEAL_BYTES: u32 = 4096;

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
            let derived = manifest.derived.iter().map(|it| self.raw(it, None)).collect::<Result<Vec<_>>>()?;
            let (files, recency) = (self.open_files(&manifest), self.expect_not_behind(&manifest));
            // Either is explained by a commit in the meantime.
            if (files.is_err() || recency.is_err()) && !self.latest()?.1.files().eq(manifest.files()) {
                continue;
            }
            recency?;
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
        let names = self.folder.list()?;
        let own = names.iter().filter(|name| FileEntry::stem_of(name).is_some_and(|it| stems.contains(&it)));
        Ok(own.filter_map(|name| FileEntry::number_of(name)).collect())
    }

    /// A column to its very end. Only for a store that no one can write to.
    pub(crate) fn loose_column(&self, stem: &str, generation: u32) -> Result<RawColumn> {
        RawColumn::open(&self.folder, &FileEntry::name_for(stem, generation), None)
    }

    /// The column of small records, as far as this view has it.
    pub(crate) fn sealed_column(&self, view: &View) -> Result<RawColumn> {
        self.raw(&view.manifest.primary.columns[ColumnId::SEALED.0].file, None)
    }

    fn raw(&self, file: &FileEntry, checksum: Option<u32>) -> Result<RawColumn> {
        RawColumn::open(&self.folder, &file.name, Some(Expected { len_bytes: file.len_bytes, checksum }))
    }

    /// A crash leaves at most the next batch past the committed length. A later one there means that the
    /// catalog is an old copy. That part of the file is not mapped, since a writer may cut it off.
    pub(super) fn expect_not_behind(&self, manifest: &Manifest) -> Result<()> {
        let Some(column) = manifest.primary.columns.first() else { return Ok(()) };
        let path = self.path().join(&column.file.name);
        // Whatever keeps the file from being read is reported by those who need it.
        let Ok(file) = self.folder.disk().open(&path, Access::Read) else { return Ok(()) };
        let (mut at, mut header) = (Offset(column.file.len_bytes), [0; UNIT_BYTES]);
        while file.read_at(at.0, &mut header).is_ok() {
            let [kind @ (1..), len_bytes, 0, _] = bytemuck::cast::<_, [u32; 4]>(header).map(u32::from_le)
            else {
                break;
            };
            if Kind(kind) == Kind::SEAL && len_bytes <= MAX_SEAL_BYTES {
                let mut bytes = vec![0; UNIT_BYTES + len_bytes as usize];
                let record =
                    file.read_at(at.0, &mut bytes).ok().and_then(|()| Record::at(&bytes, 0, Kind::SEAL).ok());
                let seal = record.and_then(|record| seal_at(at.0, record.checked().ok()?));
                if seal.is_some_and(|seal| seal.number.saturating_sub(manifest.primary.number) > 1) {
                    return Err(StoreError::catalog(&self.catalog_path(), "it is older than the columns"));
                }
            }
            at = at.after(len_bytes as usize);
        }
        Ok(())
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
