//! Indexing without matching, for benchmarks whose stores are too large to match.

use std::ops::ControlFlow;

use super::run::{Run, commit_mark};
use crate::db::segments::IndexState;
use crate::db::tables::INDEX;
use crate::db::{Db, Error, Result};

impl Db {
    pub(crate) fn skip_matching(&self) -> Result<()> {
        let (turn, draft) = self.take_turn()?;
        let end = draft.totals()?.next_content;
        commit_mark(turn, draft, end)
    }

    pub(crate) fn index_afresh(&self, ends: &[u32]) -> Result<()> {
        let (turn, mut draft) = self.take_turn()?;
        let state = IndexState::unindexed(0, draft.index_state()?.next_file_number());
        draft.view.put(INDEX, &(), &state)?;
        turn.commit(draft.view)?;
        let lock = self.shared.store.try_lock()?.ok_or(Error::Cancelled)?;
        let run = Run::new(self, &|_| ControlFlow::Continue(()))?;
        ends.iter().try_for_each(|&end| {
            let (turn, draft) = self.take_turn()?;
            commit_mark(turn, draft, end)?;
            run.close_blocks(self.read()?, &lock)
        })
    }
}
