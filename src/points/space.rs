//! The kind of point that a store holds.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Metric, named_choice};

named_choice! {
    /// The type of the numbers of a point. The order of the variants is part of the file format.
    #[derive(Serialize, Deserialize)]
    pub enum Element as "element" {
        /// 32-bit floats.
        F32 = "f32",
        /// 16-bit floats: about three digits, up to ±65,504.
        F16 = "f16",
        /// 8-bit signed integers.
        I8 = "i8",
    }
}

impl Element {
    pub(crate) fn size_bytes(self) -> usize {
        match self {
            Element::F32 => 4,
            Element::F16 => 2,
            Element::I8 => 1,
        }
    }
}

/// A kind of point. A store holds one kind, and points of different spaces are never compared.
///
/// ```
/// use simdb::{Metric, Space};
///
/// let space = Space { metric: Metric::Cosine, tag: "my-model-2".into(), ..Space::euclidean(512) };
/// assert_eq!(space.to_string(), "my-model-2 (512 x f32, cosine)");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Space {
    /// The count of numbers in a point.
    pub dimension: usize,
    /// The type of those numbers.
    pub element: Element,
    /// The distance between two points.
    pub metric: Metric,
    /// The descriptor or model that made the points, with its version. May be empty.
    pub tag: String,
}

impl Space {
    /// The most numbers that a point may have: up to here, sums over `i8` points fit in 32 bits.
    pub const MAX_DIMENSION: usize = 32_768;

    /// Points of `dimension` floats under the straight-line distance, with no tag.
    pub fn euclidean(dimension: usize) -> Space {
        Space { dimension, element: Element::F32, metric: Metric::L2, tag: String::new() }
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Space { dimension, element, metric, tag } = self;
        if tag.is_empty() {
            write!(f, "{dimension} x {element}, {metric}")
        } else {
            write!(f, "{tag} ({dimension} x {element}, {metric})")
        }
    }
}
