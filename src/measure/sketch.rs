//! A set as a fixed number of floats.

use serde::{Deserialize, Serialize};

use super::{MeasureError, SetMeasure};
use crate::points::{Floats, Metric, Row};

/// A summary that is a point itself: sets are as far apart as their sketches are in a straight line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sketch(pub(super) Vec<f32>);

impl Sketch {
    pub(crate) fn numbers(&self) -> &[f32] {
        &self.0
    }

    pub(crate) fn distance(&self, other: &Sketch) -> f64 {
        Metric::L2.distance(Row::F32(&self.0), Row::F32(&other.0)).into()
    }
}

/// The measure of whatever makes sketches in this way.
pub(super) struct Sketched<F>(pub(super) F);

impl<F: Fn(Floats) -> Result<Sketch, MeasureError> + Send + Sync + 'static> SetMeasure for Sketched<F> {
    type Summary = Sketch;

    fn summarize(&self, set: Floats) -> Result<Sketch, MeasureError> {
        self.0(set)
    }

    fn distance(&self, a: &Sketch, b: &Sketch) -> f64 {
        a.distance(b)
    }

    fn is_metric(&self) -> bool {
        true
    }

    fn is_euclidean(&self) -> bool {
        true
    }

    fn size_bytes(&self, sketch: &Sketch) -> Option<usize> {
        Some(size_of_val(&sketch.0[..]))
    }
}
