//! The job that follows insertions: match, cluster, index.
//!
//! Contents fall into blocks by their order and sizes alone. Each is matched against the index of the
//! blocks before its own, and by an exact scan against the earlier contents of its own. So neither batch
//! boundaries, nor threads, nor interruptions change a result. Videos that a removal left short of matches
//! are matched again last.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::Duration;

use rayon::prelude::*;

use super::candidates::Compared;
use super::content::ContentId;
use super::deputy::Patience;
use super::finder::Finder;
use super::graph::Disturbance;
use super::segments::{IndexState, STEMS};
use super::tables::{INDEX, NEAREST, REMATCH};
use super::{Db, Error, Result, Snapshot};
use crate::index::{Effort, Stages};
use crate::store::{FolderLock, Turn};

/// A block closes at this many contents or points. Scanning one then costs about as much as searching the
/// index does, and an interruption loses a few seconds of work.
const BLOCK_CONTENTS: u32 = 256;
const BLOCK_POINTS: u64 = 8192;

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
    /// with [`Error::Cancelled`].
    pub fn maintain_with(
        &self,
        observe: impl Fn(MaintenanceProgress) -> ControlFlow<()> + Sync,
    ) -> Result<()> {
        self.maintain_within(Patience::ENDLESS, &observe).map(drop)
    }

    /// Like [`Db::maintain`], but leaves to the deputy what it has no patience for.
    pub(super) fn maintain_or_hand_over(&self, patience: Patience) -> Result<()> {
        let is_done = self.maintain_within(patience, &|_| ControlFlow::Continue(()))?;
        if is_done { Ok(()) } else { self.deputy.ask(self) }
    }

    /// False if it ran out of patience.
    fn maintain_within(&self, patience: Patience, observe: Observe) -> Result<bool> {
        let run = {
            let snapshot = self.read()?;
            let contents = snapshot.index_state()?.matched..snapshot.totals()?.next_content;
            Run { db: self, matched: contents.start.into(), contents, observe }
        };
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

#[cfg(feature = "internals")]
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
        let run =
            Run { db: self, contents: 0..0, matched: 0.into(), observe: &|_| ControlFlow::Continue(()) };
        ends.iter().try_for_each(|&end| {
            let (turn, draft) = self.take_turn()?;
            commit_mark(turn, draft, end)?;
            run.close_blocks(self.read()?, &lock)
        })
    }
}

/// The contents that follow the closed blocks.
pub(super) struct Block {
    pub(super) end: u32,
    pub(super) points: u64,
    is_full: bool,
}

impl Snapshot {
    /// The open block, as far as the contents before `limit` fill it.
    pub(super) fn open_block(&self, limit: u32) -> Result<Block> {
        self.block_from(self.index_state()?.block_start, limit)
    }

    /// The full blocks that are matched. There are many after a compaction, and they are best indexed at once.
    fn closable_blocks(&self) -> Result<Vec<Block>> {
        let IndexState { matched, mut block_start, .. } = self.index_state()?;
        let mut blocks = Vec::new();
        while let block @ Block { is_full: true, .. } = self.block_from(block_start, matched)? {
            block_start = block.end;
            blocks.push(block);
        }
        Ok(blocks)
    }

    fn block_from(&self, start: u32, limit: u32) -> Result<Block> {
        let mut block = Block { end: start, points: 0, is_full: false };
        while block.end < limit && !block.is_full {
            block.points += self.record(ContentId(block.end))?.point_count as u64;
            block.end += 1;
            block.is_full = block.end - start >= BLOCK_CONTENTS || block.points >= BLOCK_POINTS;
        }
        Ok(block)
    }
}

type Observe<'a> = &'a (dyn Fn(MaintenanceProgress) -> ControlFlow<()> + Sync);

struct Run<'a> {
    db: &'a Db,
    contents: Range<u32>,
    /// The mark, and the contents that are matched since.
    matched: AtomicU32,
    observe: Observe<'a>,
}

enum Step {
    Match {
        contents: Vec<ContentId>,
        new_mark: u32,
    },
    /// With the points that closing the first has to index.
    CloseBlocks {
        points: u64,
    },
}

impl Run<'_> {
    fn waiting(&self) -> u32 {
        self.contents.end.saturating_sub(self.matched.load(Ordering::Relaxed))
    }

    fn report(&self) -> Result<()> {
        let Range { start, end } = self.contents;
        let done = self.matched.load(Ordering::Relaxed).min(end).saturating_sub(start);
        match (self.observe)(MaintenanceProgress { done: done.into(), total: (end - start).into() }) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Cancelled),
        }
    }

    fn next_step(&self, snapshot: &Snapshot) -> Result<Option<Step>> {
        let matched = snapshot.index_state()?.matched;
        self.matched.store(matched, Ordering::Relaxed);
        // A compaction since the run began may have numbered the contents afresh, and lower.
        let limit = self.contents.end.min(snapshot.totals()?.next_content);
        let block @ Block { end, is_full, .. } = snapshot.open_block(limit)?;
        Ok(if matched < end {
            Some(Step::Match { contents: (matched..end).map(ContentId).collect(), new_mark: end })
        } else if is_full {
            Some(Step::CloseBlocks { points: snapshot.points_to_index(&block)? })
        } else {
            let waiting = snapshot.view.scan(REMATCH, &())?.into_iter().take(BLOCK_CONTENTS as usize);
            let contents: Vec<_> = waiting.map(|(id, ())| id).collect();
            (!contents.is_empty()).then_some(Step::Match { contents, new_mark: matched })
        })
    }

    /// The slow part of each step reads a snapshot. Only storing its result takes the turn to write.
    fn step(&self, lock: &FolderLock, patience: Patience) -> Result<()> {
        let snapshot = self.db.read()?;
        match self.next_step(&snapshot)? {
            Some(Step::Match { contents, new_mark }) if snapshot.holds_video() => {
                self.match_videos(snapshot, contents, new_mark)
            }
            Some(Step::Match { contents, new_mark }) => self.link_sets(snapshot, contents, new_mark),
            Some(Step::CloseBlocks { points }) if points <= patience.points => {
                self.close_blocks(snapshot, lock)
            }
            // Another maintainer has moved on since the caller looked.
            Some(Step::CloseBlocks { .. }) | None => Ok(()),
        }
    }

    /// Does the work for each of the contents on all threads, and reports progress.
    fn for_each<T: Send>(
        &self,
        contents: Vec<ContentId>,
        work: impl Fn(ContentId) -> Result<T> + Sync,
    ) -> Result<Vec<(ContentId, T)>> {
        let do_one = |id| {
            let outcome = work(id)?;
            self.matched.fetch_add(1, Ordering::Relaxed);
            self.report().map(|()| (id, outcome))
        };
        // One task each: an item's cost varies a thousandfold with its length.
        let ids = contents.into_par_iter().with_max_len(1);
        self.db.shared.workers.run(|| ids.map(do_one).collect())
    }

    fn link_sets(&self, snapshot: Snapshot, contents: Vec<ContentId>, new_mark: u32) -> Result<()> {
        let reseeded = snapshot.seed_contents()?.map(|all| (all.start..new_mark).map(ContentId).collect());
        let contents = reseeded.unwrap_or(contents);
        let nearest =
            |id| if snapshot.entry(id)?.is_live { snapshot.nearest_earlier(id) } else { Ok(Vec::new()) };
        let found = self.for_each(contents, nearest)?;
        drop(snapshot);
        let (turn, mut draft) = self.db.take_turn()?;
        for (id, nearest) in &found {
            if nearest.is_empty() {
                draft.view.remove(NEAREST, id);
            } else {
                draft.view.put(NEAREST, id, nearest)?;
            }
        }
        commit_mark(turn, draft, new_mark)
    }

    fn match_videos(&self, snapshot: Snapshot, contents: Vec<ContentId>, new_mark: u32) -> Result<()> {
        let finder = Finder::new(&snapshot, ContentId(new_mark), Stages::default())?;
        let found = self.for_each(contents, |id| earlier_matches(&snapshot, &finder, id))?;
        drop(snapshot);

        let (turn, mut draft) = self.db.take_turn()?;
        let mut disturbance = Disturbance::default();
        for (id, matches) in found {
            // Content may have been removed since the snapshot.
            if !draft.entry(id)?.is_live {
                continue;
            }
            draft.view.remove(REMATCH, &id);
            let mut live = Vec::new();
            for (earlier, comparison) in matches {
                if draft.entry(earlier)?.is_live {
                    live.push((draft.node(earlier)?, comparison));
                } else {
                    draft.view.put(REMATCH, &id, &())?;
                }
            }
            draft.connect(id, live, &mut disturbance)?;
        }
        draft.settle(disturbance)?;
        commit_mark(turn, draft, new_mark)
    }

    fn close_blocks(&self, snapshot: Snapshot, lock: &FolderLock) -> Result<()> {
        let blocks = snapshot.closable_blocks()?;
        let (state, added) =
            self.db.shared.workers.run(|| snapshot.close_blocks(lock, &blocks, &|| self.report()))?;
        drop(snapshot);

        let (turn, mut draft) = self.db.take_turn()?;
        draft.view.put(INDEX, &(), &state)?;
        let in_use = state.file_names();
        turn.commit_files(draft.view, added, |name| in_use.iter().any(|used| used == name))?;
        Ok(self.db.shared.store.sweep(lock, &STEMS).map(drop)?)
    }
}

fn commit_mark(turn: Turn, mut draft: Snapshot, matched: u32) -> Result<()> {
    let mut state = draft.index_state()?;
    state.matched = matched;
    draft.view.put(INDEX, &(), &state)?;
    Ok(turn.commit(draft.view)?)
}

fn earlier_matches(snapshot: &Snapshot, finder: &Finder, id: ContentId) -> Result<Compared> {
    let is_live = |id| Ok(snapshot.entry(id)?.is_live);
    if !is_live(id)? {
        return Ok(Compared::new());
    }
    let stored = snapshot.earlier_matches_of(id)?;
    let mut compared = stored.into_iter().collect();
    finder.compare(&snapshot.footage(id)?, id, Effort::INSERTION, is_live, &mut compared)?;
    compared.retain(|_, comparison| comparison.is_match());
    Ok(compared)
}
