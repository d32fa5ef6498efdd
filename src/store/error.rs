//! What can go wrong with a store's files.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::FORMAT_VERSION;

const AFTER_DAMAGE: &str = "restore the store from a backup, or ingest into a new one";

/// A problem with a store's files.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The operating system refused a call.
    #[error("cannot use {}: {cause}", .path.display())]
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
    #[error("{} is damaged at byte {offset_bytes} ({cause}); {AFTER_DAMAGE}", .path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// Where the damaged record starts, or where the file is cut off.
        offset_bytes: u64,
        /// What is wrong there.
        cause: &'static str,
    },

    /// The catalog does not hold what was written to it.
    #[error("the catalog {} is damaged ({cause}); {AFTER_DAMAGE}", .path.display())]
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

    /// For `map_err`: tells the system's refusals from damage that redb found.
    pub(super) fn redb<E: Into<redb::Error>>(path: &Path) -> impl FnOnce(E) -> StoreError {
        use io::ErrorKind::{InvalidData, UnexpectedEof};
        move |error| match error.into() {
            redb::Error::Io(cause) if matches!(cause.kind(), InvalidData | UnexpectedEof) => {
                StoreError::catalog(path, cause)
            }
            redb::Error::Io(cause) => StoreError::io(path)(cause),
            redb::Error::Corrupted(cause) => StoreError::catalog(path, cause),
            other => StoreError::io(path)(io::Error::other(other.to_string())),
        }
    }
}
