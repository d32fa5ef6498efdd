//! What can go wrong with a store's files.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::FORMAT_VERSION;

/// A problem with a store's files.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The operating system refused a call.
    #[error("cannot use {}: {cause}{}", .path.display(), advice(.cause))]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },

    /// There is no store at this path yet.
    #[error("there is no store at {}; check the path, or create one there first", .0.display())]
    Missing(PathBuf),

    /// There is a store at this path already.
    #[error("there is a store at {} already; open it, or choose another path", .0.display())]
    Exists(PathBuf),

    /// The path holds something else, which is left alone.
    #[error("{} is not a simdb store, and not an empty folder; choose another path", .0.display())]
    NotAStore(PathBuf),

    /// Something that simdb did not write has a name that the store needs. It is left alone.
    #[error("{} is not simdb's, and the store needs that name; move it elsewhere and try again", .0.display())]
    InTheWay(PathBuf),

    /// A backup was to go into the store's own folder.
    #[error("{} is inside {}, and would be lost with it; choose a folder elsewhere", .path.display(), .store.display())]
    Nested {
        /// The destination.
        path: PathBuf,
        /// The store.
        store: PathBuf,
    },

    /// A later version of simdb wrote the file.
    #[error(
        "{} has format version {version}, and this simdb reads up to {FORMAT_VERSION}; upgrade simdb",
        .path.display()
    )]
    NewerFormat {
        /// The file.
        path: PathBuf,
        /// The version that it has.
        version: u32,
    },

    /// A column file does not hold what was written to it.
    #[error("{} is damaged at byte {offset_bytes} ({cause}); {}", .path.display(), repair(.path))]
    Damaged {
        /// The file.
        path: PathBuf,
        /// Where the damaged record starts, or where the file is cut off.
        offset_bytes: u64,
        /// What is wrong there.
        cause: &'static str,
    },

    /// The catalog does not hold what was written to it.
    #[error("the catalog {} is damaged ({cause}); {}", .path.display(), repair(.path))]
    DamagedCatalog {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },

    /// Another writer kept its turn for longer than this one would wait.
    #[error("another writer has held {} for over {waited:.1?}; try again when it has committed", .path.display())]
    Busy {
        /// The store.
        path: PathBuf,
        /// The time-out.
        waited: Duration,
    },

    /// The file system has no locks, so two writers could not be kept apart. The store can still be read.
    #[error(
        "cannot write to {}: its file system has no locks; move the store to a local disk, or mount it with locking",
        .0.display()
    )]
    NoLocks(PathBuf),

    /// The store made so many index files during a compaction that their names met those of the new ones.
    #[error("{} grew too much while it was being compacted; compact it again", .0.display())]
    Overtaken(PathBuf),

    /// A name, an item's metadata or another single value is too large.
    #[error("a value is larger than the {limit_bytes} bytes that a store takes; store less in it")]
    TooLarge {
        /// The most that one value may take.
        limit_bytes: usize,
    },
}

impl StoreError {
    /// For `map_err`: names the path that an I/O call was about.
    pub(super) fn io(path: &Path) -> impl FnOnce(io::Error) -> StoreError {
        move |cause| StoreError::Io { path: path.to_owned(), cause }
    }

    pub(super) fn damaged(path: &Path, offset_bytes: u64, cause: &'static str) -> StoreError {
        StoreError::Damaged { path: path.to_owned(), offset_bytes, cause }
    }

    pub(super) fn catalog(path: &Path, cause: impl ToString) -> StoreError {
        StoreError::DamagedCatalog { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// The way out of a refusal that the system's own words do not give.
fn advice(cause: &io::Error) -> &'static str {
    use io::ErrorKind::{FileTooLarge, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    match cause.kind() {
        StorageFull | QuotaExceeded => "; what was committed is safe, so make room and try again",
        FileTooLarge => "; what was committed is safe, so raise the limit or use another file system",
        ReadOnlyFilesystem => "; the store can be read here, and a copy of it can be changed",
        PermissionDenied => "; check the permissions of the store's folder and files",
        _ => "",
    }
}

/// The way out of damage to this file of a store.
fn repair(file: &Path) -> String {
    format!("run `simdb repair {}`, or restore a backup", file.parent().unwrap_or(file).display())
}
