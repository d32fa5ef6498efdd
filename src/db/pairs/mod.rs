//! Comparisons of given contents with each other, which need no index: two of them, or every pair.

mod distances;
mod evaluation;
mod resemblance;

pub(super) use self::evaluation::MAX_LABELLED_ITEMS;
pub use self::{distances::Distances, evaluation::Evaluation, resemblance::Resemblance};
