//! The Chamfer distance.

use super::SetDistance;
use crate::points::{Metric, Rows};

/// The mean distance from a point to the other set's nearest, averaged over both directions.
pub(super) struct Chamfer;

impl SetDistance for Chamfer {
    fn distance(&self, metric: Metric, a: Rows<'_>, b: Rows<'_>) -> f32 {
        let b: Vec<_> = b.iter().collect();
        let (mut from_a, mut from_b) = (Vec::new(), vec![f32::INFINITY; b.len()]);
        let mut distances = Vec::new();
        for point in a.iter() {
            metric.distances(point, &b, &mut distances);
            from_a.push(distances.iter().copied().fold(f32::INFINITY, f32::min));
            for (nearest, &distance) in from_b.iter_mut().zip(&distances) {
                *nearest = nearest.min(distance);
            }
        }
        ((mean(&from_a) + mean(&from_b)) / 2.0) as f32
    }
}

fn mean(distances: &[f32]) -> f64 {
    distances.iter().copied().map(f64::from).sum::<f64>() / distances.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PointSet;

    #[test]
    fn both_directions_count_equally() {
        let a = PointSet::from_rows(&[[0.0, 0.0], [3.0, 4.0], [0.0, 1.0]]).unwrap();
        let b = PointSet::from_rows(&[[0.0, 1.0], [6.0, 8.0]]).unwrap();
        // From a: 1, 6 and 0. From b: 0 and 7.
        let expected = ((7.0 / 3.0 + 7.0 / 2.0) / 2.0f64) as f32;
        assert_eq!(Chamfer.distance(Metric::L1, a.rows(), b.rows()), expected);
        assert_eq!(Chamfer.distance(Metric::L1, b.rows(), a.rows()), expected);
        assert_eq!(Chamfer.distance(Metric::L2, a.rows(), a.rows()), 0.0);
    }
}
