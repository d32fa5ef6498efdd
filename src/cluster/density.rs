//! How nearly complete a connected set of nodes is.

/// The least density of a cluster. The method's authors found 0.2 to 0.3 best.
const MIN_DENSITY: f32 = 0.25;

/// Up to this size, being connected is enough: an original with two copies that were edited too differently to
/// match each other has density 0, yet is no chain.
const ALWAYS_DENSE_NODES: usize = 3;

/// How many edges a node proposes when it is inserted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quota {
    /// One to each earlier node of its group, while those are no more than this.
    pub(crate) to_all: usize,
    /// And this many from then on.
    pub(crate) beyond: usize,
}

impl Quota {
    /// From 0 for a tree to 1 for a set with every edge that its nodes would have proposed.
    pub(crate) fn density(self, node_count: usize, edge_count: usize) -> f32 {
        let tree = node_count.saturating_sub(1);
        let unbounded = tree.min(self.to_all);
        let possible = unbounded * (unbounded + 1) / 2 + (tree - unbounded) * self.beyond;
        if possible <= tree {
            return 1.0;
        }
        (edge_count.saturating_sub(tree) as f32 / (possible - tree) as f32).min(1.0)
    }

    pub(crate) fn is_dense(self, node_count: usize, edge_count: usize) -> bool {
        node_count <= ALWAYS_DENSE_NODES || self.density(node_count, edge_count) >= MIN_DENSITY
    }
}
