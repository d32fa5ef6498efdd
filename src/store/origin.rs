//! The way into redb: through checked pages, and with its failures put into the store's terms.

use std::io::ErrorKind;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;

use super::disk::{Access, Disk};
use super::pages::{Finding, Pages};
use super::{Result, StoreError};

pub(super) type RedbResult<T> = std::result::Result<T, redb::Error>;

/// One opening of the catalog's file, which redb's failures are put down to.
#[derive(Clone)]
pub(super) struct Origin {
    pub(super) path: Arc<Path>,
    finding: Finding,
}

impl Origin {
    pub(super) fn open(disk: &dyn Disk, path: Arc<Path>, access: Access) -> Result<(Origin, Pages)> {
        let (file, finding) = (disk.open(&path, access).map_err(StoreError::io(&path))?, Finding::default());
        Ok((Origin { path, finding: finding.clone() }, Pages::new(file, access, finding)))
    }

    /// Calls redb, and tells damage from the system's refusals.
    pub(super) fn call<T>(&self, job: impl FnOnce() -> RedbResult<T>) -> Result<T> {
        use redb::Error::{Corrupted, Io, TableDoesNotExist};
        // Pages that are each sound can still be of different times, as in a copy taken during a commit.
        let outcome = panic::catch_unwind(AssertUnwindSafe(job))
            .unwrap_or_else(|_| Err(Corrupted("its pages do not fit together".into())));
        outcome.map_err(|error| match (self.finding.get(), error) {
            (Some(cause), _) => StoreError::catalog(&self.path, cause),
            (None, Corrupted(cause)) => StoreError::catalog(&self.path, cause),
            (None, TableDoesNotExist(_)) => StoreError::catalog(&self.path, "a table is missing"),
            (None, Io(cause)) if cause.kind() == ErrorKind::InvalidData => {
                StoreError::catalog(&self.path, cause)
            }
            (None, Io(cause)) => StoreError::io(&self.path)(cause),
            (None, other) => StoreError::io(&self.path)(std::io::Error::other(other.to_string())),
        })
    }
}
