//! Point sets, metrics and the SIMD kernels under them.

mod axes;
mod cells;
mod choice;
mod clock;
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
mod numbers;
pub(crate) mod precise;
mod random;
mod rows;
mod set;
mod space;

pub(crate) use self::{
    axes::{Axes, Axis},
    cells::Cells,
    choice::named_choice,
    cloud::{Cloud, Entry, Leg, Table, blocks},
    code::{CODE_LEN, CODE_NORM, Code, cosine_of_dot, dot_of_cosine, encode as encode_code, is_blank},
    dominant::{QUADRANTS, dominant_bins, is_solid, rest_scale},
    floats::evenly_spaced,
    kernel::{
        CodeList, CutCode, MAX_LABEL, PackedBuf, SHEAF_ROWS, Sheaf, Sink, Sweep, dot, prefetch, vectorized,
    },
    median::{median, signed_median},
    nearest::Nearest,
    random::Random,
    rows::{Row, RowBuf, Rows},
};
pub use half::f16;

pub use self::{
    choice::UnknownChoice,
    coordinates::Coordinates,
    floats::Floats,
    hash::{ContentHash, HashError},
    metric::Metric,
    numbers::{Numbers, SharedNumbers},
    set::{PointSet, PointsError},
    space::{Element, Space},
};
