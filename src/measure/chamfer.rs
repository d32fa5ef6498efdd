//! The Chamfer distance.

use super::pairwise;
use super::{Measure, MeasureError, SetMeasure};
use crate::points::{Cloud, Entry, Floats, Leg, Metric, Table, vectorized};

/// The mean distance from a point to the other set's nearest, averaged over both directions.
pub(super) struct Chamfer {
    pub(super) metric: Metric,
}

impl SetMeasure for Chamfer {
    type Summary = Cloud;

    fn summarize(&self, set: Floats) -> Result<Cloud, MeasureError> {
        pairwise::cloud(Measure::Chamfer, self.metric, set)
    }

    fn distance(&self, a: &Cloud, b: &Cloud) -> f64 {
        let (mut from_a, mut from_b) = (Vec::with_capacity(a.len()), vec![u32::MAX; b.len()]);
        let mut table = Table::default();
        for rows in a.blocks() {
            a.fill(Entry::Distance, rows, b, 0..b.len(), &mut table);
            vectorized(
                #[inline(always)]
                || {
                    for row in table.rows() {
                        from_a.push(lower(&mut from_b, table.row(row)));
                    }
                },
            );
        }
        mean(&from_a).midpoint(mean(&from_b))
    }

    fn lower_bound(&self, a: &Cloud, b: &Cloud) -> f64 {
        (a.gap_sum(Entry::Distance, Leg::Whole, b) / a.len() as f64)
            .midpoint(b.gap_sum(Entry::Distance, Leg::Whole, a) / b.len() as f64)
    }
}

/// Lowers each of `nearest` to its distance, and returns the least distance. Distances are kept as their
/// bits, which have the same order, and whose least the compiler can find with vectors.
#[inline(always)]
fn lower(nearest: &mut [u32], distances: &[f32]) -> u32 {
    let mut least = u32::MAX;
    for (nearest, distance) in nearest.iter_mut().zip(distances) {
        *nearest = distance.to_bits().min(*nearest);
        least = distance.to_bits().min(least);
    }
    least
}

fn mean(distances: &[u32]) -> f64 {
    distances.iter().map(|&bits| f64::from(f32::from_bits(bits))).sum::<f64>() / distances.len() as f64
}

#[cfg(test)]
mod tests {
    use crate::{Measure, Method, Metric, PointSet};

    #[test]
    fn both_directions_count_equally() {
        let a = PointSet::from_rows(&[[0.0, 0.0], [3.0, 4.0], [0.0, 1.0]]).unwrap();
        let b = PointSet::from_rows(&[[0.0, 1.0], [6.0, 8.0]]).unwrap();
        let distance =
            |a, b| Method::new(Measure::Chamfer).metric(Metric::L1).compare(a, b).unwrap().distance;
        // From a: 1, 6 and 0. From b: 0 and 7.
        assert!((distance(&a, &b) - (7.0 / 3.0 + 7.0 / 2.0) / 2.0).abs() < 1e-6);
        assert_eq!(distance(&b, &a), distance(&a, &b));
        assert_eq!(distance(&a, &a), 0.0);
    }
}
