//! How far a long operation has come, and the way to stop it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use crate::db::{Db, Error, Result};
use crate::store::StoreError;

/// How often a lock is asked for again. Maintenance gives its lock up only briefly between two steps.
const WAIT_INTERVAL: Duration = Duration::from_millis(2);

/// How far a stage of verify, compact, repair, backup or merge has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CareProgress {
    /// What is being done. A stage can come more than once.
    pub stage: CareStage,
    /// How much of it is done.
    pub done: u64,
    /// How much there is, or 0 if that is not known.
    pub total: u64,
}

/// A part of a long operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CareStage {
    /// For another compaction or repair, or for a step of maintenance.
    Waiting,
    /// Checksums, counted in bytes.
    Reading,
    /// Derived against primary data, counted in contents.
    Checking,
    /// Counted in contents, or for a backup in bytes.
    Copying,
    /// The index, and any matches that are missing.
    Indexing,
}

/// The caller's callback. When it breaks, the operation ends with [`Error::Cancelled`].
#[derive(Clone, Copy)]
pub(in crate::db) struct Observer<'a>(pub(in crate::db) &'a (dyn Fn(CareProgress) -> ControlFlow<()> + Sync));

/// One stage, which any thread can advance.
pub(super) struct Meter<'a> {
    observer: Observer<'a>,
    stage: CareStage,
    done: AtomicU64,
    total: u64,
}

pub(in crate::db) fn go_on(_: CareProgress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

impl<'a> Observer<'a> {
    pub(super) fn meter(self, stage: CareStage, total: u64) -> Meter<'a> {
        Meter { observer: self, stage, done: AtomicU64::new(0), total }
    }

    pub(super) fn wait_for<L>(self, try_lock: impl Fn() -> Result<Option<L>, StoreError>) -> Result<L> {
        loop {
            if let Some(lock) = try_lock()? {
                return Ok(lock);
            }
            self.meter(CareStage::Waiting, 0).advance(0)?;
            thread::sleep(WAIT_INTERVAL);
        }
    }

    pub(super) fn maintain(self, db: &Db) -> Result<()> {
        db.maintain_with(|it| {
            self.0(CareProgress { stage: CareStage::Indexing, done: it.done, total: it.total })
        })
    }
}

impl Meter<'_> {
    pub(super) fn advance(&self, amount: u64) -> Result<()> {
        let done = (self.done.fetch_add(amount, Ordering::Relaxed) + amount).min(self.total);
        match self.observer.0(CareProgress { stage: self.stage, done, total: self.total }) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Cancelled),
        }
    }
}
