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

    /// Turns the sums of the row before `rows` into those of the last, by paths that keep to the columns
    /// from `first_column` on. Returns the first column whose sum it has set.
    pub(super) fn advance(&mut self, rows: Range<usize>, mut first_column: usize, sums: &mut [f64]) -> usize {
        for rows in blocks(rows) {
            first_column = first_column.max(self.band(rows.start).start);
            let columns = first_column..self.band(rows.end - 1).end;
            self.a.fill(Entry::Squared, rows.clone(), self.b, columns.clone(), &mut self.steps);
            if self.band(rows.end - 1).start > columns.start || self.band(rows.start).end < columns.end {
                self.bar_outside_of_band();
            }
            let sums = &mut sums[columns.start..=columns.end];
            vectorized(
                #[inline(always)]
                || {
                    let mut row = rows.start;
                    while row < rows.end {
                        row += match rows.end - row {
                            6.. => sweep::<6>(&self.steps, row, sums),
                            3.. => sweep::<3>(&self.steps, row, sums),
                            _ => sweep::<1>(&self.steps, row, sums),
                        };
                    }
                },
            );
        }
        first_column
    }

    fn bar_outside_of_band(&mut self) {
        let first = self.steps.columns().start;
        for row in self.steps.rows() {
            let band = self.band(row);
            let steps = self.steps.row_mut(row);
            steps[..band.start.saturating_sub(first)].fill(f32::INFINITY);
            steps[band.end.saturating_sub(first)..].fill(f32::INFINITY);
        }
    }
}

/// Advances by `ROWS` rows, and returns that count. Each cell waits for the one to its left, so it takes
/// several rows at once to keep the CPU busy.
#[inline(always)]
fn sweep<const ROWS: usize>(steps: &Table, first_row: usize, sums: &mut [f64]) -> usize {
    let mut corner = std::mem::replace(&mut sums[0], f64::INFINITY);
    let sums = &mut sums[1..];
    let mut rows = [&[][..]; ROWS];
    for (place, row) in rows.iter_mut().enumerate() {
        *row = &steps.row(first_row + place)[..sums.len()];
    }
    let mut lefts = [f64::INFINITY; ROWS];
    for column in 0..sums.len() {
        let mut up = sums[column];
        let mut diagonal = std::mem::replace(&mut corner, up);
        for place in 0..ROWS {
            up = least(least(diagonal, lefts[place]), up) + f64::from(rows[place][column]);
            diagonal = std::mem::replace(&mut lefts[place], up);
        }
        sums[column] = up;
    }
    ROWS
}

/// One instruction, where `f64::min` takes several to care for NaN.
#[inline(always)]
fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
