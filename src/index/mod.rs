//! From a query to candidates.
//!
//! This layer does no I/O and knows items only as `u32` numbers. Its caller:
//!
//! 1. learns a [`Model`] from the items that [`Model::sample`] names, whenever [`Model::is_due`];
//! 2. has [`build_segment`] index a range of items, and stores the blocks. Segments never change, and
//!    to merge some is to build one over their joint range;
//! 3. searches each segment with a [`PartQuery`] and a [`WholeQuery`] made from that segment's model,
//!    and the items that no segment covers with a [`Tail`]. For plain point sets, it walks all segments' trees
//!    with one [`Frontier`].

mod column;
mod frame;
mod frontier;
mod list;
mod model;
mod parts;
mod pivots;
mod segment;
mod stages;
mod tail;
#[cfg(test)]
mod tests;
mod tree;
mod votes;
mod wholes;

pub use self::stages::Stage;
pub(crate) use self::{
    column::{Column, MalformedBlock},
    frame::{CANDIDATES, Frame, PLACE_LEN, Probe},
    frontier::Frontier,
    model::Model,
    parts::PartQuery,
    segment::build_segment,
    stages::Stages,
    tail::Tail,
    tree::build_tree,
    votes::{Effort, LINKS_PER_ITEM, MIN_VOTE_DOT, Shortlist, Votes},
    wholes::WholeQuery,
};
