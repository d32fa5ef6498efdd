//! What the measures share that look at each pair of points.

#[cfg(test)]
pub(super) mod tests;

use super::{Measure, MeasureError};
use crate::points::{Cloud, Floats, Metric};

/// Two sets of this size take about a second in few dimensions, and half a minute in a thousand.
const MAX_POINTS: usize = 50_000;

pub(super) fn cloud(measure: Measure, metric: Metric, set: Floats) -> Result<Cloud, MeasureError> {
    MeasureError::check_size(measure, MAX_POINTS, set.point_count())?;
    Ok(Cloud::new(metric, set))
}
