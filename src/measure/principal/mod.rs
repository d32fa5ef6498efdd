//! Measures that know a set by its principal axes. They are Euclidean, whatever the metric.

mod bcs;
mod eros;
mod plane;

pub use self::plane::PrincipalPlane;
pub(super) use self::{bcs::Bcs, eros::Eros};
use super::{Measure, MeasureError};
use crate::points::Floats;

/// The axes take time in the cube of the lesser of points and dimensions: seconds for this many.
const MAX_RANK: usize = 2_048;

/// The sums of a distance are kept apart in this many lanes, in an order that no CPU changes.
const LANES: usize = 8;

pub(super) fn check_size(measure: Measure, set: &Floats) -> Result<(), MeasureError> {
    if set.dimension() > MAX_RANK {
        MeasureError::check_size(measure, MAX_RANK, set.point_count())
    } else {
        Ok(())
    }
}

/// The squared distance between two axes, which have no sign: the lesser of |a − b|² and |a + b|².
fn squared_gap(a: &[f64], b: &[f64]) -> f64 {
    let (mut differences, mut sums) = ([0.0; LANES], [0.0; LANES]);
    let mut add = |a: &[f64], b: &[f64]| {
        for (((difference, sum), a), b) in differences.iter_mut().zip(&mut sums).zip(a).zip(b) {
            *difference += (a - b) * (a - b);
            *sum += (a + b) * (a + b);
        }
    };
    let ((a_whole, a_rest), (b_whole, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    a_whole.iter().zip(b_whole).for_each(|(a, b)| add(a, b));
    add(a_rest, b_rest);
    differences.iter().sum::<f64>().min(sums.iter().sum())
}
