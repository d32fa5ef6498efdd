//! The polynomial kernel's feature space itself, which in few dimensions is smaller than a table of pairs.

use std::f64::consts::SQRT_2;

use crate::points::Floats;
use crate::points::precise::squared_distance;

/// Up to here the features are at most 560 numbers, about as many as a small set has.
const MAX_DIMENSION: usize = 32;

/// A set's mean and variance in the feature space of (a·b + 1)².
pub(super) struct Moments {
    mean: Vec<f64>,
    spread: f64,
}

impl Moments {
    /// `None` if there are too many dimensions.
    pub(super) fn of(set: &Floats) -> Option<Moments> {
        if set.dimension() > MAX_DIMENSION {
            return None;
        }
        // Measured from the first point's features, the sums lose nothing to an offset.
        let (mut origin, mut features) = (Vec::new(), Vec::new());
        set_features(set.point(0), &mut origin);
        let (mut sums, mut squares) = (vec![0.0; origin.len()], 0.0);
        for point in set.points() {
            set_features(point, &mut features);
            squares += squared_distance(&features, &origin);
            for ((sum, feature), origin) in sums.iter_mut().zip(&features).zip(&origin) {
                *sum += feature - origin;
            }
        }
        let count = set.point_count() as f64;
        let spread = squares / count - sums.iter().map(|sum| (sum / count).powi(2)).sum::<f64>();
        let mean = origin.iter().zip(sums).map(|(origin, sum)| origin + sum / count).collect();
        Some(Moments { mean, spread })
    }

    pub(super) fn spread(&self) -> f64 {
        self.spread
    }

    pub(super) fn squared_distance(&self, other: &Moments) -> f64 {
        squared_distance(&self.mean, &other.mean)
    }
}

/// Numbers whose dot product is the kernel, less its constant 1.
fn set_features(point: &[f32], features: &mut Vec<f64>) {
    features.clear();
    for (axis, number) in point.iter().copied().map(f64::from).enumerate() {
        features.extend([SQRT_2 * number, number * number]);
        features.extend(point[..axis].iter().map(|&other| SQRT_2 * number * f64::from(other)));
    }
}
