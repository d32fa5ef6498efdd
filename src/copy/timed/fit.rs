//! The line that keeps a stretch's points closest.
//!
//! Where points drift slowly, many lines are near all along, and the search for lines takes the one of speed 1.

use crate::align::{COLUMNS_PER_SAMPLE, Line};

/// Most copies play at their own speed, so another has to bring the sum of squares down to this share.
const OTHER_SPEED_SHARE: f32 = 0.9;

/// The line over the same rows, and about the same middle, with the least sum of squares. None counts for more
/// than `worst`. `squares` has a number for each row and column.
pub(super) fn closest_line(line: &Line, squares: &[Vec<f32>], worst: f32) -> Line {
    let (rows, per_sample) = (&squares[line.rows.clone()], COLUMNS_PER_SAMPLE as f32);
    let steps = rows.len() - 1;
    let (middle, reach) = ((line.start + line.slope * steps as f32 / 2.0) * per_sample, steps / 2 + 1);
    let (mut closest, mut least) = (line.clone(), f32::INFINITY);
    // The columns from the first row to the last, for speeds from half to double. Speed 1 wins ties.
    let level = steps * COLUMNS_PER_SAMPLE;
    for width in std::iter::once(level).chain(level / 2..=2 * level) {
        let slope = if width == level { 1.0 } else { width as f32 / level as f32 };
        let first = ((middle - width as f32 / 2.0).round() as usize).saturating_sub(reach);
        let mut sums = vec![0.0; (2 * reach + 1).min(rows[0].len().saturating_sub(first + width))];
        for (row, squares) in rows.iter().enumerate() {
            let squares = squares.iter().skip(first + (row as f32 * slope * per_sample).round() as usize);
            sums.iter_mut().zip(squares).for_each(|(sum, square)| *sum += square.min(worst));
        }
        for (column, sum) in (first..).zip(sums) {
            let sum = if width == level { OTHER_SPEED_SHARE * sum } else { sum };
            if sum < least {
                (closest, least) = (Line { start: column as f32 / per_sample, slope, ..closest }, sum);
            }
        }
    }
    closest
}
