//! A set as a fixed number of floats.

use serde::{Deserialize, Serialize};

use crate::points::{Metric, Row};

/// A summary that is a point itself: sets are as far apart as their sketches are in a straight line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sketch(pub(super) Vec<f32>);

impl Sketch {
    pub(crate) fn distance(&self, other: &Sketch) -> f64 {
        Metric::L2.distance(Row::F32(&self.0), Row::F32(&other.0)).into()
    }

    pub(super) fn size_bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
