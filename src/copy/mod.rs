//! Decides whether two videos show the same footage.

mod common;
mod comparison;
mod link;

pub(crate) use common::{common_footage, is_only_common};
pub use comparison::{Comparison, Relation, Segment, Transform};
pub(crate) use link::{Inclusion, Link, link};
