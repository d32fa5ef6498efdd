//! The trees that spare a search most of its comparisons: the stored ones, or one that is made in memory.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::Shelf;
use crate::db::content::ContentId;
use crate::db::{Error, Result, Snapshot};
use crate::index::{CANDIDATES, Column, Frame, PLACE_LEN, Probe, build_tree};
use crate::measure::{Comparer, Measure, Prepared};
use crate::store::BlockFile;

/// The trees over the first contents, and the query's place among them.
pub(super) struct Trees<'a> {
    pub(super) probe: Probe,
    /// They cover the contents before this.
    pub(super) end: u32,
    pub(super) blocks: Blocks<'a>,
}

pub(super) enum Blocks<'a> {
    Stored(Vec<&'a BlockFile>),
    Charted(Arc<Chart>),
}

impl Blocks<'_> {
    pub(super) fn tree_count(&self) -> usize {
        if let Blocks::Stored(files) = self { files.len() } else { 1 }
    }

    pub(super) fn get(&self, tree: usize, number: u32) -> Result<&[u8]> {
        match self {
            Blocks::Stored(files) => Ok(files[tree].block(number as usize)?),
            Blocks::Charted(chart) => Ok(&chart.blocks[number as usize]),
        }
    }
}

/// A tree in memory, for a metric that the store has no index of.
pub(super) struct Chart {
    pivots: Vec<Prepared>,
    frame: Frame,
    blocks: Vec<Vec<u8>>,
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

    /// True for one caller only, so that the others go on searching meanwhile.
    fn claim(&self, content_count: u32) -> bool {
        let cost = PLACE_LEN * content_count as usize + CANDIDATES * CANDIDATES / 2;
        self.spent_comparisons.fetch_update(Relaxed, Relaxed, |spent| (spent >= cost).then_some(0)).is_ok()
    }
}

impl Shelf {
    pub(super) fn trees<'a>(&self, snapshot: &'a Snapshot, query: &Prepared) -> Result<Option<Trees<'a>>> {
        if let Some(sketch) = query.sketch().filter(|_| self.fitted.method == Measure::Sliced.into()) {
            let state = snapshot.index_state()?;
            if let Some(pivots) = snapshot.model(&state)?.as_ref().and_then(|model| model.pivots.as_ref()) {
                let files = state.segments.iter().map(|segment| snapshot.file_of(segment, Column::Places));
                let blocks = Blocks::Stored(files.collect::<Result<_>>()?);
                return Ok(Some(Trees { probe: pivots.probe(sketch), end: state.indexed(), blocks }));
            }
        }

        let survey = &self.fitted.survey;
        let chart = || survey.chart.lock().unwrap_or_else(PoisonError::into_inner);
        if self.comparer().is_metric() && survey.claim(self.end) {
            let made = self.chart(snapshot)?;
            *chart() = made.map(Arc::new);
        }
        let chart = chart().clone();
        Ok(chart.map(|chart| {
            let probe = chart.frame.probe(&distances(self.comparer(), query, &chart.pivots));
            Trees { probe, end: chart.end, blocks: Blocks::Charted(chart) }
        }))
    }

    /// `None` if there are no sets, or the measure refuses one.
    fn chart(&self, snapshot: &Snapshot) -> Result<Option<Chart>> {
        match self.try_chart(snapshot) {
            Err(Error::Measure(_)) => Ok(None),
            chart => chart,
        }
    }

    fn try_chart(&self, snapshot: &Snapshot) -> Result<Option<Chart>> {
        let comparer = self.comparer();
        let ids: Vec<_> = snapshot.sample()?.into_iter().take(CANDIDATES).collect();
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
        let blocks = build_tree((0..self.end).into_par_iter().map(place).collect::<Result<_>>()?);
        Ok(Some(Chart { pivots, frame, blocks, end: self.end }))
    }
}

fn distances(comparer: &Comparer, set: &Prepared, pivots: &[Prepared]) -> Vec<f64> {
    pivots.iter().map(|pivot| comparer.distance(set, pivot)).collect()
}
