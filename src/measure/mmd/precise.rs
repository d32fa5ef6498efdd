//! The squared discrepancy in `f64` throughout, for near copies.

use super::contrast::{Contrast, Points};
use crate::points::precise::{squared_distance, sum};
use crate::points::{Entry, Metric};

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
        (Metric::L1, Entry::Squared) => sum(a, b, |a, b| (a - b).abs()).powi(2),
        (Metric::L1, _) => sum(a, b, |a, b| (a - b).abs()),
        (_, Entry::Squared) => squared_distance(a, b),
        _ => squared_distance(a, b).sqrt(),
    }
}
