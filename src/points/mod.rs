//! Point sets, metrics and the SIMD kernels under them.

mod axes;
mod cells;
mod cloud;
mod code;
mod coordinates;
mod dominant;
mod element;
#[cfg(test)]
pub(crate) mod fixtures;
mod floats;
mod hash;
mod kernel;
mod median;
mod metric;
mod nearest;
mod random;
mod rows;
mod set;
mod space;

pub(crate) use self::{
    axes::{Axes, Axis},
    cells::Cells,
    cloud::{Cloud, Entry, Leg, Table, blocks},
    code::{CODE_NORM, dot_of_cosine, is_blank},
    dominant::{QUADRANTS, is_solid},
    floats::evenly_spaced,
    kernel::{CodeList, Packed, PackedBuf, dot, vectorized},
    median::median,
    nearest::Nearest,
    random::Random,
    rows::{Row, RowBuf, Rows},
};
pub use half::f16;

pub use self::{
    coordinates::Coordinates,
    floats::Floats,
    hash::ContentHash,
    metric::Metric,
    set::{Numbers, PointSet, PointsError},
    space::{Element, Space},
};
