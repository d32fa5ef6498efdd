//! The redb file: one ordered map of bytes, shared between processes.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use redb::{Builder, ConcurrencyMode, Database, ReadOnlyDatabase, ReadableDatabase, WriteTransaction};

use super::disk::{Access, Disk, FileIdentity};
use super::entries::{self, Changes, Entries, TREE};
use super::locks::TurnLock;
use super::origin::{Origin, RedbResult};
use super::pages::Pages;
use super::{Result, StoreError, held};

/// redb's default is 1 GiB. The system's page cache does the rest, and is shared between processes.
const CACHE_BYTES: usize = 16 << 20;

pub(super) struct Catalog {
    disk: Arc<dyn Disk>,
    path: Arc<Path>,
    reader: Mutex<Option<Opened<ReadOnlyDatabase>>>,
    /// Opened at the first write, so that reading needs no permission to write.
    writer: Mutex<Option<Opened<Database>>>,
}

struct Opened<D> {
    database: D,
    origin: Origin,
    file: FileIdentity,
}

/// A write transaction that has yet to be given its changes.
pub(super) struct Transaction {
    open: WriteTransaction,
    file: FileIdentity,
    origin: Origin,
}

impl Catalog {
    /// Makes a new catalog with its first entries, and closes it.
    pub(super) fn create(disk: &dyn Disk, path: &Path, changes: &Changes) -> Result<()> {
        let (origin, pages) = Origin::open(disk, path.into(), Access::Create)?;
        origin.call(|| {
            let database = builder().create_with_backend(pages)?;
            let transaction = database.begin_write()?;
            entries::stage_in_tree(&transaction, changes)?;
            transaction.commit()?;
            Ok(database.close()?)
        })
    }

    /// Makes a new catalog with all of these entries, and closes it.
    pub(super) fn create_copy(disk: &dyn Disk, path: &Path, entries: &Entries) -> Result<()> {
        let (origin, pages) = Origin::open(disk, path.into(), Access::Create)?;
        let database = origin.call(|| Ok(builder().create_with_backend(pages)?))?;
        let transaction = origin.call(|| Ok(database.begin_write()?))?;
        let mut table = origin.call(|| Ok(transaction.open_table(TREE)?))?;
        entries.scan(&[], |key, value| origin.call(|| Ok(table.insert(key, value).map(drop)?)))?;
        drop(table);
        origin.call(|| {
            entries::stage_in_tree(&transaction, &Changes::new())?;
            transaction.commit()?;
            Ok(database.close()?)
        })
    }

    /// Reads every page in use from the disk, and has redb check its own checksums.
    pub(super) fn check(&self) -> Result<()> {
        self.identity()?;
        let (origin, pages) = Origin::open(self.disk.as_ref(), self.path.clone(), Access::Read)?;
        origin.call(|| {
            Ok(builder().set_check_integrity_on_open(true).open_read_only_with_backend(pages).map(drop)?)
        })
    }

    /// Gives free pages back. No transaction may be open.
    pub(super) fn shrink(&self) -> Result<()> {
        (*held(&self.reader), *held(&self.writer)) = (None, None);
        let (origin, pages) = Origin::open(self.disk.as_ref(), self.path.clone(), Access::Write)?;
        origin.call(|| {
            let mut database = builder().create_with_backend(pages)?;
            database.compact(redb::CompactionMode::Balanced)?;
            Ok(database.close()?)
        })
    }

    /// Opens nothing yet.
    pub(super) fn new(disk: Arc<dyn Disk>, path: PathBuf) -> Catalog {
        Catalog { disk, path: path.into(), reader: Mutex::default(), writer: Mutex::default() }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The latest committed state.
    pub(super) fn read(&self) -> Result<Entries> {
        let open = |pages| Ok(builder().open_read_only_with_backend(pages)?);
        self.using(&self.reader, Access::Read, open, |Opened { database, origin, .. }| {
            Entries::read(origin, &database.begin_read()?)
        })
    }

    /// Starts a commit. That also finishes the last one, if its writer died on the way.
    pub(super) fn begin(&self, _: &TurnLock) -> Result<(Transaction, Entries)> {
        let open = |pages: Pages| {
            // Whoever gave the catalog its name may have died before making that durable.
            self.disk.sync_folder(self.path.parent().unwrap_or(&self.path))?;
            // After a crash redb trusts the file's length, and panics if pages in use lie past it.
            let is_short = pages.is_short()?;
            Ok(builder().set_check_integrity_on_open(is_short).create_with_backend(pages)?)
        };
        self.using(&self.writer, Access::Write, open, |Opened { database, origin, file }| {
            let transaction =
                Transaction { open: database.begin_write()?, file: *file, origin: origin.clone() };
            // The writer's cache outlasts its own commits, and the reader's does not.
            Ok((transaction, Entries::read(origin, &database.begin_read()?)?))
        })
    }

    /// The commit point. `sync` is its precondition, and comes late so that the disk works while the tree is changed.
    pub(super) fn commit(
        &self,
        Transaction { open, file, origin }: Transaction,
        entries: Entries,
        sync: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let changes = entries.into_changes();
        let staged = origin.call(|| entries::stage(&open, &changes).map(|()| open));
        let open = staged.inspect_err(|_| *held(&self.writer) = None)?;
        sync()?;
        if self.identity()? != file {
            return Err(StoreError::catalog(&self.path, "it was replaced meanwhile"));
        }
        origin.call(|| Ok(open.commit()?)).inspect_err(|_| *held(&self.writer) = None)
    }

    /// Runs `job` on an open database. It is opened again after a failure, since redb then refuses all work,
    /// and when another file has taken the catalog's name.
    fn using<D, T>(
        &self,
        slot: &Mutex<Option<Opened<D>>>,
        access: Access,
        open: impl FnOnce(Pages) -> RedbResult<D>,
        job: impl Fn(&Opened<D>) -> RedbResult<T>,
    ) -> Result<T> {
        let mut slot = held(slot);
        let file = self.identity()?;
        let current = slot.as_ref().filter(|opened| opened.file == file);
        if let Some(Ok(done)) = current.map(|opened| opened.origin.call(|| job(opened))) {
            return Ok(done);
        }
        *slot = None;
        let (origin, pages) = Origin::open(self.disk.as_ref(), self.path.clone(), access)?;
        let opened = Opened { database: origin.call(|| open(pages))?, origin, file };
        let done = opened.origin.call(|| job(&opened))?;
        *slot = Some(opened);
        Ok(done)
    }

    fn identity(&self) -> Result<FileIdentity> {
        self.disk.identity(&self.path).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => StoreError::catalog(&self.path, "the file is missing"),
            _ => StoreError::io(&self.path)(cause),
        })
    }
}

fn builder() -> Builder {
    let mut builder = Builder::new();
    builder.set_concurrency_mode(ConcurrencyMode::MultiWriter).set_cache_size(CACHE_BYTES);
    builder
}
