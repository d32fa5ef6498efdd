//! Measures that join near points of the pooled sets, and see how well the sets mix.
//!
//! Each builds its graph on the distinct points in sorted order, without knowing which set they came from.
//! So ties between distances favour neither set, and neither the order of the sets nor that of their points
//! changes a result.

mod cross_match;
mod graph;
mod ivs;
mod matching;
mod pool;
mod runs;
#[cfg(test)]
mod tests;
mod tree;

pub(super) use self::{cross_match::CrossMatch, ivs::Ivs, runs::Runs};
