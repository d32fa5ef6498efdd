//! Decides whether two videos show the same footage.

mod agreements;
mod anchors;
mod common;
mod comparison;
mod doubt;
mod equations;
mod evidence;
mod link;
mod matcher;
mod moments;
mod overlay;
mod piece;
mod reel;
mod report;
mod score;
mod screen;
mod still;
mod surroundings;
#[cfg(test)]
mod tests;
mod timed;

pub(crate) use common::{Witness, carry_to_item, find_common, is_only_common};
pub(crate) use comparison::MATCH_SCORE;
pub use comparison::{Comparison, Relation, Segment, Transform};
pub(crate) use link::{Inclusion, Link, link};
pub(crate) use matcher::compare;
pub(crate) use screen::passes_screen;
pub(crate) use timed::{Background, EMBEDDING_DIMENSION, Trace, align};
