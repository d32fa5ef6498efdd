//! Spanning forest and edge density over weighted edges.
//!
//! Everything here is a pure function of the edges and of the order of the nodes, so neither the order of
//! insertion nor the size of a batch changes a result.

mod attach;
mod bridges;
mod crowd;
mod density;
mod forest;
mod graph;
mod partition;
mod regroup;
#[cfg(test)]
mod tests;
mod threshold;
mod tree;

pub(crate) use attach::{Part, Role, attach, claims, is_main_part};
pub(crate) use crowd::{CROWD_NODES, Patch, holds_together, regroup_near};
pub(crate) use density::Quota;
pub(crate) use partition::Partition;
pub(crate) use regroup::{Bond, Group, Rules, regroup};
pub(crate) use threshold::natural_threshold;
pub(crate) use tree::spanning_tree;
