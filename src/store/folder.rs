//! A store's folder: what it holds, and how a new one comes to be.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::catalog::Catalog;
use super::column::MappedFile;
use super::disk::{Access, Disk, DiskFile};
use super::entries::Changes;
use super::locks::{self, FolderLock, LOCK_FILE, TurnLock};
use super::manifest::{Extent, FileEntry, MANIFEST, Manifest, Seal, VERSION};
use super::record::{self, Kind, RecordBuffer, UNIT_BYTES};
use super::{FORMAT_VERSION, Result, StoreError, encode};

pub(super) const CATALOG: &str = "catalog.redb";

/// The catalog's name while the store is being created. It marks the columns beside it as disposable.
pub(super) const NEW_CATALOG: &str = "catalog.new";

pub(super) const FIRST_GENERATION: u32 = 1;

#[derive(PartialEq)]
enum State {
    /// Absent, empty, or left by a creation that was interrupted.
    Vacant,
    Store,
}

pub(super) struct Folder {
    pub(super) disk: Arc<dyn Disk>,
    pub(super) path: PathBuf,
}

impl Folder {
    /// The path is made absolute, because files are opened long after this call.
    pub(super) fn new(disk: Arc<dyn Disk>, path: &Path) -> Result<Folder> {
        Ok(Folder { disk, path: std::path::absolute(path).map_err(StoreError::io(path))? })
    }

    pub(super) fn disk(&self) -> &dyn Disk {
        self.disk.as_ref()
    }

    pub(super) fn list(&self) -> Result<Vec<String>> {
        match self.disk.list(&self.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(cause) if cause.kind() == ErrorKind::NotADirectory => {
                Err(StoreError::NotAStore(self.path.clone()))
            }
            names => names.map_err(StoreError::io(&self.path)),
        }
    }

    /// The names that a column of these stems could have.
    pub(super) fn columns(&self, stems: &[&str]) -> Result<Vec<String>> {
        let mut names = self.list()?;
        names.retain(|name| FileEntry::stem_of(name).is_some_and(|stem| stems.contains(&stem)));
        Ok(names)
    }

    /// Removes all that is named like a column. Only for a folder that is marked as disposable.
    pub(super) fn remove_columns(&self) -> Result<()> {
        self.list()?
            .iter()
            .filter(|name| FileEntry::stem_of(name).is_some())
            .try_for_each(|name| self.remove(name))
    }

    /// Goes by identity, so that links and `..` mislead it less. The folder need not exist.
    pub(super) fn is_within(&self, outer: &Folder) -> bool {
        let Ok(outer) = self.disk.identity(&outer.path) else { return false };
        let parents = self.path.ancestors().take_while(|path| !path.ends_with("..")).skip(1);
        parents.filter_map(|path| self.disk.identity(path).ok()).any(|identity| identity == outer)
    }

    pub(super) fn sync(&self) -> Result<()> {
        self.disk.sync_folder(&self.path).map_err(StoreError::io(&self.path))
    }

    pub(super) fn remove(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        self.disk.remove(&path).map_err(StoreError::io(&path))
    }

    /// An empty file of this name.
    pub(super) fn create_file(&self, name: &str) -> Result<Box<dyn DiskFile>> {
        let path = self.path.join(name);
        let file = self.disk.open(&path, Access::Create).map_err(StoreError::io(&path))?;
        file.truncate(0).map_err(StoreError::io(&path))?;
        Ok(file)
    }

    pub(super) fn try_lock(&self) -> Result<Option<FolderLock>> {
        FolderLock::try_take(self.disk(), &self.path)
    }

    pub(super) fn wait_for_turn(&self, timeout: Duration) -> Result<TurnLock> {
        TurnLock::take(self.disk(), &self.path, timeout)
    }

    pub(super) fn expect_store(&self) -> Result<()> {
        if self.state()? == State::Store { Ok(()) } else { Err(StoreError::Missing(self.path.clone())) }
    }

    /// Creates the columns, with `first` as the one record of the first batch. The store exists from the
    /// moment that the catalog gets its name.
    pub(super) fn create(&self, generation: u32, stems: &[&str], first: (Kind, &[u8])) -> Result<()> {
        let _lock = self.begin_creation()?;
        let mut columns: Vec<_> = stems.iter().map(|stem| NewColumn::new(stem, generation)).collect();
        let extents = |columns: &[NewColumn]| columns.iter().map(|column| column.extent.clone()).collect();
        columns[0].push(first.0, first.1);
        let mut seal = Seal { generation, number: 0, columns: extents(&columns) };
        columns[0].push(Kind::SEAL, &encode(&seal)?);
        seal.columns = extents(&columns);
        for NewColumn { extent, records } in &columns {
            let file = self.create_file(&extent.file.name)?;
            let written = file.write_at(0, records.bytes()).and_then(|()| file.sync());
            written.map_err(StoreError::io(&self.path.join(&extent.file.name)))?;
        }

        let mut changes = Changes::new();
        VERSION.put(&mut changes, &(), &FORMAT_VERSION)?;
        MANIFEST.put(&mut changes, &(), &Manifest { primary: seal, derived: Vec::new() })?;
        Catalog::create(self.disk(), &self.path.join(NEW_CATALOG), &changes)?;
        self.finish_creation()
    }

    /// Claims a vacant folder, clears what an interrupted creation left, and marks what follows as disposable.
    pub(super) fn begin_creation(&self) -> Result<FolderLock> {
        let lock = self.lock_vacant()?;
        self.remove_columns()?;
        self.create_file(NEW_CATALOG)?;
        self.sync()?;
        Ok(lock)
    }

    pub(super) fn finish_creation(&self) -> Result<()> {
        let new_catalog = self.path.join(NEW_CATALOG);
        self.sync()?;
        self.disk.rename(&new_catalog, &self.path.join(CATALOG)).map_err(StoreError::io(&new_catalog))?;
        self.sync()
    }

    /// Waits for anyone else who is creating the store.
    fn lock_vacant(&self) -> Result<FolderLock> {
        let (mut lock, start) = (None, Instant::now());
        loop {
            if self.state()? == State::Store {
                return Err(StoreError::Exists(self.path.clone()));
            }
            if let Some(lock) = lock {
                return Ok(lock);
            }
            self.disk.create_folder(&self.path).map_err(StoreError::io(&self.path))?;
            lock = self.try_lock()?;
            if lock.is_none() {
                locks::pause(start);
            }
        }
    }

    fn state(&self) -> Result<State> {
        let names = self.list()?;
        let has = |name: &str| names.iter().any(|other| other == name);
        let is_column = |name: &&String| FileEntry::stem_of(name).is_some();
        // A creation makes the lock before the mark, and the mark before any column.
        let is_marked = has(NEW_CATALOG) && (has(LOCK_FILE) || !self.is_foreign(NEW_CATALOG)?);
        let is_own =
            |name: &String| name == LOCK_FILE || (is_marked && (name == NEW_CATALOG || is_column(&name)));

        // A newer simdb may have changed everything but a column's header, so that is read first.
        let mut headers = names.iter().filter(is_column).map(|name| self.check_header(&self.path.join(name)));
        let has_column =
            match headers.find(|header| matches!(header, Ok(()) | Err(StoreError::NewerFormat { .. }))) {
                Some(header) => header.map(|()| true)?,
                None => false,
            };
        if has(CATALOG) && names.iter().any(|name| is_column(&name) || name == LOCK_FILE) {
            Ok(State::Store)
        } else if names.iter().all(is_own) {
            Ok(State::Vacant)
        } else if has_column && !has(NEW_CATALOG) {
            Err(StoreError::catalog(&self.path.join(CATALOG), "the file is missing"))
        } else {
            Err(StoreError::NotAStore(self.path.clone()))
        }
    }

    fn check_header(&self, path: &Path) -> Result<()> {
        MappedFile::open(self.disk(), path.to_owned(), UNIT_BYTES as u64).map(drop)
    }
}

struct NewColumn {
    extent: Extent,
    records: RecordBuffer,
}

impl NewColumn {
    fn new(stem: &str, generation: u32) -> NewColumn {
        let file = FileEntry { name: FileEntry::name_for(stem, generation), len_bytes: UNIT_BYTES as u64 };
        NewColumn { extent: Extent { file, checksum: 0 }, records: RecordBuffer::with_file_header() }
    }

    fn push(&mut self, kind: Kind, payload: &[u8]) {
        self.extent.checksum = record::chain(self.extent.checksum, self.records.push(kind, payload));
        self.extent.file.len_bytes = self.records.bytes().len() as u64;
    }
}
