//! The best path, found without holding the whole grid.

use std::ops::Range;

use super::grid::Grid;

/// The row and column of each cell on the best path, from the first on.
pub(super) fn find(grid: &mut Grid<'_>, rows: usize) -> Vec<[usize; 2]> {
    let (start, mut path) = (grid.start(), Vec::new());
    trace(grid, 0..rows, &start, start.len() - 2, &mut path);
    path.reverse();
    path
}

/// Follows the path back through `rows` from `column` of the last, and returns its column in the row
/// before them, whose sums are `above`. Halving the rows keeps only a logarithm of them in memory.
fn trace(
    grid: &mut Grid<'_>,
    rows: Range<usize>,
    above: &[f64],
    mut column: usize,
    path: &mut Vec<[usize; 2]>,
) -> usize {
    let (middle, mut sums) = (rows.start + rows.len().div_ceil(2), above.to_vec());
    grid.advance(rows.start..middle, &mut sums);
    sums[..=grid.band(middle - 1).start].fill(f64::INFINITY);
    if rows.len() > 1 {
        let column = trace(grid, middle..rows.end, &sums, column, path);
        return trace(grid, rows.start..middle, above, column, path);
    }
    loop {
        path.push([rows.start, column]);
        let (left, diagonal, up) = (sums[column], above[column], above[column + 1]);
        if diagonal <= left.min(up) {
            return column.saturating_sub(1);
        } else if up <= left {
            return column;
        }
        column -= 1;
    }
}
