//! The job that follows insertions: match, cluster, index.
//!
//! Contents fall into blocks by their order and sizes alone. Each is matched against the index of the
//! blocks before its own, and by an exact scan against the earlier contents of its own. So neither batch
//! boundaries, nor threads, nor interruptions change a result. Videos that a removal left short of matches
//! are matched again last.

mod blocks;
#[cfg(feature = "internals")]
mod bulk;
mod deputy;
mod run;

use std::ops::ControlFlow;
use std::thread;
use std::time::Duration;

pub(super) use self::blocks::Block;
pub(super) use self::deputy::{Deputy, Patience};
use self::run::{Observe, Run, Step};
use super::segments::STEMS;
use super::{Db, Result};

/// How often a maintainer that waits for another one looks again.
const WAIT_INTERVAL: Duration = Duration::from_millis(10);

/// How far a run of maintenance has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MaintenanceProgress {
    /// The items that are matched.
    pub done: u64,
    /// The items that were waiting when the run began.
    pub total: u64,
}

impl Db {
    /// Matches, clusters and indexes the items that are committed by now.
    ///
    /// It commits as it goes, and resumes where an interrupted run stopped. Readers and writers go on
    /// meanwhile; a second maintainer takes turns with the first.
    pub fn maintain(&self) -> Result<()> {
        self.maintain_with(|_| ControlFlow::Continue(()))
    }

    /// Like [`Db::maintain`], and calls `observe` often, from any thread. If that breaks, the run ends
    /// with [`Error::Cancelled`](super::Error::Cancelled).
    pub fn maintain_with(
        &self,
        observe: impl Fn(MaintenanceProgress) -> ControlFlow<()> + Sync,
    ) -> Result<()> {
        self.maintain_within(Patience::ENDLESS, &observe).map(drop)
    }

    /// Like [`Db::maintain`], but leaves to the deputy what it has no patience for.
    pub(super) fn maintain_or_hand_over(&self, patience: Patience, observe: Observe) -> Result<()> {
        let is_done = self.maintain_within(patience, observe)?;
        if is_done { Ok(()) } else { self.deputy.ask(self) }
    }

    /// False if it ran out of patience.
    fn maintain_within(&self, patience: Patience, observe: Observe) -> Result<bool> {
        let run = Run::new(self, observe)?;
        while let Some(step) = run.next_step(&self.read()?)? {
            run.report()?;
            let is_far_behind = u64::from(run.waiting()) > patience.contents;
            let is_long_build = matches!(step, Step::CloseBlocks { points } if points > patience.points);
            if is_long_build || (is_far_behind && self.deputy.is_busy()) {
                return Ok(false);
            }
            match self.shared.store.try_lock()? {
                Some(lock) => run.step(&lock, patience)?,
                None if is_far_behind => return Ok(false),
                None => thread::sleep(WAIT_INTERVAL),
            }
        }
        // A run that was killed just after a commit has left the files that it replaced.
        let store = &self.shared.store;
        if !store.unlisted(&STEMS)?.is_empty()
            && let Some(lock) = store.try_lock()?
        {
            store.purge(&lock, &STEMS)?;
        }
        // The work is done, so it is too late to cancel.
        run.report().ok();
        Ok(true)
    }
}
