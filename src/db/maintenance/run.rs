//! One run of maintenance, step by step.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU32, Ordering};

use rayon::prelude::*;

use super::MaintenanceProgress;
use super::blocks::{BLOCK_CONTENTS, Block};
use super::deputy::Patience;
use crate::db::candidates::{Compared, Finder};
use crate::db::content::ContentId;
use crate::db::graph::{Disturbance, horizon, widens_horizon};
use crate::db::segments::STEMS;
use crate::db::tables::{INDEX, NEAREST, REMATCH};
use crate::db::{Db, Error, Result, Snapshot};
use crate::index::{Effort, Stages};
use crate::store::{FolderLock, Turn};

pub(super) type Observe<'a> = &'a (dyn Fn(MaintenanceProgress) -> ControlFlow<()> + Sync);

/// Each content's matches with earlier ones.
type Found = Vec<(ContentId, Compared)>;

pub(super) struct Run<'a> {
    db: &'a Db,
    contents: Range<u32>,
    /// The mark, and the contents that are matched since.
    matched: AtomicU32,
    observe: Observe<'a>,
}

pub(super) enum Step {
    Match {
        contents: Vec<ContentId>,
        new_mark: u32,
    },
    /// With the points that closing the first has to index.
    CloseBlocks {
        points: u64,
    },
}

impl<'a> Run<'a> {
    /// For the contents that are committed by now.
    pub(super) fn new(db: &'a Db, observe: Observe<'a>) -> Result<Run<'a>> {
        let snapshot = db.read()?;
        let contents = snapshot.index_state()?.matched..snapshot.totals()?.next_content;
        Ok(Run { db, matched: contents.start.into(), contents, observe })
    }

    pub(super) fn waiting(&self) -> u32 {
        self.contents.end.saturating_sub(self.matched.load(Ordering::Relaxed))
    }

    pub(super) fn report(&self) -> Result<()> {
        let Range { start, end } = self.contents;
        let done = self.matched.load(Ordering::Relaxed).min(end).saturating_sub(start);
        match (self.observe)(MaintenanceProgress { done: done.into(), total: (end - start).into() }) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Cancelled),
        }
    }

    pub(super) fn next_step(&self, snapshot: &Snapshot) -> Result<Option<Step>> {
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
    pub(super) fn step(&self, lock: &FolderLock, patience: Patience) -> Result<()> {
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
        let (outdated, matches) = self.match_recordings(&snapshot, &contents, new_mark)?;
        let nearest =
            |id| if snapshot.entry(id)?.is_live { snapshot.nearest_earlier(id) } else { Ok(Vec::new()) };
        let found = self.for_each(contents, nearest)?;
        drop(snapshot);
        let (turn, mut draft) = self.db.take_turn()?;
        outdated.map(ContentId).try_for_each(|id| draft.disconnect(id, &mut Disturbance::default()))?;
        store_matches(&mut draft, matches)?;
        for (id, nearest) in &found {
            if nearest.is_empty() {
                draft.view.remove(NEAREST, id);
            } else {
                draft.view.put(NEAREST, id, nearest)?;
            }
        }
        commit_mark(turn, draft, new_mark)
    }

    /// The matches of these contents, and before them those of the earlier contents whose matches are outdated.
    fn match_recordings(
        &self,
        snapshot: &Snapshot,
        contents: &[ContentId],
        new_mark: u32,
    ) -> Result<(Range<u32>, Found)> {
        if !snapshot.keeps_matches() {
            return Ok((0..0, Vec::new()));
        }
        let old_mark = snapshot.index_state()?.matched;
        let outdated = 0..if widens_horizon(&(old_mark..new_mark)) { old_mark } else { 0 };
        let (mut recordings, mut backgrounds) = (Vec::new(), BTreeMap::new());
        for id in outdated.clone().map(ContentId).chain(contents.iter().copied()) {
            if snapshot.is_recording(id)? {
                recordings.push(id);
                if let Entry::Vacant(unknown) = backgrounds.entry(horizon(id, new_mark)) {
                    unknown.insert(snapshot.background(horizon(id, new_mark))?);
                }
            }
        }
        let align = |id| {
            self.report()?;
            Ok((id, snapshot.earlier_alignments(id, backgrounds[&horizon(id, new_mark)])?))
        };
        let ids = recordings.into_par_iter().with_max_len(1);
        Ok((outdated, self.db.shared.workers.run(|| ids.map(align).collect())?))
    }

    fn match_videos(&self, snapshot: Snapshot, contents: Vec<ContentId>, new_mark: u32) -> Result<()> {
        let finder = Finder::new(&snapshot, ContentId(new_mark), Stages::default())?;
        let found = self.for_each(contents, |id| earlier_matches(&snapshot, &finder, id))?;
        drop(snapshot);

        let (turn, mut draft) = self.db.take_turn()?;
        store_matches(&mut draft, found)?;
        commit_mark(turn, draft, new_mark)
    }

    pub(super) fn close_blocks(&self, snapshot: Snapshot, lock: &FolderLock) -> Result<()> {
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

fn store_matches(draft: &mut Snapshot, found: Found) -> Result<()> {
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
    draft.settle(disturbance)
}

pub(super) fn commit_mark(turn: Turn, mut draft: Snapshot, matched: u32) -> Result<()> {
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
