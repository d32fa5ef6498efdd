//! Where the shares of one store lie while they are worked on.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::db::{Error, Name};
use crate::ingest::IngestError;
use crate::points::ContentHash;
use crate::store::Store;

const SHARE_EXTENSION: &str = "share";
const LOCK_FILE: &str = "lock";

/// A folder of simdb's own inside the caller's. It is locked for as long as this lives.
#[derive(Debug)]
pub(super) struct ShareFolder {
    path: PathBuf,
    lock: File,
}

impl ShareFolder {
    /// It goes by the store's path, so that a later run finds what an interrupted one left.
    pub(super) fn name_for(store: &Path) -> String {
        format!("simdb-shares-{:.16}", ContentHash::of(Name::of_file(store).as_bytes()).to_string())
    }

    pub(super) fn claim(scratch: &Path, store: &Path) -> Result<ShareFolder, IngestError> {
        let path = scratch.join(ShareFolder::name_for(store));
        let path = fs::create_dir_all(&path)
            .and_then(|()| path.canonicalize())
            .map_err(IngestError::share(&path))?;
        let lock = File::options().append(true).create(true).open(path.join(LOCK_FILE));
        let lock = lock.map_err(IngestError::share(&path))?;
        match lock.try_lock() {
            Ok(()) => Ok(ShareFolder { path, lock }),
            Err(TryLockError::WouldBlock) => Err(IngestError::SharesInUse(path)),
            Err(TryLockError::Error(cause)) => Err(IngestError::Share { path, cause }),
        }
    }

    /// In the order of their files.
    pub(super) fn shares(&self) -> Result<Vec<PathBuf>, IngestError> {
        let entries = fs::read_dir(&self.path).and_then(|it| it.map(|entry| Ok(entry?.path())).collect());
        let mut shares: Vec<PathBuf> = entries.map_err(IngestError::share(&self.path))?;
        shares.retain(|path| number_of(path).is_some_and(|number| *path == self.share(number)));
        shares.sort();
        Ok(shares)
    }

    /// Paths for new shares, in order.
    pub(super) fn vacancies(&self) -> impl Iterator<Item = PathBuf> {
        (0..).map(|number| self.share(number)).filter(|share| !store_of(share).exists())
    }

    fn share(&self, number: u32) -> PathBuf {
        self.path.join(format!("{number:010}.{SHARE_EXTENSION}"))
    }

    /// Leaves the folder only if someone has put something of their own into it.
    pub(super) fn release(self) {
        fs::remove_file(self.path.join(LOCK_FILE)).ok();
        drop(self.lock);
        fs::remove_dir(self.path).ok();
    }
}

fn number_of(share: &Path) -> Option<u32> {
    share.file_stem()?.to_str()?.parse().ok()
}

pub(super) fn store_of(share: &Path) -> PathBuf {
    share.with_extension("simdb")
}

/// The store goes first, so that a later run finds what is left of it.
pub(super) fn discard(share: &Path) -> Result<(), IngestError> {
    Store::discard(&store_of(share)).map_err(Error::from)?;
    fs::remove_file(share).map_err(IngestError::share(share))
}
