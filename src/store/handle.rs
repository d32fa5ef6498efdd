//! An open store.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::blocks::{BlockFile, BlockWriter};
use super::catalog::Catalog;
use super::column::{Column, MappedFile, open_at_least};
use super::disk::{Access, Disk};
use super::entries::Entries;
use super::folder::{CATALOG, FIRST_GENERATION, Folder};
use super::locks::FolderLock;
use super::manifest::{Extent, FileEntry, MANIFEST, Manifest, VERSION};
use super::record::Kind;
use super::turn::Turn;
use super::view::{BlockFiles, View};
use super::{FORMAT_VERSION, Result, StoreError, held};

pub(crate) struct Store {
    pub(super) folder: Folder,
    pub(super) catalog: Catalog,
    /// The last view's files. The next view reuses those that have not changed.
    maps: Mutex<Maps>,
}

#[derive(Default)]
struct Maps {
    columns: BTreeMap<String, Arc<MappedFile>>,
    block_files: BlockFiles,
}

impl Store {
    /// Creates a store with a primary column for each of `stems`, of which there is at least one. `first`
    /// becomes the first record of the first column.
    pub(crate) fn create(
        disk: Arc<dyn Disk>,
        path: &Path,
        stems: &[&str],
        first: (Kind, &[u8]),
    ) -> Result<Store> {
        let folder = Folder::new(disk, path)?;
        folder.create(FIRST_GENERATION, stems, first)?;
        Store::open(folder.disk, path)
    }

    pub(crate) fn open(disk: Arc<dyn Disk>, path: &Path) -> Result<Store> {
        let folder = Folder::new(disk, path)?;
        folder.expect_store()?;
        let store = Store::in_folder(folder, CATALOG);
        store.expect_fitting_catalog()?;
        Ok(store)
    }

    /// Opens nothing yet.
    pub(super) fn in_folder(folder: Folder, catalog_name: &str) -> Store {
        let catalog = Catalog::new(folder.disk.clone(), folder.path.join(catalog_name));
        Store { folder, catalog, maps: Mutex::default() }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.folder.path
    }

    pub(crate) fn catalog_bytes(&self) -> Result<u64> {
        Ok(open_at_least(self.folder.disk(), &self.catalog_path(), Access::Read, 0)?.1)
    }

    /// The latest committed state, with all of its files open.
    pub(crate) fn read(&self) -> Result<View> {
        let (mut entries, mut manifest) = self.latest()?;
        loop {
            let error = match self.open_files(&manifest) {
                Ok((columns, block_files)) => return Ok(View { entries, manifest, columns, block_files }),
                Err(error) => error,
            };
            // A commit in the meantime may have replaced a file. If none has, the error stands.
            let failed = manifest;
            (entries, manifest) = self.latest()?;
            if manifest.files().eq(failed.files()) {
                return Err(error);
            }
        }
    }

    /// Waits for the turn to write, and gives the view to make the changes in.
    pub(crate) fn write(&self, timeout: Duration) -> Result<(Turn<'_>, View)> {
        let lock = self.folder.wait_for_turn(timeout)?;
        let (transaction, entries) = self.catalog.begin(&lock)?;
        let manifest = manifest_in(&entries)?;
        let (columns, block_files) = self.open_files(&manifest)?;
        let view = View { entries, manifest, columns, block_files };
        Ok((Turn::new(self, lock, transaction, &view)?, view))
    }

    /// The right to make and sweep write-once files, unless someone else has it.
    pub(crate) fn try_lock(&self) -> Result<Option<FolderLock>> {
        self.folder.try_lock()
    }

    /// Starts a write-once file. The caller never uses a committed `number` again.
    pub(crate) fn create_blocks(&self, _: &FolderLock, stem: &str, number: u32) -> Result<BlockWriter> {
        let name = FileEntry::name_for(stem, number);
        let path = self.path().join(&name);
        if self.folder.is_foreign(&name)? {
            return Err(StoreError::InTheWay(path));
        }
        BlockWriter::new(self.folder.create_file(&name)?, name, path)
    }

    /// Deletes the files of these stems that the catalog does not list: replaced, or never committed.
    /// Gives those that would not go.
    pub(crate) fn sweep(&self, _: &FolderLock, stems: &[&str]) -> Result<Vec<PathBuf>> {
        // Windows keeps a file that a reader has mapped; a later sweep gets it.
        let kept = self.unlisted(stems)?.into_iter().filter(|name| self.folder.remove(name).is_err());
        Ok(kept.map(|name| self.path().join(name)).collect())
    }

    /// The store's own files of these stems that the catalog does not list.
    pub(crate) fn unlisted(&self, stems: &[&str]) -> Result<Vec<String>> {
        let ((_, manifest), mut names) = (self.latest()?, self.folder.columns(stems)?);
        names.retain(|name| manifest.files().all(|file| file.name != *name));
        self.folder.own_of(names)
    }

    /// The store's own files of these stems, whatever state the catalog is in.
    pub(crate) fn own_files(&self, stems: &[&str]) -> Result<Vec<String>> {
        self.folder.own_of(self.folder.columns(stems)?)
    }

    pub(super) fn latest(&self) -> Result<(Entries, Manifest)> {
        let entries = self.catalog.read()?;
        manifest_in(&entries).map(|manifest| (entries, manifest))
    }

    pub(super) fn open_files(&self, manifest: &Manifest) -> Result<(Vec<Column>, BlockFiles)> {
        let map = |file: &FileEntry| {
            MappedFile::open(self.folder.disk(), self.path().join(&file.name), file.len_bytes).map(Arc::new)
        };
        let mut cached = held(&self.maps);
        let (mut maps, mut columns) = (Maps::default(), Vec::new());
        for extent in &manifest.primary.columns {
            let mapped = match cached.columns.get(&extent.file.name) {
                Some(mapped) if mapped.len_bytes() == extent.file.len_bytes => mapped.clone(),
                _ => map(&extent.file)?,
            };
            maps.columns.insert(extent.file.name.clone(), mapped.clone());
            columns.push(Column::new(extent, mapped));
        }
        for Extent { file, checksum } in &manifest.derived {
            let blocks = match cached.block_files.get(&file.name) {
                Some(blocks) => blocks.clone(),
                None => Arc::new(BlockFile::new(map(file)?, *checksum)),
            };
            maps.block_files.insert(file.name.clone(), blocks);
        }
        *cached = maps;
        Ok((columns, cached.block_files.clone()))
    }
}

fn manifest_in(entries: &Entries) -> Result<Manifest> {
    if let Some(version) = VERSION.get(entries, &())?.filter(|&version| version > FORMAT_VERSION) {
        return Err(StoreError::NewerFormat { path: entries.path.to_path_buf(), version });
    }
    let manifest = MANIFEST.get(entries, &())?.filter(|manifest| !manifest.primary.columns.is_empty());
    manifest.ok_or_else(|| MANIFEST.damaged(entries))
}
