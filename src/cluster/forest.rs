//! Cuts the minimum spanning forest, from the longest branch down, until every piece is dense.

use std::mem;

use super::bridges::sets_between_bridges;
use super::density::is_dense;
use super::graph::Graph;
use super::partition::Partition;

/// The labels of the nodes of each cluster. Every node is in exactly one.
pub(super) fn clusters(graph: &Graph, edges_per_node: usize) -> Vec<Vec<usize>> {
    let mut clusters = Vec::new();
    let mut pending = graph.cut_into(&graph.connected_by(|_| true));
    while let Some(piece) = pending.pop() {
        // Bridges go first: one may be the shortest edge, which the forest would cut last.
        let mut sets = sets_between_bridges(&piece);
        if sets.len() == 1 {
            sets = dense_subtrees(&piece, edges_per_node);
        }
        // Either cut can leave a piece that fails the other test, so pieces go round again.
        if sets.len() == 1 {
            clusters.push(piece.labels);
        } else {
            pending.extend(piece.cut_into(&sets));
        }
    }
    clusters
}

/// The sets at which cutting a connected graph from its longest branch down would stop.
///
/// They are found from the shortest branch up, in one run of Kruskal's algorithm: a set that is dense replaces
/// whatever was found inside it.
fn dense_subtrees(graph: &Graph, edges_per_node: usize) -> Vec<Vec<usize>> {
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
        if is_dense(node_count, edge_counts[larger], edges_per_node) {
            run_lengths[larger] = vec![node_count];
        } else {
            run_lengths[larger].extend(appended);
        }
    }
    let whole = partition.set_of(0);
    let mut members = partition.members(whole).iter().copied();
    run_lengths[whole].iter().map(|&length| members.by_ref().take(length).collect()).collect()
}
