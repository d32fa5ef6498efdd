//! The bounded coordinate system.

use super::{check_size, squared_gap};
use crate::measure::{Measure, MeasureError, SetMeasure};
use crate::points::{Axes, Floats, precise};

/// The distance of the means, plus half the summed distances of the principal axes.
pub(crate) struct Bcs;

pub(crate) struct System {
    mean: Vec<f64>,
    /// Widest first, each as long as its standard deviation, and with that.
    axes: Vec<(Vec<f64>, f64)>,
}

impl SetMeasure for Bcs {
    type Summary = System;

    fn summarize(&self, set: Floats) -> Result<System, MeasureError> {
        check_size(Measure::Bcs, &set)?;
        let Axes { mean, axes } = Axes::of(&set);
        let scaled = axes.into_iter().map(|axis| {
            let deviation = axis.variance.sqrt();
            (axis.direction.into_iter().map(|number| number * deviation).collect(), deviation)
        });
        Ok(System { mean, axes: scaled.collect() })
    }

    fn distance(&self, a: &System, b: &System) -> f64 {
        let shared = a.axes.len().min(b.axes.len());
        let paired = a.axes.iter().zip(&b.axes).map(|(a, b)| squared_gap(&a.0, &b.0).sqrt());
        // An axis that one set lacks has length 0 there.
        let lone = a.axes[shared..].iter().chain(&b.axes[shared..]).map(|&(_, deviation)| deviation);
        self.lower_bound(a, b) + paired.chain(lone).sum::<f64>() / 2.0
    }

    fn is_metric(&self) -> bool {
        true
    }

    fn lower_bound(&self, a: &System, b: &System) -> f64 {
        precise::squared_distance(&a.mean, &b.mean).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use crate::{Measure, Method, PointSet};

    fn distance(a: &[[f32; 3]], b: &[[f32; 3]]) -> f64 {
        let [a, b] = [a, b].map(|rows| PointSet::from_rows(rows).unwrap());
        Method::new(Measure::Bcs).compare(&a, &b).unwrap().distance
    }

    #[test]
    fn shifts_turns_and_missing_axes_add_up() {
        let along_x = [[-3.0, 0.0, 0.0], [0.0; 3], [3.0, 0.0, 0.0]];
        let along_y = [[0.0, -4.0, 7.0], [0.0, 0.0, 7.0], [0.0, 4.0, 7.0]];
        assert!((distance(&along_x, &along_y) - (7.0 + 5.0 / 2.0)).abs() < 1e-9);
        assert!((distance(&along_x, &[[0.0, 0.0, 2.0]]) - (2.0 + 3.0 / 2.0)).abs() < 1e-9);
    }

    #[test]
    fn an_axis_has_no_sign() {
        let [a, b] = [0.999, 1.001].map(|y| [[1.0, -y, 0.0], [-1.0, y, 0.0]]);
        assert!(distance(&a, &b) < 0.002);
    }
}
