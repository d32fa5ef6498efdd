//! Cuts the minimum spanning forest, from the longest branch down, until every piece is dense.

use std::mem;

use super::bridges::{core, sets_between_bridges};
use super::crowd::CROWD_NODES;
use super::density::Quota;
use super::graph::Graph;
use super::partition::Partition;

/// A cluster, by the labels of its nodes.
pub(super) struct Piece {
    pub(super) nodes: Vec<usize>,
    /// Empty unless it is large, and nothing but bridges were cut around it.
    pub(super) core: Vec<usize>,
}

/// Every node is in exactly one. A piece with a node that `stands_in` for a crowd is large and dense.
pub(super) fn clusters(graph: &Graph, quota: Quota, stands_in: impl Fn(usize) -> bool) -> Vec<Piece> {
    let mut clusters = Vec::new();
    let components = graph.cut_into(&graph.connected_by(|_| true));
    let mut pending: Vec<_> = components.into_iter().map(|piece| (piece, false)).collect();
    while let Some((piece, mut was_sparse)) = pending.pop() {
        let is_crowd = piece.labels.iter().any(|&label| stands_in(label));
        // Bridges go first: one may be the shortest edge, which the forest would cut last.
        let mut sets = sets_between_bridges(&piece);
        if sets.len() == 1 && !is_crowd {
            sets = dense_subtrees(&piece, quota);
            was_sparse |= sets.len() > 1;
        }
        // Either cut can leave a piece that fails the other test, so pieces go round again.
        if sets.len() == 1 {
            let has_core = is_crowd || (!was_sparse && piece.node_count() >= CROWD_NODES);
            clusters
                .push(Piece { core: if has_core { core(&piece) } else { Vec::new() }, nodes: piece.labels });
        } else {
            pending.extend(piece.cut_into(&sets).into_iter().map(|piece| (piece, was_sparse)));
        }
    }
    clusters
}

/// The sets at which cutting a connected graph from its longest branch down would stop.
///
/// They are found from the shortest branch up, in one run of Kruskal's algorithm: a set that is dense replaces
/// whatever was found inside it.
fn dense_subtrees(graph: &Graph, quota: Quota) -> Vec<Vec<usize>> {
    let neighbours = graph.neighbours();
    let mut partition = Partition::new(graph.node_count());
    let mut edge_counts = vec![0; graph.node_count()];
    // Joining appends, so each subtree is a run of its set's members, and lengths are enough to tell them.
    let mut run_lengths = vec![vec![1]; graph.node_count()];
    for &edge in &graph.edges {
        let Some([larger, smaller]) = partition.apart(edge) else { continue };
        let far_ends = partition.members(smaller).iter().flat_map(|&node| &neighbours[node]);
        let across = far_ends.filter(|&&node| partition.set_of(node) == larger).count();
        edge_counts[larger] += edge_counts[smaller] + across;
        partition.join(edge);

        let node_count = partition.members(larger).len();
        let appended = mem::take(&mut run_lengths[smaller]);
        if quota.is_dense(node_count, edge_counts[larger]) {
            run_lengths[larger] = vec![node_count];
        } else {
            run_lengths[larger].extend(appended);
        }
    }
    let whole = partition.set_of(0);
    let mut members = partition.members(whole).iter().copied();
    run_lengths[whole].iter().map(|&length| members.by_ref().take(length).collect()).collect()
}
