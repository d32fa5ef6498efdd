//! What an ingest on another machine remembers of its files.

use crate::db::tables::{FAILURES, MEMBER_COUNTS};
use crate::db::{Batch, Result, Snapshot};

impl Batch<'_> {
    /// Takes a worker's failures, which are the newer ones, and its counts of sets.
    pub(crate) fn take_worker_notes(&mut self, worker: &Snapshot) -> Result<()> {
        for (name, failure) in worker.view.scan(FAILURES, &())? {
            self.set_failure(&name, &failure)?;
        }
        for (file, count) in worker.view.scan(MEMBER_COUNTS, &())? {
            if self.member_count(&file)?.is_none() {
                self.set_member_count(&file, count)?;
            }
        }
        Ok(())
    }
}
