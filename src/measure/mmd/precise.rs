//! The squared discrepancy in `f64` throughout, for near copies.

use super::contrast::{Contrast, Points, SUMS};
use crate::points::{Entry, Metric, vectorized};

/// A result below this share of its terms is their rounding, as for the same points in another order.
const ROUNDING_SHARE: f64 = 1e-14;

/// The metric is l1, or else l2 on the clouds' coordinates.
pub(super) fn squared(contrast: Contrast, metric: Metric, a: &Points, b: &Points) -> f64 {
    let row_sum = |a: &Points, row: usize, b: &Points, columns: usize| -> f64 {
        let point = a.cloud.coordinates().point(row);
        let others = b.cloud.coordinates().points().take(columns).enumerate();
        let entry = |other| entry(contrast.entry(), metric, point, other);
        others.map(|(column, other)| contrast.of(entry(other), a, row, b, column)).sum()
    };
    let within = |set: &Points| {
        let len = set.cloud.len();
        2.0 * (0..len).map(|row| row_sum(set, row, set, row)).sum::<f64>() / (len as f64).powi(2)
    };
    let (rows, columns) = (a.cloud.len(), b.cloud.len());
    let between =
        (0..rows).map(|row| row_sum(a, row, b, columns)).sum::<f64>() / rows as f64 / columns as f64;
    let squared = 2.0 * between - within(a) - within(b);
    if squared.abs() > ROUNDING_SHARE * between { squared } else { 0.0 }
}

fn entry(entry: Entry, metric: Metric, a: &[f32], b: &[f32]) -> f64 {
    match (metric, entry) {
        (Metric::L1, Entry::Squared) => sum(a, b, f64::abs).powi(2),
        (Metric::L1, _) => sum(a, b, f64::abs),
        (_, Entry::Squared) => squared_distance(a, b),
        _ => squared_distance(a, b).sqrt(),
    }
}

pub(super) fn squared_distance<N: Copy + Into<f64>>(a: &[N], b: &[N]) -> f64 {
    sum(a, b, |difference| difference * difference)
}

/// Of a term for each difference.
fn sum<N: Copy + Into<f64>>(a: &[N], b: &[N], term: impl Fn(f64) -> f64) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<SUMS>(), b.as_chunks::<SUMS>());
    let sums = vectorized(
        #[inline(always)]
        || {
            let mut sums = [0.0; SUMS];
            for (a, b) in a.iter().zip(b) {
                for lane in 0..SUMS {
                    sums[lane] += term(a[lane].into() - b[lane].into());
                }
            }
            sums
        },
    );
    a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a.into() - b.into())).chain(sums).sum()
}
