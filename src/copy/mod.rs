//! Decides whether two videos show the same footage.

mod comparison;

pub use comparison::{Comparison, Relation, Segment, Transform};
