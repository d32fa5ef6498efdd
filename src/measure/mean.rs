//! The mean distance of two sequences (Lee and others, 2000).

use super::pairwise;
use super::{Measure, MeasureError, SetMeasure};
use crate::points::{Cloud, Entry, Floats, Leg, Metric, Table};

/// The mean distance between the points of the same number, with the shorter sequence slid along the
/// longer to where that is least.
pub(super) struct Mean {
    pub(super) metric: Metric,
}

impl SetMeasure for Mean {
    type Summary = Cloud;

    fn summarize(&self, set: Floats) -> Result<Cloud, MeasureError> {
        pairwise::cloud(Measure::Mean, self.metric, set)
    }

    fn distance(&self, a: &Cloud, b: &Cloud) -> f64 {
        let (short, long) = by_length(a, b);
        let spare = long.len() - short.len();
        let (mut sums, mut table) = (vec![0.0; spare + 1], Table::default());
        for rows in short.blocks() {
            short.fill(Entry::Distance, rows.clone(), long, rows.start..rows.end + spare, &mut table);
            for (skip, row) in rows.enumerate() {
                for (sum, &distance) in sums.iter_mut().zip(&table.row(row)[skip..]) {
                    *sum += f64::from(distance);
                }
            }
        }
        sums.into_iter().fold(f64::INFINITY, f64::min) / short.len() as f64
    }

    fn lower_bound(&self, a: &Cloud, b: &Cloud) -> f64 {
        let (short, long) = by_length(a, b);
        short.gap_sum(Entry::Distance, Leg::Whole, long) / short.len() as f64
    }
}

fn by_length<'a>(a: &'a Cloud, b: &'a Cloud) -> (&'a Cloud, &'a Cloud) {
    if a.len() <= b.len() { (a, b) } else { (b, a) }
}

#[cfg(test)]
mod tests {
    use crate::measure::pairwise::tests::{assert_close, distance, pairs, table};
    use crate::{Measure, Method};

    #[test]
    fn it_is_the_least_mean_over_all_shifts() {
        for (a, b) in pairs(1) {
            let table = if a.point_count() <= b.point_count() { table(&a, &b) } else { table(&b, &a) };
            let sum = |shift| table.iter().enumerate().map(|(place, row)| row[place + shift]).sum();
            let least = (0..=table[0].len() - table.len()).map(sum).fold(f64::INFINITY, f64::min);
            assert_close(distance(&Method::new(Measure::Mean), &a, &b), least / table.len() as f64);
        }
    }
}
