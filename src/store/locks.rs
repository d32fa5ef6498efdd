//! Who may write: locks on bytes of one empty file, which the system gives up when their holder dies.

use std::io::{self, ErrorKind};
use std::ops::Bound;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use super::disk::{Access, Disk, DiskFile, Sharing, one_byte};
use super::{Result, StoreError};

pub(super) const LOCK_FILE: &str = "maintenance.lock";

const FOLDER_BYTE: u64 = 0;
const TURN_BYTE: u64 = 1;
const REBUILD_BYTE: u64 = 2;
/// From here on, a waiting writer locks the byte of the microsecond at which it came.
const QUEUE_BYTE: u64 = 3;

/// A waiter sleeps for this share of its wait so far, within these bounds: a small commit is handed over
/// at once, and a long one costs no processor time.
const PAUSE_SHARE: u32 = 8;
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

/// The right to create and delete files in the folder. Dropping it, or the process ending, gives it up.
pub(crate) struct FolderLock {
    _file: Box<dyn DiskFile>,
}

impl FolderLock {
    /// `None` if someone else has it.
    pub(super) fn try_take(disk: &dyn Disk, folder: &Path) -> Result<Option<FolderLock>> {
        Ok(try_lock_byte(disk, folder, FOLDER_BYTE)?.map(|file| FolderLock { _file: file }))
    }
}

/// The right to build the next generation of the store, as compaction and repair do.
pub(crate) struct RebuildLock {
    _file: Box<dyn DiskFile>,
}

impl RebuildLock {
    /// `None` if someone else has it.
    pub(super) fn try_take(disk: &dyn Disk, folder: &Path) -> Result<Option<RebuildLock>> {
        Ok(try_lock_byte(disk, folder, REBUILD_BYTE)?.map(|file| RebuildLock { _file: file }))
    }
}

/// The right to append to the columns and to change or replace the catalog.
pub(crate) struct TurnLock {
    _file: Box<dyn DiskFile>,
}

impl TurnLock {
    /// Writers are served in the order in which they came, so one that commits without a pause shuts out
    /// no other.
    pub(super) fn take(disk: &dyn Disk, folder: &Path, timeout: Duration) -> Result<TurnLock> {
        let (file, start) = (open(disk, &folder.join(LOCK_FILE))?, Instant::now());
        let place = join_queue(file.as_ref()).map_err(refusal(folder))?;
        let ahead = (Bound::Included(QUEUE_BYTE), Bound::Excluded(place));
        // The queue is only for fairness: a clock that is set back must not let two writers in.
        let try_take =
            || Ok(!file.is_locked(ahead)? && file.try_lock(one_byte(TURN_BYTE), Sharing::Exclusive)?);
        while !try_take().map_err(refusal(folder))? {
            if start.elapsed() >= timeout {
                return Err(StoreError::Busy { path: folder.to_owned(), waited: timeout });
            }
            pause(start);
        }
        Ok(TurnLock { _file: file })
    }
}

/// Sleeps between two tries for a lock.
pub(super) fn pause(waiting_since: Instant) {
    thread::sleep((waiting_since.elapsed() / PAUSE_SHARE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
}

fn try_lock_byte(disk: &dyn Disk, folder: &Path, byte: u64) -> Result<Option<Box<dyn DiskFile>>> {
    let file = open(disk, &folder.join(LOCK_FILE))?;
    Ok(file.try_lock(one_byte(byte), Sharing::Exclusive).map_err(refusal(folder))?.then_some(file))
}

fn join_queue(file: &dyn DiskFile) -> io::Result<u64> {
    let now_us = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64;
    let place = QUEUE_BYTE + 1 + now_us;
    // Shared, since two may come in the same microsecond.
    file.lock(one_byte(place), Sharing::Shared).map(|()| place)
}

fn open(disk: &dyn Disk, path: &Path) -> Result<Box<dyn DiskFile>> {
    disk.open(path, Access::Create).map_err(StoreError::io(path))
}

fn refusal(folder: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |cause| match cause.kind() {
        ErrorKind::Unsupported => StoreError::NoLocks(folder.to_owned()),
        _ => StoreError::io(folder)(cause),
    }
}
