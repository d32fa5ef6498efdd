//! Points that are ready for many distances at once.

use super::{Floats, Metric};

/// A set's points, with the metric that they are measured in.
pub(crate) struct Cloud {
    metric: Metric,
    points: Floats,
}

impl Cloud {
    pub(crate) fn new(metric: Metric, points: Floats) -> Cloud {
        Cloud { metric, points }
    }

    pub(crate) fn points(&self) -> &Floats {
        &self.points
    }

    pub(crate) fn len(&self) -> usize {
        self.points.point_count()
    }

    /// The distance from each point to each of `other`'s: a row of `other.len()` for each point here.
    /// Equal points are exactly 0 apart.
    pub(crate) fn distances(&self, other: &Cloud) -> Vec<f32> {
        let others: Vec<_> = other.points.rows().iter().collect();
        let (mut table, mut row) = (Vec::with_capacity(self.len() * other.len()), Vec::new());
        for point in self.points.rows().iter() {
            self.metric.distances(point, &others, &mut row);
            table.extend_from_slice(&row);
        }
        table
    }
}
