//! Indexing without matching, for benchmarks whose stores are too large to match.

use std::ops::ControlFlow;

use super::run::{Run, commit_mark};
use crate::db::segments::IndexState;
use crate::db::tables::INDEX;
use crate::db::{Db, Error, Result};

impl Db {
    /// Goes on from the index that there is.
    pub(crate) fn index_without_matching(&self) -> Result<()> {
        self.set_matched(self.read()?.totals()?.next_content)?;
        self.maintain()
    }

    /// Drops the index, and builds one in a single step up to each of `ends`.
    pub(crate) fn index_afresh(&self, ends: &[u32]) -> Result<()> {
        let (turn, mut draft) = self.take_turn()?;
        let state = IndexState::unindexed(0, draft.index_state()?.next_file_number());
        draft.view.put(INDEX, &(), &state)?;
        turn.commit(draft.view)?;
        let lock = self.shared.store.try_lock()?.ok_or(Error::Cancelled)?;
        let run = Run::new(self, &|_| ControlFlow::Continue(()))?;
        ends.iter().try_for_each(|&end| {
            self.set_matched(end)?;
            run.close_blocks(self.read()?, &lock)
        })
    }

    fn set_matched(&self, end: u32) -> Result<()> {
        let (turn, draft) = self.take_turn()?;
        commit_mark(turn, draft, end)
    }
}
