//! The extended Frobenius norm.

use super::{check_size, squared_gap};
use crate::measure::{Measure, MeasureError, SetMeasure};
use crate::points::{Axes, Axis, Floats};

/// √(2 − 2 Σ wᵢ |aᵢ·bᵢ|) over the principal axes. It sees how a set is turned, not where it lies.
pub(crate) struct Eros {
    /// Each axis's share of the collection's variance.
    weights: Vec<f64>,
}

impl Eros {
    pub(crate) fn fit(sets: &[Floats]) -> Result<Eros, MeasureError> {
        sets.iter().try_for_each(|set| check_size(Measure::Eros, set))?;
        let mut sums = Vec::new();
        for axes in sets.iter().map(|set| Axes::of(set).axes) {
            sums.resize(sums.len().max(axes.len()), 0.0);
            sums.iter_mut().zip(axes).for_each(|(sum, axis)| *sum += axis.variance);
        }
        let total: f64 = sums.iter().sum();
        let weights = if sums.is_empty() { vec![1.0] } else { sums.iter().map(|sum| sum / total).collect() };
        Ok(Eros { weights })
    }
}

impl SetMeasure for Eros {
    type Summary = Vec<Axis>;

    fn summarize(&self, set: Floats) -> Result<Vec<Axis>, MeasureError> {
        check_size(Measure::Eros, &set)?;
        Ok(Axes::of(&set).axes)
    }

    /// An axis that a set lacks is at a right angle to any other, and equal to one that is lacking too.
    fn distance(&self, a: &Vec<Axis>, b: &Vec<Axis>) -> f64 {
        let gap = |place: usize| match (a.get(place), b.get(place)) {
            (Some(a), Some(b)) => squared_gap(&a.direction, &b.direction),
            (None, None) => 0.0,
            _ => 2.0,
        };
        self.weights.iter().enumerate().map(|(place, weight)| weight * gap(place)).sum::<f64>().sqrt()
    }

    fn is_metric(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use crate::{Measure, Method, PointSet};

    #[test]
    fn axes_weigh_as_much_as_they_vary_in_the_collection() {
        let cross = |wide: [f32; 3], narrow: [f32; 3]| {
            PointSet::from_rows(&[wide, wide.map(|it| -it), narrow, narrow.map(|it| -it)]).unwrap()
        };
        let (a, b) = (cross([5.0, 0.0, 0.0], [0.0, 0.0, 1.0]), cross([3.0, 4.0, 0.0], [0.0, 0.0, 3.0]));
        let eros: f64 = (50.0 * 0.6 + 10.0 * 1.0) / 60.0;
        let distance = Method::new(Measure::Eros).compare(&a, &b).unwrap().distance;
        assert!((distance - (2.0 - 2.0 * eros).sqrt()).abs() < 1e-9, "{distance}");
    }
}
