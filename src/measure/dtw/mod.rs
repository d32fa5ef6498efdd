//! Dynamic time warping.

mod grid;
mod path;
mod pruned;
#[cfg(test)]
mod tests;

use self::grid::Grid;
use super::pairwise;
use super::{Measure, MeasureError, SetMeasure};
use crate::points::{Cloud, Entry, Floats, Leg, Metric};

/// The least sum of squared distances along a path from the first points to the last.
pub(super) struct Dtw {
    pub(super) metric: Metric,
    pub(super) band: Option<usize>,
}

impl SetMeasure for Dtw {
    type Summary = Cloud;

    fn summarize(&self, set: Floats) -> Result<Cloud, MeasureError> {
        pairwise::cloud(Measure::Dtw, self.metric, set)
    }

    fn distance(&self, a: &Cloud, b: &Cloud) -> f64 {
        let mut grid = Grid::new(a, b, self.band);
        let mut sums = grid.start();
        grid.advance(0..a.len(), &mut sums);
        sums[b.len()]
    }

    /// A path visits each point at least once, and a step costs at least the squares of its two legs.
    fn lower_bound(&self, a: &Cloud, b: &Cloud) -> f64 {
        a.gap_sum(Entry::Squared, Leg::Whole, b) + b.gap_sum(Entry::Squared, Leg::Inside, a)
    }

    fn distance_within(&self, a: &Cloud, b: &Cloud, limit: f64) -> f64 {
        if limit < f64::INFINITY { pruned::distance(a, b, self.band, limit) } else { self.distance(a, b) }
    }

    fn links(&self, a: &Cloud, b: &Cloud) -> Vec<[usize; 2]> {
        let path = path::find(&mut Grid::new(a, b, self.band), a.len());
        path.into_iter().map(|[row, column]| [row, a.len() + column]).collect()
    }
}
