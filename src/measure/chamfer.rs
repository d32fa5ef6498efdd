//! The Chamfer distance.

use super::{MeasureError, SetMeasure};
use crate::points::{Cloud, Floats, Metric};

/// The mean distance from a point to the other set's nearest, averaged over both directions.
pub(super) struct Chamfer {
    pub(super) metric: Metric,
}

impl SetMeasure for Chamfer {
    type Summary = Cloud;

    fn summarize(&self, set: Floats) -> Result<Cloud, MeasureError> {
        Ok(Cloud::new(self.metric, set))
    }

    fn distance(&self, a: &Cloud, b: &Cloud) -> f64 {
        let (mut from_a, mut from_b) = (Vec::new(), vec![f32::INFINITY; b.len()]);
        for distances in a.distances(b).chunks_exact(b.len()) {
            from_a.push(distances.iter().copied().fold(f32::INFINITY, f32::min));
            for (nearest, &distance) in from_b.iter_mut().zip(distances) {
                *nearest = nearest.min(distance);
            }
        }
        mean(&from_a).midpoint(mean(&from_b))
    }
}

fn mean(distances: &[f32]) -> f64 {
    distances.iter().copied().map(f64::from).sum::<f64>() / distances.len() as f64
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
