//! Two sets as they look from the side that shows the most.

use super::MAX_RANK;
use crate::measure::{MeasureError, Sampling};
use crate::points::{Axes, Floats};

/// Of very wide points, so many of each set decide the axes. That takes about a second.
const WIDE_POINTS: usize = MAX_RANK / 8;

/// The points of two sets on their first two principal axes, for a plot.
///
/// ```
/// use simdb::{PointSet, PrincipalPlane};
///
/// let (a, b) = (PointSet::from_rows(&[[0.0, 7.0, 0.0]])?, PointSet::from_rows(&[[0.0, 7.0, 4.0]])?);
/// let plane = PrincipalPlane::of(&a.floats(), &b.floats())?;
/// assert_eq!((plane.points, plane.shares), (vec![[-2.0, 0.0], [2.0, 0.0]], [1.0, 0.0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PrincipalPlane {
    /// Those of the first set and then those of the second, as [`Comparer::links`](crate::Comparer::links)
    /// numbers them.
    pub points: Vec<[f64; 2]>,
    /// The share of the variance along each axis; 0 if the points do not vary in so many directions.
    pub shares: [f64; 2],
}

impl PrincipalPlane {
    /// Takes the axes from both sets together.
    pub fn of(a: &Floats, b: &Floats) -> Result<PrincipalPlane, MeasureError> {
        if a.dimension() != b.dimension() {
            return Err(MeasureError::Dimension { first: a.dimension(), second: b.dimension() });
        }
        let most = if a.dimension() > 2 * WIDE_POINTS { WIDE_POINTS } else { usize::MAX };
        let samples = [a, b].map(|set| Sampling::Systematic(most).apply(set));
        let axes = Axes::of_points(samples.iter().flat_map(Floats::points).collect());
        let total: f64 = axes.axes.iter().map(|axis| axis.variance).sum();
        let points =
            a.points().chain(b.points()).map(|point| [0, 1].map(|axis| axes.coordinate(point, axis)));
        let shares = [0, 1].map(|axis| axes.axes.get(axis).map_or(0.0, |axis| axis.variance / total));
        Ok(PrincipalPlane { points: points.collect(), shares })
    }
}
