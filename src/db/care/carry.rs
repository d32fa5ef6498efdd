//! The one list of the derived tables that a new generation takes over.
//!
//! Any other starts empty, and maintenance fills it. Matches are worth carrying: they took a search each.

use super::progress::{CareStage, Observer};
use super::rebuild::{BATCH_CONTENTS, Renumbering};
use crate::copy::Witness;
use crate::db::content::ContentId;
use crate::db::segments::IndexState;
use crate::db::tables::{
    COMMON, COORDINATES, FAILURES, INDEX, MATCHES, MEMBER_COUNTS, NEAREST, REDUNDANCY, REMATCH, WITNESSES,
};
use crate::db::{Batch, Db, Result, Snapshot};
use crate::store::View;

impl Db {
    /// Fills a new generation's derived tables from the old catalog, if there is one.
    pub(super) fn carry_derived(
        &self,
        old: Option<&View>,
        ids: &Renumbering,
        observer: Observer,
    ) -> Result<()> {
        let mut matched = 0;
        if let Some(old) = old {
            self.carry_notes(old)?;
            if self.read()?.keeps_matches() {
                self.carry_graph(old, ids, observer)?;
            }
            if self.shared.holds_video {
                matched = new_mark(old, ids)?;
            }
        }
        self.set_mark(matched)
    }

    /// For point sets, which takes an old generation that is sound enough to be searched.
    pub(super) fn carry_edges(&self, old: &Snapshot, ids: &Renumbering) -> Result<()> {
        if self.shared.holds_video {
            return Ok(());
        }
        let edges = self.shared.workers.run(|| old.set_edges())?;
        let new = |id: &ContentId| {
            ids.get(id).copied().ok_or_else(|| old.view.inconsistent("its hashes are wrong"))
        };
        let by_set: Vec<_> = edges.chunk_by(|([a, _], _), ([b, _], _)| a == b).collect();
        for some in by_set.chunks(BATCH_CONTENTS) {
            let (turn, mut draft) = self.take_turn()?;
            for edges in some {
                let nearest = edges.iter().map(|([_, earlier], length)| Ok((new(earlier)?, *length)));
                draft.view.put(NEAREST, &new(&edges[0].0[0])?, &nearest.collect::<Result<_>>()?)?;
            }
            turn.commit(draft.view)?;
        }
        self.set_mark(new_mark(&old.view, ids)?)
    }

    fn set_mark(&self, matched: u32) -> Result<()> {
        let (turn, mut draft) = self.take_turn()?;
        let state = IndexState::unindexed(matched, draft.view.generation());
        draft.view.put(INDEX, &(), &state)?;
        Ok(turn.commit(draft.view)?)
    }

    /// What ingest and the check for redundant files remember.
    fn carry_notes(&self, old: &View) -> Result<()> {
        let (turn, mut draft) = self.take_turn()?;
        for (name, failure) in old.scan(FAILURES, &())? {
            draft.view.put(FAILURES, &name, &failure)?;
        }
        if let Some(coordinates) = old.get(COORDINATES, &())? {
            draft.view.put(COORDINATES, &(), &coordinates)?;
        }
        for (file, count) in old.scan(MEMBER_COUNTS, &())? {
            // The name of a file whose sets are all removed must not live on.
            if draft.has_members(&file) {
                draft.view.put(MEMBER_COUNTS, &file, &count)?;
            }
        }
        #[cfg(feature = "archives")]
        draft.carry_crawls(old)?;
        for ((copy, kept), found) in old.scan(REDUNDANCY, &())? {
            if draft.has_content(copy)? && draft.has_content(kept)? {
                draft.view.put(REDUNDANCY, &(copy, kept), &found)?;
            }
        }
        Ok(turn.commit(draft.view)?)
    }

    /// Content that a repair has lost leaves the graph as removed content does.
    fn carry_graph(&self, old: &View, ids: &Renumbering, observer: Observer) -> Result<()> {
        let (pairs, mut bereft) = (Vec::from_iter(ids), Vec::new());
        let meter = observer.meter(CareStage::Indexing, pairs.len() as u64);
        for some in pairs.chunks(BATCH_CONTENTS) {
            let mut batch = self.write()?;
            for &(&old_id, &id) in some {
                if !batch.carry_matches(old, ids, [old_id, id])? {
                    bereft.push(id);
                }
                meter.advance(1)?;
            }
            batch.commit_deferred()?;
        }

        let mut batch = self.write()?;
        for id in bereft {
            batch.draft.view.put(REMATCH, &id, &())?;
            batch.disturbance.bereft.insert(id);
        }
        batch.commit_deferred()
    }
}

impl Batch<'_> {
    /// False if the video had a match with one that is lost.
    fn carry_matches(&mut self, old: &View, ids: &Renumbering, [old_id, id]: [ContentId; 2]) -> Result<bool> {
        let (view, mut is_whole) = (&mut self.draft.view, true);
        for ((_, other), comparison) in old.scan(MATCHES, &old_id)? {
            match ids.get(&other) {
                Some(&other) => view.put(MATCHES, &(id, other), &comparison)?,
                None => is_whole = false,
            }
        }
        if let Some(common) = old.get(COMMON, &old_id)? {
            view.put(COMMON, &id, &common)?;
        }
        if let Some(witnesses) = old.get(WITNESSES, &old_id)? {
            let renumbered = |it: Witness<ContentId>| Some(Witness { node: *ids.get(&it.node)?, ..it });
            view.put(WITNESSES, &id, &witnesses.into_iter().filter_map(renumbered).collect())?;
        }
        if old.get(REMATCH, &old_id)?.is_some() {
            view.put(REMATCH, &id, &())?;
        }
        for (earlier, comparison) in self.earlier_matches_of(id)? {
            self.draft.relink([id, earlier], Some(&comparison), &mut self.disturbance)?;
        }
        Ok(is_whole)
    }
}

fn new_mark(old: &View, ids: &Renumbering) -> Result<u32> {
    Ok(ids.range(..ContentId(old.get(INDEX, &())?.unwrap_or_default().matched)).count() as u32)
}
