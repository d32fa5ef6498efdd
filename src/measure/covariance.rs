//! The distance between two sets' covariance matrices, each taken to the power of a third.

use super::{MeasureError, Sketch};
use crate::points::{Axes, Floats};

/// A set's sketch has half the square of this in numbers, and finding its axes takes up to the cube.
const MAX_DIMENSION: usize = 1024;

/// It compares how the columns vary together, and ignores where a set lies. The root lets the narrow axes
/// have a say beside the widest.
pub(super) fn sketch(set: Floats) -> Result<Sketch, MeasureError> {
    let dimension = set.dimension();
    if dimension > MAX_DIMENSION {
        return Err(MeasureError::Refused(format!(
            "`covariance` takes points of up to {MAX_DIMENSION} numbers, and these have {dimension}; \
                 choose another measure"
        )));
    }
    let axes = Axes::of(&set).axes;
    let roots: Vec<_> = axes.iter().map(|axis| axis.variance.cbrt()).collect();
    let mut numbers = Vec::with_capacity(dimension * (dimension + 1) / 2);
    for row in 0..dimension {
        let mut sums = vec![0.0; row + 1];
        for (axis, root) in axes.iter().zip(&roots) {
            let weight = root * axis.direction[row];
            sums.iter_mut().zip(&axis.direction).for_each(|(sum, number)| *sum += weight * number);
        }
        // Each number off the diagonal stands for its mirror image too.
        numbers.extend(sums[..row].iter().map(|sum| (sum * std::f64::consts::SQRT_2) as f32));
        numbers.push(sums[row] as f32);
    }
    Ok(Sketch(numbers))
}

#[cfg(test)]
mod tests {
    use crate::{Measure, Method, PointSet};

    #[test]
    fn it_is_the_length_of_the_difference_of_the_roots_wherever_the_sets_lie() {
        // Each has a variance of 8 along one diagonal, so the roots are 2 times that diagonal's projection.
        let root = 2f32.sqrt();
        let rising = PointSet::from_rows(&[[-root, -root], [root, root]]).unwrap();
        let falling = PointSet::from_rows(&[[5.0 - root, root], [5.0 + root, -root]]).unwrap();
        let distance = Method::new(Measure::Covariance).compare(&rising, &falling).unwrap().distance;
        assert!((distance - 8f64.sqrt()).abs() < 1e-5, "{distance}");
    }
}
