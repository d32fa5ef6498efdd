//! Inputs that could not be stored, and would fail again as long as they do not change.

use serde::{Deserialize, Serialize};

use super::tables::FAILURES;
use super::{Batch, Name, Result, Snapshot, Stamp};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub(crate) stamp: Stamp,
    pub(crate) reason: String,
    /// Whether it is simply not a video, rather than a broken one.
    pub(crate) is_skipped: bool,
}

impl Snapshot {
    pub(crate) fn failure(&self, name: &Name) -> Result<Option<Failure>> {
        Ok(self.view.get(FAILURES, name)?)
    }
}

impl Batch<'_> {
    /// Remembers a failure until an item of that name is stored. An item that has the name now stays.
    pub(crate) fn set_failure(&mut self, name: &Name, failure: &Failure) -> Result<()> {
        Ok(self.draft.view.put(FAILURES, name, failure)?)
    }
}
