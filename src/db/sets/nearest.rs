//! The nearest sets to a query, found by comparing those first that could be nearest.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Shelf;
use super::best::Best;
use super::trees::{Forest, Trees};
use crate::db::content::ContentId;
use crate::db::records::POINTS;
use crate::db::{Cancellation, Error, Result, Snapshot};
use crate::index::{Frontier, Stages, cutoff};
use crate::measure::Prepared;
use crate::store::Scattered;

/// A round of comparisons is this part of those before it, so that few are made under a limit that is out of date.
/// That depends on neither time nor threads, and so no answer does.
const ROUND_PART: usize = 8;
const MAX_ROUND_LEN: usize = 1024;
/// A round that should take this long is shared among all threads. Waking them would slow a shorter one.
const SERIAL_TIME: Duration = Duration::from_micros(200);
/// Sets that no tree covers are put in order this many at a time, which bounds a search's memory to 2 MB.
const WINDOW_LEN: u32 = 1 << 16;
/// Sets of up to this size lie on a few pages. Reading ahead of one would fetch a hundred times as much, and push
/// the index out of a small cache.
const MAX_SHORT_BYTES: u64 = 16 << 10;

/// Which sets a search is for.
pub(in crate::db) struct Wanted<'a> {
    /// The contents before this.
    pub(in crate::db) end: ContentId,
    /// How many hits a content gives at least; 0 leaves it out.
    pub(in crate::db) hit_count: &'a (dyn Fn(ContentId) -> Result<usize> + Sync),
    /// Whether that leaves out many, so that it is worth asking before a comparison.
    pub(in crate::db) is_selective: bool,
    pub(in crate::db) top: usize,
    pub(in crate::db) within: f32,
    pub(in crate::db) cancellation: &'a Cancellation<'a>,
}

/// How far a search looks.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::db) enum Reach {
    /// It compares every set in full.
    Exhaustive,
    /// It skips what bounds rule out. At a recall of 1 that gives the same answer; below, the stored trees cut off
    /// their far boxes.
    Pruned { recall: f32 },
    /// It gives up on the trees after this many leaves, and this many comparisons with their wanted sets.
    Bounded { leaves: usize, comparisons: usize },
}

impl Shelf {
    /// The nearest contents in order, with all that tie for the last place.
    pub(in crate::db) fn nearest(
        &self,
        snapshot: &Snapshot,
        query: &Prepared,
        wanted: &Wanted,
        reach: Reach,
        stages: &Stages,
    ) -> Result<Vec<(ContentId, f32)>> {
        let trees = match reach {
            Reach::Exhaustive => None,
            Reach::Pruned { .. } => self.trees(snapshot, query)?,
            // Whether there is a chart depends on earlier searches, and no edge may.
            Reach::Bounded { .. } => self.stored_trees(snapshot, query)?,
        };
        let is_stored = trees.as_ref().is_some_and(|trees| matches!(trees.forest, Forest::Stored(_)));
        let shelf = if is_stored { self.of_latest(snapshot) } else { self.clone() };
        let hunt = Hunt { shelf, snapshot, query, wanted, reach, stages };
        let (mut best, loose) = (Best::new(wanted), trees.as_ref().map_or(0, |it| it.end)..wanted.end.0);
        if let Some(trees) = trees {
            hunt.through_trees(trees, &mut best)?;
        }
        let mut comparisons = 0;
        for start in loose.clone().step_by(WINDOW_LEN as usize) {
            comparisons +=
                hunt.through_loose(start..loose.end.min(start.saturating_add(WINDOW_LEN)), &mut best)?;
        }
        // Where the measure's own bound rules out most sets, a chart would add little.
        if matches!(reach, Reach::Pruned { .. }) && comparisons > loose.len() / 2 {
            self.fitted.survey.spend(comparisons);
        }
        Ok(best.finish())
    }
}

impl Snapshot {
    /// Turns reading ahead off for as long as the answer is held, unless the sets are long.
    pub(in crate::db) fn scattered_if_short(&self) -> Result<Option<Scattered<'_>>> {
        let are_short =
            self.view.len_bytes(POINTS) <= MAX_SHORT_BYTES * u64::from(self.totals()?.next_content);
        Ok(are_short.then(|| self.view.scattered(POINTS)).transpose()?)
    }
}

/// One search under way.
struct Hunt<'a> {
    shelf: Shelf,
    snapshot: &'a Snapshot,
    query: &'a Prepared,
    wanted: &'a Wanted<'a>,
    reach: Reach,
    stages: &'a Stages,
}

impl Hunt<'_> {
    fn through_trees(&self, Trees { probe, forest, .. }: Trees, best: &mut Best) -> Result<()> {
        let (leaves, mut comparisons_left) = match self.reach {
            Reach::Bounded { leaves, comparisons } => (leaves, comparisons),
            _ => (usize::MAX, usize::MAX),
        };
        let _scattered = self.snapshot.scattered_if_short()?;
        let mut frontier = Frontier::of_trees(probe, self.cutoffs(&forest)?, leaves);
        // A removed crowd is still in the trees, and must not use up the comparisons.
        let is_bounded = matches!(self.reach, Reach::Bounded { .. });
        let is_worth_comparing = |id| -> Result<bool> {
            Ok(id < self.wanted.end && (!is_bounded || (self.wanted.hit_count)(id)? > 0))
        };
        let next = |limit| {
            while comparisons_left > 0 {
                let (walking, before) = (self.stages.begin("walk trees", "places"), frontier.place_count());
                let next = frontier.next(limit, |tree, number| forest.block(tree, number))?;
                walking.end(frontier.place_count() - before, next.is_some().into());
                if next.map_or(Ok(true), |number| is_worth_comparing(ContentId(number)))? {
                    comparisons_left -= 1;
                    return Ok(next);
                }
            }
            Ok(None)
        };
        self.compare(next, best).map(drop)
    }

    fn cutoffs(&self, forest: &Forest) -> Result<Vec<f32>> {
        // They were measured for the nearest of all sets. A filter leaves farther ones, and a radius is a promise.
        let is_plain = !self.wanted.is_selective && self.wanted.within == f32::INFINITY;
        let recall = match self.reach {
            Reach::Pruned { recall } if is_plain => recall,
            _ => return Ok(vec![1.0; forest.tree_count()]),
        };
        // The dead are in the trees too.
        let totals = self.snapshot.totals()?;
        let top = (self.wanted.top as f64 * f64::from(totals.next_content) / totals.contents as f64) as usize;
        (0..forest.tree_count())
            .map(|tree| cutoff(top, recall, |number| forest.block(tree, number)))
            .collect()
    }

    /// Takes sets that no tree covers in the order of the measure's own bound. Tells how many it compared.
    fn through_loose(&self, mut numbers: Range<u32>, best: &mut Best) -> Result<usize> {
        let (comparer, query) = (self.shelf.comparer(), self.query);
        if self.reach == Reach::Exhaustive || comparer.lower_bound(query, query) == f64::NEG_INFINITY {
            return self.compare(|_| Ok(numbers.next()), best);
        }
        let bound = |number| match self.shelf.get(self.snapshot, ContentId(number)) {
            Ok(set) => Ok((number, comparer.lower_bound(query, &set))),
            // That is an error only if the set turns out to be wanted.
            Err(Error::Measure(_)) => Ok((number, f64::NEG_INFINITY)),
            Err(error) => Err(error),
        };
        let bounding = self.stages.begin("bound", "sets");
        let bounds = numbers.into_par_iter().with_min_len(4096).map(bound).collect::<Result<Vec<_>>>()?;
        let (examined, mut frontier) = (bounds.len(), Frontier::of_items(&bounds));
        bounding.end(examined, 0);
        let comparisons = self.compare(|limit| frontier.next(limit, |_, _| Ok(&[][..])), best)?;
        self.stages.begin("bound", "sets").end(0, comparisons);
        Ok(comparisons)
    }

    /// Offers `best` the sets that `next` gives for its limit, until that has none. Tells how many they were.
    fn compare(&self, mut next: impl FnMut(f64) -> Result<Option<u32>>, best: &mut Best) -> Result<usize> {
        let is_bounded = matches!(self.reach, Reach::Bounded { .. });
        let (mut round, mut found, mut count, started) = (Vec::new(), Vec::new(), 0, Instant::now());
        loop {
            let (limit, round_len) = (best.limit(), (count / ROUND_PART).clamp(1, MAX_ROUND_LEN));
            while round.len() < round_len
                && let Some(number) = next(limit)?
            {
                round.push(ContentId(number));
            }
            if round.is_empty() {
                return Ok(count);
            }
            let (comparing, examined, mut kept) = (self.stages.begin("compare", "sets"), round.len(), 0);
            // Insertions run side by side already.
            if !is_bounded
                && examined > 1
                && started.elapsed() > SERIAL_TIME.mul_f64(count as f64 / examined as f64)
            {
                round.par_iter().map(|&id| self.measure(id, limit)).collect_into_vec(&mut found);
            } else {
                found.extend(round.iter().map(|&id| self.measure(id, limit)));
            }
            for (id, found) in round.drain(..).zip(found.drain(..)) {
                if let Some(distance) = found? {
                    kept += 1;
                    best.offer(id, distance)?;
                }
            }
            comparing.end(examined, kept);
            count += examined;
        }
    }

    /// `None` if the set is beyond the limit, or known not to be wanted.
    fn measure(&self, id: ContentId, limit: f64) -> Result<Option<f32>> {
        let Hunt { shelf, query, wanted, .. } = self;
        wanted.cancellation.check()?;
        if wanted.is_selective && (wanted.hit_count)(id)? == 0 {
            return Ok(None);
        }
        let set = match shelf.get(self.snapshot, id) {
            Err(Error::Measure(_)) if (wanted.hit_count)(id)? == 0 => return Ok(None),
            set => set?,
        };
        let distance = match self.reach {
            Reach::Exhaustive => shelf.comparer().distance(query, &set),
            _ => shelf.comparer().distance_within(query, &set, limit),
        };
        Ok((distance <= limit).then_some(distance as f32))
    }
}
