//! The least sums of the paths to each pair of points, a row at a time.

use std::ops::Range;

use crate::points::{Cloud, Entry, Table, blocks, vectorized};

/// A row for each point of `a`, and a column for each of `b`.
///
/// The sums of a row are kept one place to the right, after a cell that stands before the first column.
pub(super) struct Grid<'a> {
    a: &'a Cloud,
    b: &'a Cloud,
    /// How far a cell's column may be behind its row, and ahead of it.
    behind: usize,
    ahead: usize,
    steps: Table,
}

impl<'a> Grid<'a> {
    /// The band is widened by the difference of the lengths, so that it always holds a path.
    pub(super) fn new(a: &'a Cloud, b: &'a Cloud, band: Option<usize>) -> Grid<'a> {
        let band = band.unwrap_or(usize::MAX).min(a.len().max(b.len()));
        let (behind, ahead) =
            (band + a.len().saturating_sub(b.len()), band + b.len().saturating_sub(a.len()));
        Grid { a, b, behind, ahead, steps: Table::default() }
    }

    /// The sums of the row before the first.
    pub(super) fn start(&self) -> Vec<f64> {
        let mut sums = vec![f64::INFINITY; self.b.len() + 1];
        sums[0] = 0.0;
        sums
    }

    /// The columns of a row that lie in the band.
    pub(super) fn band(&self, row: usize) -> Range<usize> {
        row.saturating_sub(self.behind)..self.b.len().min(row + self.ahead + 1)
    }

    /// Turns the sums of the row before `rows` into those of the last.
    pub(super) fn advance(&mut self, rows: Range<usize>, sums: &mut [f64]) {
        for mut rows in blocks(rows) {
            let start = self.band(rows.start).start;
            self.fill(rows.clone(), start..self.band(rows.end - 1).end);
            while !rows.is_empty() {
                rows.start += match rows.len() {
                    6.. => self.sweep::<6>(rows.start, &mut Edge::before(&mut sums[start]), sums),
                    3.. => self.sweep::<3>(rows.start, &mut Edge::before(&mut sums[start]), sums),
                    _ => self.sweep::<1>(rows.start, &mut Edge::before(&mut sums[start]), sums),
                };
            }
        }
    }

    /// Works out the steps of some cells. Those outside the band are infinite.
    pub(super) fn fill(&mut self, rows: Range<usize>, columns: Range<usize>) {
        self.a.fill(Entry::Squared, rows.clone(), self.b, columns.clone(), &mut self.steps);
        if self.band(rows.end - 1).start > columns.start || self.band(rows.start).end < columns.end {
            let place = |column: usize| column.clamp(columns.start, columns.end) - columns.start;
            for row in rows {
                let (band, steps) = (self.band(row), self.steps.row_mut(row));
                steps[..place(band.start)].fill(f32::INFINITY);
                steps[place(band.end)..].fill(f32::INFINITY);
            }
        }
    }

    /// Moves `edge` across the columns that were filled, and returns the count of its rows. Each cell waits
    /// for the one to its left, so it takes several rows at once to keep the CPU busy.
    pub(super) fn sweep<const ROWS: usize>(
        &self,
        first_row: usize,
        edge: &mut Edge<ROWS>,
        sums: &mut [f64],
    ) -> usize {
        let sums = &mut sums[1..][self.steps.columns()];
        *edge = vectorized(
            #[inline(always)]
            || {
                let (mut edge, mut rows) = (*edge, [&[][..]; ROWS]);
                for (place, row) in rows.iter_mut().enumerate() {
                    *row = &self.steps.row(first_row + place)[..sums.len()];
                }
                for column in 0..sums.len() {
                    let mut up = sums[column];
                    let mut diagonal = std::mem::replace(&mut edge.above, up);
                    for (left, steps) in edge.sums.iter_mut().zip(rows) {
                        up = least(least(diagonal, *left), up) + f64::from(steps[column]);
                        diagonal = std::mem::replace(left, up);
                    }
                    sums[column] = up;
                }
                edge
            },
        );
        ROWS
    }
}

/// The sums of a few rows in one column.
#[derive(Clone, Copy)]
pub(super) struct Edge<const ROWS: usize> {
    /// Of the row before them.
    above: f64,
    pub(super) sums: [f64; ROWS],
}

impl<const ROWS: usize> Edge<ROWS> {
    /// Left of the first column that a path may visit. Takes that cell's sum from the row before.
    pub(super) fn before(above: &mut f64) -> Edge<ROWS> {
        Edge { above: std::mem::replace(above, f64::INFINITY), sums: [f64::INFINITY; ROWS] }
    }
}

/// One instruction, where `f64::min` takes several to care for NaN.
#[inline(always)]
fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
