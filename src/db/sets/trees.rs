//! The trees that spare a search most of its comparisons: the stored ones, or one that is made in memory.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use rayon::prelude::*;

use super::{Sample, Shelf};
use crate::db::content::ContentId;
use crate::db::{Error, Result, Snapshot};
use crate::index::{CANDIDATES, Column, Frame, PLACE_LEN, Probe, build_tree};
use crate::measure::{Comparer, Measure, Prepared};
use crate::store::{Blocks, held};

/// A chart takes about this much for each content, and covers no more than so many. It has a tree for each piece,
/// since making one takes twice as much again.
const CHART_BYTES_PER_CONTENT: usize = 72;
const MAX_CHART_CONTENTS: u32 = 1 << 20;
const PIECE_CONTENTS: u32 = 1 << 18;

/// The trees over the first contents, and the query's place among them.
pub(super) struct Trees<'a> {
    pub(super) probe: Probe,
    /// They cover the contents before this.
    pub(super) end: u32,
    pub(super) forest: Forest<'a>,
}

pub(super) enum Forest<'a> {
    Stored(Vec<Blocks<'a>>),
    Charted(Arc<Chart>),
}

impl Forest<'_> {
    pub(super) fn tree_count(&self) -> usize {
        match self {
            Forest::Stored(trees) => trees.len(),
            Forest::Charted(chart) => chart.trees.len(),
        }
    }

    pub(super) fn block(&self, tree: usize, number: u32) -> Result<&[u8]> {
        match self {
            Forest::Stored(trees) => Ok(trees[tree].get(number as usize)?),
            Forest::Charted(chart) => Ok(&chart.trees[tree][number as usize]),
        }
    }
}

/// Trees in memory, for a metric that the store has no index of.
pub(super) struct Chart {
    pivots: Vec<Prepared>,
    frame: Frame,
    /// The blocks of each.
    trees: Vec<Vec<Vec<u8>>>,
    end: u32,
}

/// A chart is made once searches have spent what it costs, so that they never take much over twice as long
/// as they would have with the best choice.
#[derive(Default)]
pub(super) struct Survey {
    spent_comparisons: AtomicUsize,
    chart: Mutex<Option<Arc<Chart>>>,
}

impl Survey {
    /// Counts comparisons with sets that no chart covers.
    pub(super) fn spend(&self, comparisons: usize) {
        self.spent_comparisons.fetch_add(comparisons, Relaxed);
    }

    pub(super) fn chart_bytes(&self) -> usize {
        self.chart().as_ref().map_or(0, |chart| chart.end as usize * CHART_BYTES_PER_CONTENT)
    }

    fn chart(&self) -> MutexGuard<'_, Option<Arc<Chart>>> {
        held(&self.chart)
    }

    /// True for one caller only, so that the others go on searching meanwhile.
    fn claim(&self, content_count: u32) -> bool {
        let cost = PLACE_LEN * content_count as usize + CANDIDATES * CANDIDATES / 2;
        let is_whole = self.chart().as_ref().is_some_and(|chart| chart.end >= content_count);
        !is_whole
            && self
                .spent_comparisons
                .fetch_update(Relaxed, Relaxed, |spent| (spent >= cost).then_some(0))
                .is_ok()
    }
}

impl Shelf {
    /// `None` unless the store's index is of this shelf's method.
    pub(super) fn stored_trees<'a>(
        &self,
        snapshot: &'a Snapshot,
        query: &Prepared,
    ) -> Result<Option<Trees<'a>>> {
        if let Some(sketch) = query.sketch().filter(|_| self.fitted.method == Measure::Sliced.into()) {
            let state = snapshot.index_state()?;
            if let Some(basis) = snapshot.model(&state)?.as_ref().and_then(|model| model.basis.as_ref()) {
                let blocks_of = |segment| Ok(snapshot.file_of(segment, Column::Places)?.blocks()?);
                let forest = Forest::Stored(state.segments.iter().map(blocks_of).collect::<Result<_>>()?);
                return Ok(Some(Trees { probe: basis.probe(sketch), end: state.indexed(), forest }));
            }
        }
        Ok(None)
    }

    /// The stored ones, or else a chart if that has come to pay.
    pub(super) fn trees<'a>(&self, snapshot: &'a Snapshot, query: &Prepared) -> Result<Option<Trees<'a>>> {
        if let stored @ Some(_) = self.stored_trees(snapshot, query)? {
            return Ok(stored);
        }
        let (survey, end) = (&self.fitted.survey, self.end.min(MAX_CHART_CONTENTS));
        if self.comparer().is_metric() && survey.claim(end) {
            let made = self.chart(snapshot, end)?;
            *survey.chart() = made.map(Arc::new);
        }
        let chart = survey.chart().clone();
        Ok(chart.map(|chart| {
            let probe = chart.frame.probe(&distances(self.comparer(), query, &chart.pivots));
            Trees { probe, end: chart.end, forest: Forest::Charted(chart) }
        }))
    }

    /// `None` if there are no sets, or the measure refuses one.
    fn chart(&self, snapshot: &Snapshot, end: u32) -> Result<Option<Chart>> {
        match self.try_chart(snapshot, end) {
            Err(Error::Measure(_)) => Ok(None),
            chart => chart,
        }
    }

    fn try_chart(&self, snapshot: &Snapshot, end: u32) -> Result<Option<Chart>> {
        let comparer = self.comparer();
        let ids: Vec<_> = Sample::of(&[snapshot])?.ids().take(CANDIDATES).collect();
        if ids.is_empty() {
            return Ok(None);
        }
        let candidates = ids.iter().map(|&id| self.get(snapshot, id)).collect::<Result<Vec<_>>>()?;
        let distance = |a: usize, b: usize| comparer.distance(&candidates[a], &candidates[b]);
        let (chosen, frame) = Frame::choose(ids.len(), comparer.is_euclidean(), distance);
        let prepare = |&pivot: &usize| Ok(comparer.prepare_rows(snapshot.points_of(ids[pivot].0)?)?);
        let pivots = chosen.iter().map(prepare).collect::<Result<Vec<_>>>()?;
        // Dead contents too, since an older snapshot shares the chart.
        let place = |number| {
            let set = self.get(snapshot, ContentId(number))?;
            Ok((number, frame.place(&distances(comparer, &set, &pivots))))
        };
        let pieces =
            (0..end).step_by(PIECE_CONTENTS as usize).map(|start| start..end.min(start + PIECE_CONTENTS));
        let tree = |piece: Range<u32>| {
            Ok(build_tree(&mut piece.into_par_iter().map(place).collect::<Result<Vec<_>>>()?))
        };
        let trees = pieces.map(tree).collect::<Result<_>>()?;
        Ok(Some(Chart { pivots, frame, trees, end }))
    }
}

fn distances(comparer: &Comparer, set: &Prepared, pivots: &[Prepared]) -> Vec<f64> {
    pivots.iter().map(|pivot| comparer.distance(set, pivot)).collect()
}
