//! The redb file: one ordered map of bytes, shared between processes.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use redb::{
    Builder, ConcurrencyMode, Database, DatabaseError, ReadOnlyDatabase, ReadOnlyTable, ReadableDatabase,
    ReadableTable, TableDefinition, TransactionError, WriteTransaction,
};

use super::disk::{Access, Disk};
use super::{Result, StoreError};

const ENTRIES: TableDefinition<&[u8], &[u8]> = TableDefinition::new("simdb");

/// redb's default is 1 GiB. The system's page cache does the rest, and is shared between processes.
const CACHE_BYTES: usize = 16 << 20;

/// How often a waiting writer asks again: about as long as a small commit takes.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// New values by key; `None` removes the key.
pub(super) type Changes = BTreeMap<Vec<u8>, Option<Vec<u8>>>;

pub(super) struct Catalog {
    disk: Arc<dyn Disk>,
    path: Arc<Path>,
    reader: ReadOnlyDatabase,
    writer: Mutex<Writer>,
}

/// Opened at the first write, so that reading needs no write permission and never waits for a writer.
enum Writer {
    Closed,
    /// redb's open waits for the current writer without a time-out, so it runs on a thread of its own.
    Opening(Receiver<std::result::Result<Database, DatabaseError>>),
    Open(Database),
}

impl Catalog {
    /// Makes a new catalog with its first entries, and closes it.
    pub(super) fn create(disk: &dyn Disk, path: &Path, changes: &Changes) -> Result<()> {
        let database = disk.open_catalog(&builder(), path, Access::Create).map_err(StoreError::redb(path))?;
        apply(database.begin_write().map_err(StoreError::redb(path))?, changes)
            .map_err(StoreError::redb(path))?;
        database.close().map_err(StoreError::redb(path))
    }

    pub(super) fn open(disk: Arc<dyn Disk>, path: PathBuf) -> Result<Catalog> {
        let mut writer = Writer::Closed;
        let reader = match disk.read_catalog(&builder(), &path) {
            // The last writer was killed, and it takes a writer to tidy up.
            Err(DatabaseError::RepairAborted) => {
                disk.open_catalog(&builder(), &path, Access::Write).and_then(|database| {
                    writer = Writer::Open(database);
                    disk.read_catalog(&builder(), &path)
                })
            }
            reader => reader,
        };
        let reader = reader.map_err(StoreError::redb(&path))?;
        Ok(Catalog { disk, path: path.into(), reader, writer: Mutex::new(writer) })
    }

    /// The latest committed state.
    pub(super) fn read(&self) -> Result<Entries> {
        let transaction = self.reader.begin_read().map_err(StoreError::redb(&self.path))?;
        let table = transaction.open_table(ENTRIES).map_err(StoreError::redb(&self.path))?;
        Ok(Entries { path: self.path.clone(), table, changes: Changes::new() })
    }

    /// Waits for the writers' lock. `None` if the time ran out.
    pub(super) fn lock(&self, timeout: Duration) -> Result<Option<WriteTransaction>> {
        let start = Instant::now();
        loop {
            match self.try_lock()? {
                None if start.elapsed() < timeout => thread::sleep(POLL_INTERVAL),
                outcome => return Ok(outcome),
            }
        }
    }

    /// The commit point.
    pub(super) fn commit(&self, transaction: WriteTransaction, entries: Entries) -> Result<()> {
        // An open read would keep redb from reusing the pages that this commit frees.
        drop(entries.table);
        apply(transaction, &entries.changes).map_err(|error| {
            // After a failure redb refuses all work until it is opened again.
            *self.writer() = Writer::Closed;
            StoreError::redb(&self.path)(error)
        })
    }

    fn try_lock(&self) -> Result<Option<WriteTransaction>> {
        let mut writer = self.writer();
        loop {
            *writer = match std::mem::replace(&mut *writer, Writer::Closed) {
                Writer::Closed => self.start_opening().map_err(StoreError::io(&self.path))?,
                Writer::Opening(opened) => match opened.recv_timeout(POLL_INTERVAL) {
                    Ok(database) => Writer::Open(database.map_err(StoreError::redb(&self.path))?),
                    Err(RecvTimeoutError::Timeout) => {
                        *writer = Writer::Opening(opened);
                        return Ok(None);
                    }
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(StoreError::catalog(&self.path, "redb cannot open it"));
                    }
                },
                Writer::Open(database) => {
                    let transaction = match database.try_begin_write() {
                        Err(TransactionError::WouldBlock) => None,
                        outcome => Some(outcome.map_err(StoreError::redb(&self.path))?),
                    };
                    *writer = Writer::Open(database);
                    return Ok(transaction);
                }
            };
        }
    }

    fn start_opening(&self) -> io::Result<Writer> {
        let (disk, path) = (self.disk.clone(), self.path.clone());
        let (sender, opened) = mpsc::channel();
        let open = move || drop(sender.send(disk.open_catalog(&builder(), &path, Access::Write)));
        thread::Builder::new().name("simdb-open".into()).spawn(open)?;
        Ok(Writer::Opening(opened))
    }

    fn writer(&self) -> MutexGuard<'_, Writer> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn builder() -> Builder {
    let mut builder = Builder::new();
    builder.set_concurrency_mode(ConcurrencyMode::MultiWriter).set_cache_size(CACHE_BYTES);
    builder
}

fn apply(transaction: WriteTransaction, changes: &Changes) -> std::result::Result<(), redb::Error> {
    let mut table = transaction.open_table(ENTRIES)?;
    for (key, value) in changes {
        match value {
            Some(value) => table.insert(key.as_slice(), value.as_slice())?,
            None => table.remove(key.as_slice())?,
        };
    }
    drop(table);
    Ok(transaction.commit()?)
}

/// One committed state of the catalog, seen through a writer's changes to it.
pub(super) struct Entries {
    pub(super) path: Arc<Path>,
    table: ReadOnlyTable<&'static [u8], &'static [u8]>,
    pub(super) changes: Changes,
}

impl Entries {
    pub(super) fn get<T>(&self, key: &[u8], read: impl FnOnce(&[u8]) -> Result<T>) -> Result<Option<T>> {
        match self.changes.get(key) {
            Some(changed) => changed.as_deref().map(read).transpose(),
            None => {
                let value = self.table.get(key).map_err(StoreError::redb(&self.path))?;
                value.map(|value| read(value.value())).transpose()
            }
        }
    }

    /// Visits the keys that start with `prefix`, in order, with their values.
    pub(super) fn scan(
        &self,
        prefix: &[u8],
        mut visit: impl FnMut(&[u8], &[u8]) -> Result<()>,
    ) -> Result<()> {
        let changes = self.changes.range::<[u8], _>((Bound::Included(prefix), Bound::Unbounded));
        let mut written = changes
            .take_while(|(key, _)| key.starts_with(prefix))
            .filter_map(|(key, value)| Some((key.as_slice(), value.as_deref()?)))
            .peekable();
        for entry in self.table.range(prefix..).map_err(StoreError::redb(&self.path))? {
            let (key, value) = entry.map_err(StoreError::redb(&self.path))?;
            let key = key.value();
            if !key.starts_with(prefix) {
                break;
            }
            while let Some((earlier, value)) = written.next_if(|(written, _)| *written < key) {
                visit(earlier, value)?;
            }
            if !self.changes.contains_key(key) {
                visit(key, value.value())?;
            }
        }
        written.try_for_each(|(key, value)| visit(key, value))
    }
}
