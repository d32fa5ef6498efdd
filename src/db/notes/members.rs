//! How many sets each file of many had when it was last read.

use crate::db::tables::MEMBER_COUNTS;
use crate::db::{Batch, Name, Result, Snapshot};

impl Snapshot {
    pub(crate) fn member_count(&self, file: &Name) -> Result<Option<usize>> {
        Ok(self.view.get(MEMBER_COUNTS, file)?)
    }
}

impl Batch<'_> {
    pub(crate) fn set_member_count(&mut self, file: &Name, count: usize) -> Result<()> {
        Ok(self.draft.view.put(MEMBER_COUNTS, file, &count)?)
    }
}
