//! A part of the table between two clouds.

use std::ops::Range;

use super::panels::{LANES, Line};
use crate::points::vectorized;

/// The entries between a range of one cloud's points and a range of another's. Its memory is reused.
#[derive(Default)]
pub(crate) struct Table {
    rows: Range<usize>,
    columns: Range<usize>,
    /// For each row, a line for each panel that holds some of the columns.
    lines: Vec<Line>,
}

impl Table {
    pub(super) fn reshape(&mut self, rows: Range<usize>, columns: Range<usize>) {
        (self.rows, self.columns) = (rows, columns);
        self.lines.resize(self.rows.len() * self.panels().len(), Line::default());
    }

    #[inline(always)]
    pub(crate) fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    #[inline(always)]
    pub(crate) fn columns(&self) -> Range<usize> {
        self.columns.clone()
    }

    /// The entries of a point, by its number in its cloud, from the first of the columns on.
    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[f32] {
        &bytemuck::cast_slice(&self.lines)[self.place(row)]
    }

    pub(super) fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let place = self.place(row);
        &mut bytemuck::cast_slice_mut(&mut self.lines)[place]
    }

    #[inline(always)]
    fn place(&self, row: usize) -> Range<usize> {
        let start = (row - self.rows.start) * self.panels().len() * LANES + self.columns.start % LANES;
        start..start + self.columns.len()
    }

    #[inline(always)]
    pub(super) fn panels(&self) -> Range<usize> {
        self.columns.start / LANES..self.columns.end.div_ceil(LANES)
    }

    #[inline(always)]
    pub(super) fn lines_mut(&mut self) -> &mut [Line] {
        &mut self.lines
    }

    pub(super) fn map(&mut self, change: impl Fn(f32) -> f32) {
        vectorized(
            #[inline(always)]
            || {
                for entry in bytemuck::cast_slice_mut(&mut self.lines) {
                    *entry = change(*entry);
                }
            },
        );
    }
}
