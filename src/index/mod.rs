//! From a query to candidates.
//!
//! This layer does no I/O and knows items only as `u32` numbers. Its caller:
//!
//! 1. learns a [`Model`] from the items that [`Model::sample`] names, whenever [`Model::is_due`];
//! 2. has [`build_segment`] index a range of items, and stores the blocks. Segments never change, and
//!    to merge some is to build one over their joint range;
//! 3. searches the segments' [`Lists`], and each segment with a [`WholeQuery`] made from the model,
//!    and the items that no segment covers with a [`Tail`]. For plain point sets, it walks all segments' trees
//!    with one [`Frontier`].

mod ballots;
mod basis;
mod column;
mod cutoffs;
mod effort;
mod frame;
mod frontier;
mod model;
mod node;
mod parts;
mod segment;
mod stages;
#[cfg(test)]
mod tests;
mod tree;
mod votes;
mod wholes;

#[cfg(feature = "internals")]
pub(crate) use self::parts::listed_codes;
pub use self::stages::Stage;
pub(crate) use self::{
    column::{Column, MalformedBlock},
    cutoffs::cutoff,
    effort::{CROWD_LINKS, DEFAULT_RECALL, Effort, LINKS_PER_ITEM, Shortcut},
    frame::{CANDIDATES, Frame, PLACE_LEN, Probe},
    frontier::Frontier,
    model::Model,
    parts::{Likeness, Lists, Look, Reach, Tail},
    segment::build_segment,
    stages::Stages,
    tree::build_tree,
    votes::{Lead, Shortlist, Votes},
    wholes::{ColourQuery, SignedColours, WholeQuery},
};
