//! The best straight line through a table of gains: where two timed sets run side by side.

use std::ops::Range;

use crate::points::vectorized;

/// Speeds from half to double are tried, in this many steps each way. A step is then under 3%, so
/// the nearest line stays within half a sample of the true one for 64 rows.
const SPEED_STEPS: i32 = 26;

/// Most copies play at their own speed, so another speed has to gain this much more.
const OTHER_SPEED_MARGIN: f32 = 1.08;

/// A slow line can also dwell on the few columns that happen to suit best. Its margin grows by this much for each
/// unit of speed that it lacks.
const DWELLING_MARGIN: f32 = 0.15;

/// The tables' columns lie this much closer than their rows, since copies are sampled out of step.
pub(crate) const COLUMNS_PER_SAMPLE: usize = 2;

/// Pairs the samples of one set with times, in samples, of another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    pub(crate) rows: Range<usize>,
    /// The time that goes with the first row.
    pub(crate) start: f32,
    pub(crate) slope: f32,
}

impl Line {
    pub(crate) fn at(&self, row: usize) -> f32 {
        self.start + (row as f32 - self.rows.start as f32) * self.slope
    }

    /// The same line over other rows.
    pub(crate) fn over(&self, rows: Range<usize>) -> Line {
        Line { start: self.at(rows.start), slope: self.slope, rows }
    }
}

/// The stretch of a line whose gains have the greatest sum, if that is positive.
pub(crate) fn best_line(gains: &[Vec<f32>]) -> Option<Line> {
    let step = 2f32.powf(1.0 / SPEED_STEPS as f32);
    let slopes = (1..=SPEED_STEPS).flat_map(|steps| [step.powi(steps), step.powi(-steps)]);
    let (mut most, first_column) = best_start(gains, 1.0)?;
    let mut best = stretch(gains, 1.0, first_column);
    let steady_rows = best.rows.len() as f32;
    for slope in slopes {
        let (gain, first_column) = best_start(gains, slope)?;
        let gain = gain / (OTHER_SPEED_MARGIN + DWELLING_MARGIN * (1.0 - slope).max(0.0));
        if gain > most {
            let line = stretch(gains, slope, first_column);
            // A slow line covers more rows with the same columns, which is no more evidence.
            let gain = gain * (steady_rows / line.rows.len() as f32).max(slope).min(1.0);
            if gain > most {
                (best, most) = (line, gain);
            }
        }
    }
    (!best.rows.is_empty()).then_some(best)
}

/// The best run of the line that has this column in row 0.
fn stretch(gains: &[Vec<f32>], slope: f32, first_column: isize) -> Line {
    let gain_at = |row: usize| {
        let column = usize::try_from(first_column + advance(row, slope) as isize).ok();
        column.and_then(|column| gains[row].get(column)).map_or(f32::NEG_INFINITY, |&gain| gain)
    };
    let whole = Line { rows: 0..gains.len(), start: first_column as f32 / COLUMNS_PER_SAMPLE as f32, slope };
    whole.over(best_run((0..gains.len()).map(gain_at)))
}

/// The run of values with the greatest sum; empty if none is positive.
pub(crate) fn best_run(values: impl Iterator<Item = f32>) -> Range<usize> {
    best_run_and_sum(values).0
}

pub(crate) fn best_run_and_sum(values: impl Iterator<Item = f32>) -> (Range<usize>, f32) {
    let (mut best, mut most) = (0..0, 0.0);
    let (mut start, mut sum) = (0, 0.0);
    for (at, value) in values.enumerate() {
        sum += value;
        if sum <= 0.0 {
            (start, sum) = (at + 1, 0.0);
        } else if sum > most {
            (best, most) = (start..at + 1, sum);
        }
    }
    (best, most)
}

fn advance(row: usize, slope: f32) -> usize {
    (row as f32 * slope * COLUMNS_PER_SAMPLE as f32 + 0.5) as usize
}

/// Follows all lines of one slope at once. Gives the greatest sum of a run, and the column, perhaps
/// left of the table, that its line has in row 0.
fn best_start(gains: &[Vec<f32>], slope: f32) -> Option<(f32, isize)> {
    let reach = advance(gains.len().checked_sub(1)?, slope);
    let mut sums = vec![0.0f32; reach + gains[0].len()];
    let mut peaks = sums.clone();
    vectorized(
        #[inline(always)]
        || {
            for (row, gains) in gains.iter().enumerate() {
                let first = reach - advance(row, slope);
                for ((sum, peak), gain) in sums[first..].iter_mut().zip(&mut peaks[first..]).zip(gains) {
                    *sum = (*sum + gain).max(0.0);
                    *peak = peak.max(*sum);
                }
            }
        },
    );
    let (line, &most) = peaks.iter().enumerate().rev().max_by(|a, b| a.1.total_cmp(b.1))?;
    Some((most, line as isize - reach as isize))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::Random;

    /// Slight losses everywhere, and gains along `line`.
    fn table(line: &Line, seed: u64) -> Vec<Vec<f32>> {
        let mut random = Random::new(seed);
        let mut gain = |row: usize, column: usize| {
            let miss = (line.at(row) - column as f32 / COLUMNS_PER_SAMPLE as f32).abs();
            let on_line = if line.rows.contains(&row) { (1.5 - miss * 1.5).max(0.0) } else { 0.0 };
            on_line - 0.2 - random.below(100) as f32 / 400.0
        };
        (0..40).map(|row| (0..200).map(|column| gain(row, column)).collect()).collect()
    }

    #[test]
    fn finds_a_planted_line() {
        for (seed, (rows, start, slope)) in
            [(0..40, 7.5, 1.0), (12..30, 0.0, 2.0), (5..40, 60.0, 0.5), (20..33, 41.0, 1.3)]
                .into_iter()
                .enumerate()
        {
            let planted = Line { rows, start, slope };
            let found = best_line(&table(&planted, seed as u64)).unwrap();
            assert_eq!(found.rows, planted.rows);
            assert!(
                planted.rows.clone().all(|row| (found.at(row) - planted.at(row)).abs() <= 0.5),
                "{found:?}"
            );
        }
    }

    /// In a fixed view every line gains something.
    #[test]
    fn a_slow_line_wins_by_its_rows_and_not_by_their_number() {
        let planted = Line { rows: 0..40, start: 30.0, slope: 0.5 };
        let mut gains = table(&planted, 1);
        gains.iter_mut().flatten().for_each(|gain| *gain += 2.0);
        assert!((best_line(&gains).unwrap().slope - 0.5).abs() < 0.03);
        assert_eq!(best_line(&vec![vec![0.2; 30]; 40]).unwrap().slope, 1.0);
    }

    #[test]
    fn finds_nothing_among_losses() {
        assert_eq!(best_line(&table(&Line { rows: 0..0, start: 0.0, slope: 1.0 }, 1)), None);
        assert_eq!(best_line(&[]), None);
    }
}
