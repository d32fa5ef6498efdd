//! How nearly complete a connected set of nodes is.

/// The least density of a cluster. The method's authors found 0.2 to 0.3 best.
const MIN_DENSITY: f32 = 0.25;

/// Up to this size, being connected is enough: an original with two copies that were edited too differently to
/// match each other has density 0, yet is no chain.
const ALWAYS_DENSE_NODES: usize = 3;

/// From 0 for a tree to 1 for a set with every edge that its nodes could have proposed.
pub(super) fn density(node_count: usize, edge_count: usize, edges_per_node: usize) -> f32 {
    let tree = node_count.saturating_sub(1);
    // Each node proposes an edge to every earlier one, until there are more of those than it may propose.
    let unbounded = tree.min(edges_per_node);
    let possible = unbounded * (unbounded + 1) / 2 + (tree - unbounded) * edges_per_node;
    if possible <= tree {
        return 1.0;
    }
    (edge_count.saturating_sub(tree) as f32 / (possible - tree) as f32).min(1.0)
}

pub(super) fn is_dense(node_count: usize, edge_count: usize, edges_per_node: usize) -> bool {
    node_count <= ALWAYS_DENSE_NODES || density(node_count, edge_count, edges_per_node) >= MIN_DENSITY
}
