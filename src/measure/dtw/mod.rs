//! Dynamic time warping.

mod grid;
mod path;
#[cfg(test)]
mod tests;

use self::grid::Grid;
use super::pairwise;
use super::{Measure, MeasureError, SetMeasure};
use crate::points::{Cloud, Entry, Floats, Leg, Metric};

/// A comparison may be given up after each so many rows. Most are, at the first few checks.
const CHECK_ROWS: usize = 6;

/// The checks grow rarer by that many rows for each so many done, since larger blocks are quicker to fill.
const SLOWING_ROWS: usize = 24;

/// A limit is raised by this factor, which outweighs the rounding of the longest sum in `f64`.
const LIMIT_MARGIN: f64 = 1.0 + 1e-9;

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
        grid.advance(0..a.len(), 0, &mut sums);
        sums[b.len()]
    }

    /// A path visits each point at least once, and a step costs at least the squares of its two legs.
    fn lower_bound(&self, a: &Cloud, b: &Cloud) -> f64 {
        a.gap_sum(Entry::Squared, Leg::Whole, b) + b.gap_sum(Entry::Squared, Leg::Inside, a)
    }

    /// Drops the cells whose sum, with the least that the points after them must add, is above the limit.
    /// No cell of a path within the limit is dropped, so its sum keeps its bits.
    fn distance_within(&self, a: &Cloud, b: &Cloud, limit: f64) -> f64 {
        let (limit, rest_of_a, rest_of_b) =
            (limit * LIMIT_MARGIN, rests(&a.gaps(Leg::Whole, b)), rests(&b.gaps(Leg::Inside, a)));
        if rest_of_a[0] + rest_of_b[0] > limit {
            return f64::INFINITY;
        }
        let mut grid = Grid::new(a, b, self.band);
        let (mut sums, mut done, mut first_column) = (grid.start(), 0, 0);
        while done < a.len() {
            let rows = done..a.len().min(done + CHECK_ROWS * (1 + done / SLOWING_ROWS));
            done = rows.end;
            first_column = grid.advance(rows, first_column, &mut sums);
            let is_open =
                |&column: &usize| sums[column + 1] + rest_of_a[done] + rest_of_b[column + 1] <= limit;
            let Some(open) = (first_column..b.len()).find(is_open) else { return f64::INFINITY };
            first_column = open;
        }
        sums[b.len()]
    }

    fn links(&self, a: &Cloud, b: &Cloud) -> Vec<[usize; 2]> {
        let path = path::find(&mut Grid::new(a, b, self.band), a.len());
        path.into_iter().map(|[row, column]| [row, a.len() + column]).collect()
    }
}

/// The sum of the squares from each gap on, and then 0.
fn rests(gaps: &[f32]) -> Vec<f64> {
    let (mut rests, mut sum) = (vec![0.0; gaps.len() + 1], 0.0);
    for (rest, &gap) in rests.iter_mut().zip(gaps).rev() {
        sum += f64::from(gap) * f64::from(gap);
        *rest = sum;
    }
    rests
}
