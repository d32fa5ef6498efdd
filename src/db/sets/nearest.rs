//! The nearest sets to a query, found by comparing those first that could be nearest.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Shelf;
use crate::db::content::ContentId;
use crate::db::{Error, Result, Snapshot};
use crate::index::Frontier;
use crate::measure::Prepared;

/// A search that has taken this long goes on with all threads. Waking them would slow a shorter one.
const SERIAL_TIME: Duration = Duration::from_micros(500);
/// The comparisons that each thread gets before the limit is tightened again.
const ROUND_PER_THREAD: usize = 32;

/// Which sets a search is for.
pub(in crate::db) struct Wanted<'a> {
    /// The contents before this.
    pub(in crate::db) end: ContentId,
    /// How many hits a content gives; 0 leaves it out.
    pub(in crate::db) hit_count: &'a (dyn Fn(ContentId) -> Result<usize> + Sync),
    /// Whether that leaves out many, so that it is worth asking before a comparison.
    pub(in crate::db) is_selective: bool,
    pub(in crate::db) top: usize,
    pub(in crate::db) within: f32,
}

/// How far a search looks.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::db) enum Reach {
    /// It compares every set in full.
    Exhaustive,
    /// It gives the same answer, and skips what bounds rule out.
    Exact,
    /// It gives up on the trees after this many leaves, and this many comparisons with their sets.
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
    ) -> Result<Vec<(ContentId, f32)>> {
        let (mut best, started) = (Best::new(wanted), Instant::now());
        let trees = if reach == Reach::Exhaustive { None } else { self.trees(snapshot, query)? };
        let loose = trees.as_ref().map_or(0, |trees| trees.end)..wanted.end.0;
        let mut frontier = self.frontier(snapshot, query, loose.clone(), reach)?;
        let (leaves, mut comparisons_left) = match reach {
            Reach::Bounded { leaves, comparisons } => (leaves, comparisons),
            _ => (usize::MAX, usize::MAX),
        };
        let mut blocks = None;
        if let Some(trees) = trees {
            frontier = frontier.with_trees(trees.probe, trees.blocks.tree_count(), leaves);
            blocks = Some(trees.blocks);
        }
        let block = |tree, number| blocks.as_ref().map_or(Ok(&[][..]), |blocks| blocks.get(tree, number));

        let (mut round, mut found, mut loose_count) = (Vec::new(), Vec::new(), 0);
        let threads = if matches!(reach, Reach::Bounded { .. }) { 1 } else { rayon::current_num_threads() };
        let mut round_len = 1;
        for rounds in 1usize.. {
            let limit = best.limit();
            while round.len() < round_len
                && comparisons_left > 0
                && let Some(number) = frontier.next(limit, block)?
            {
                if number < wanted.end.0 {
                    round.push(ContentId(number));
                    loose_count += usize::from(loose.contains(&number));
                    comparisons_left -= usize::from(!loose.contains(&number));
                }
            }
            let measure = |id| self.measure(snapshot, query, id, wanted, limit, reach);
            match round[..] {
                [] => break,
                [id] => found.push(measure(id)),
                _ => round.par_iter().map(|&id| measure(id)).collect_into_vec(&mut found),
            }
            for (id, found) in round.drain(..).zip(found.drain(..)) {
                found?.into_iter().try_for_each(|distance| best.offer(id, distance))?;
            }
            if threads > 1 && rounds.is_power_of_two() && started.elapsed() > SERIAL_TIME {
                round_len = threads * ROUND_PER_THREAD;
            }
        }
        // Where the measure's own bound rules out most sets, a chart would add little.
        if reach == Reach::Exact && loose_count > loose.len() / 2 {
            self.fitted.survey.spend(loose_count);
        }
        Ok(best.finish())
    }

    /// The sets that no tree covers, by the measure's own bound.
    fn frontier(
        &self,
        snapshot: &Snapshot,
        query: &Prepared,
        numbers: std::ops::Range<u32>,
        reach: Reach,
    ) -> Result<Frontier> {
        if reach == Reach::Exhaustive || self.comparer().lower_bound(query, query) == f64::NEG_INFINITY {
            return Ok(Frontier::new(numbers.map(|number| (number, f64::NEG_INFINITY))));
        }
        let bound = |number| match self.get(snapshot, ContentId(number)) {
            Ok(set) => Ok((number, self.comparer().lower_bound(query, &set))),
            // That is an error only if the set turns out to be wanted.
            Err(Error::Measure(_)) => Ok((number, f64::NEG_INFINITY)),
            Err(error) => Err(error),
        };
        let bounds = numbers.into_par_iter().with_min_len(4096).map(bound).collect::<Result<Vec<_>>>()?;
        Ok(Frontier::new(bounds.into_iter()))
    }

    /// `None` if the set is beyond the limit, or known not to be wanted.
    fn measure(
        &self,
        snapshot: &Snapshot,
        query: &Prepared,
        id: ContentId,
        wanted: &Wanted,
        limit: f64,
        reach: Reach,
    ) -> Result<Option<f32>> {
        if wanted.is_selective && (wanted.hit_count)(id)? == 0 {
            return Ok(None);
        }
        let set = match self.get(snapshot, id) {
            Err(Error::Measure(_)) if (wanted.hit_count)(id)? == 0 => return Ok(None),
            set => set?,
        };
        let distance = match reach {
            Reach::Exhaustive => self.comparer().distance(query, &set),
            _ => self.comparer().distance_within(query, &set, limit),
        };
        Ok((distance <= limit).then_some(distance as f32))
    }
}

/// The nearest so far.
struct Best<'a> {
    wanted: &'a Wanted<'a>,
    /// Each with its distance and number of hits. In order up to the last cut.
    found: Vec<(f32, ContentId, usize)>,
    uncut: usize,
    farthest: f32,
}

impl<'a> Best<'a> {
    fn new(wanted: &'a Wanted<'a>) -> Best<'a> {
        Best { wanted, found: Vec::new(), uncut: 0, farthest: wanted.within }
    }

    /// Distances are rounded to `f32`, and one that rounds to a tie must not be lost.
    fn limit(&self) -> f64 {
        self.farthest.next_up().into()
    }

    fn offer(&mut self, id: ContentId, distance: f32) -> Result<()> {
        if distance <= self.farthest
            && let hit_count @ 1.. = (self.wanted.hit_count)(id)?
        {
            self.found.push((distance, id, hit_count));
            self.uncut += 1;
            // Cutting after each sixteenth keeps the limit tight, and a long list cheap.
            if self.uncut > self.found.len() / 16 {
                self.cut();
            }
        }
        Ok(())
    }

    fn cut(&mut self) {
        self.found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut hits = 0;
        let last = self.found.iter().find(|(.., hit_count)| {
            hits += hit_count;
            hits >= self.wanted.top
        });
        self.farthest = last.map_or(self.farthest, |last| last.0);
        self.found.truncate(self.found.partition_point(|it| it.0 <= self.farthest));
        self.uncut = 0;
    }

    fn finish(mut self) -> Vec<(ContentId, f32)> {
        self.cut();
        self.found.into_iter().map(|(distance, id, _)| (id, distance)).collect()
    }
}
