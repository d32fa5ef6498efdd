//! The distance between two point sets.

mod chamfer;
mod choice;

pub use self::choice::{Measure, UnknownMeasure};
use crate::points::{Metric, Rows};

/// A way to measure how unlike two sets of points are.
pub(crate) trait SetDistance: Sync {
    /// Lower is more alike. Both sets have points, and are of one space.
    fn distance(&self, metric: Metric, a: Rows<'_>, b: Rows<'_>) -> f32;
}
