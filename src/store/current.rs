//! The catalog that is in force. Compaction and repair rename a new one over it, under open handles.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use redb::WriteTransaction;

use super::catalog::Catalog;
use super::disk::{Disk, FileIdentity};
use super::folder::Folder;
use super::{Result, StoreError};

/// Follows a path to whichever catalog it names.
pub(super) struct CurrentCatalog {
    disk: Arc<dyn Disk>,
    path: PathBuf,
    opened: Mutex<Option<Arc<OpenCatalog>>>,
}

pub(super) struct OpenCatalog {
    pub(super) catalog: Catalog,
    identity: FileIdentity,
    is_name_durable: AtomicBool,
}

impl CurrentCatalog {
    pub(super) fn new(disk: Arc<dyn Disk>, path: PathBuf) -> CurrentCatalog {
        CurrentCatalog { disk, path, opened: Mutex::new(None) }
    }

    pub(super) fn get(&self) -> Result<Arc<OpenCatalog>> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let identity = self.identity()?;
            if let Some(opened) = opened.as_ref().filter(|opened| opened.identity == identity) {
                return Ok(opened.clone());
            }
            let catalog = Catalog::open(self.disk.clone(), self.path.clone())?;
            *opened = Some(Arc::new(OpenCatalog { catalog, identity, is_name_durable: false.into() }));
        }
    }

    /// Waits for the writers' lock, which also keeps compaction from replacing the catalog.
    pub(super) fn lock(
        &self,
        folder: &Folder,
        timeout: Duration,
    ) -> Result<(Arc<OpenCatalog>, WriteTransaction)> {
        let start = Instant::now();
        let busy = || StoreError::Busy { path: folder.path.clone(), waited: timeout };
        loop {
            let opened = self.get()?;
            let transaction =
                opened.catalog.lock(timeout.saturating_sub(start.elapsed()))?.ok_or_else(busy)?;
            if self.identity()? != opened.identity {
                continue;
            }
            // Whoever renamed it may have been killed before syncing, and no commit may rest on that.
            if !opened.is_name_durable.load(Ordering::Relaxed) {
                folder.sync()?;
                opened.is_name_durable.store(true, Ordering::Relaxed);
            }
            return Ok((opened, transaction));
        }
    }

    /// Repair takes a damaged catalog away without its lock, so a writer looks again before it commits.
    pub(super) fn expect_in_force(&self, opened: &OpenCatalog) -> Result<()> {
        let is_in_force = self.identity()? == opened.identity;
        is_in_force.then_some(()).ok_or_else(|| StoreError::catalog(&self.path, "it was replaced meanwhile"))
    }

    fn identity(&self) -> Result<FileIdentity> {
        self.disk.identity(&self.path).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => StoreError::catalog(&self.path, "the file is missing"),
            _ => StoreError::io(&self.path)(cause),
        })
    }
}
