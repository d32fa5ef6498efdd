//! The distance if it is within a limit, from only those cells that a path within the limit could visit.
//!
//! A cell is *open* if its sum, with the least that the points after it must add, is within the limit.
//! All cells of such a path are, so the path's sum keeps its bits.

use std::ops::Range;

use super::grid::{Edge, Grid};
use crate::points::{Cloud, Leg};

/// A limit is raised by this factor, which outweighs the rounding of the longest sum in `f64`.
const LIMIT_MARGIN: f64 = 1.0 + 1e-9;

/// Columns are taken up this many at a time, which cost no more than one.
const COLUMN_STEP: usize = 16;

/// Infinite if the search gave up.
pub(super) fn distance(a: &Cloud, b: &Cloud, band: Option<usize>, limit: f64) -> f64 {
    let (rest_of_a, rest_of_b) = (rests(&a.gaps(Leg::Whole, b)), b.squared_gap_rests(Leg::Inside, a));
    let limit = limit * LIMIT_MARGIN;
    if rest_of_a[0] + rest_of_b[0] > limit {
        return f64::INFINITY;
    }
    let grid = Grid::new(a, b, band);
    let mut front = Front { sums: grid.start(), grid, rest_of_a, rest_of_b, limit, row: 0, columns: 0..0 };
    while front.row < a.len() {
        let open = match a.len() - front.row {
            6.. => front.advance::<6>(),
            3.. => front.advance::<3>(),
            _ => front.advance::<1>(),
        };
        let Some(open) = open else { return f64::INFINITY };
        front.columns = open;
    }
    front.sums[b.len()]
}

/// How far the paths have come.
struct Front<'a> {
    grid: Grid<'a>,
    rest_of_a: Vec<f64>,
    rest_of_b: Vec<f64>,
    limit: f64,
    /// The next row.
    row: usize,
    /// From the first open cell of the row before to the last.
    columns: Range<usize>,
    /// Of the row before. Those after the last open cell are infinite.
    sums: Vec<f64>,
}

impl Front<'_> {
    fn is_open(&self, row: usize, column: usize, sum: f64) -> bool {
        sum + self.rest_of_a[row + 1] + self.rest_of_b[column + 1] <= self.limit
    }

    /// Goes on by `ROWS` rows, as far to the right as any is open. Returns the open columns of the last.
    fn advance<const ROWS: usize>(&mut self) -> Option<Range<usize>> {
        let (rows, last_row) = (self.row..self.row + ROWS, self.row + ROWS - 1);
        let (start, bound) =
            (self.columns.start.max(self.grid.band(self.row).start), self.grid.band(last_row).end);
        let mut edge = Edge::<ROWS>::before(&mut self.sums[start]);
        let mut columns = start..bound.min((self.columns.end + ROWS).next_multiple_of(COLUMN_STEP));
        loop {
            self.grid.fill(rows.clone(), columns.clone());
            self.grid.sweep(self.row, &mut edge, &mut self.sums);
            let mut cells = rows.clone().zip(edge.sums);
            if columns.end == bound || !cells.any(|(row, sum)| self.is_open(row, columns.end - 1, sum)) {
                break;
            }
            columns = columns.end..bound.min(columns.end + COLUMN_STEP);
        }
        let is_open = |&column: &usize| self.is_open(last_row, column, self.sums[column + 1]);
        let open = (start..columns.end).find(is_open)?..(start..columns.end).rfind(is_open)? + 1;
        self.sums[open.end + 1..columns.end + 1].fill(f64::INFINITY);
        self.row = rows.end;
        Some(open)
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
