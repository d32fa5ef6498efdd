//! A part of the table between two clouds.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::panels::{LANES, Line};
use crate::points::vectorized;

/// Aligned memory is slow to get, so a table that starts small gets room to grow.
const MIN_LINES: usize = 32;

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
        let len = self.rows.len() * self.panels().len();
        self.lines.reserve(len.max(MIN_LINES).saturating_sub(self.lines.len()));
        self.lines.resize(len, Line::default());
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

    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let place = self.place(row);
        &mut bytemuck::cast_slice_mut(&mut self.lines)[place]
    }

    /// Sets a bit, from the lowest on, for each entry of a row that is at most `limit`. The columns start
    /// at 0, and the bits after the last mean nothing.
    pub(crate) fn mark_within(&self, row: usize, limit: f32, words: &mut [u64]) {
        let stride = self.panels().len();
        let lines = &self.lines[(row - self.rows.start) * stride..][..stride];
        dispatch!(Level::new(), simd => for (word, lines) in words.iter_mut().zip(lines.chunks(64 / LANES)) {
            *word = 0;
            for (place, line) in lines.iter().enumerate() {
                *word |= f32x16::simd_from(simd, line.0).simd_le(limit).to_bitmask() << (place * LANES);
            }
        });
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
