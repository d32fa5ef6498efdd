//! A graph whose edges are in the order that Kruskal's algorithm takes them.

use super::partition::Partition;

/// An undirected graph on the nodes `0..labels.len()`.
pub(super) struct Graph {
    /// What each node was numbered in the graph that this one was first cut from.
    pub(super) labels: Vec<usize>,
    /// Shortest first.
    pub(super) edges: Vec<[usize; 2]>,
}

impl Graph {
    pub(super) fn new(node_count: usize, edges: Vec<[usize; 2]>) -> Graph {
        Graph { labels: (0..node_count).collect(), edges }
    }

    pub(super) fn node_count(&self) -> usize {
        self.labels.len()
    }

    pub(super) fn neighbours(&self) -> Vec<Vec<usize>> {
        let mut neighbours = vec![Vec::new(); self.node_count()];
        for &[a, b] in &self.edges {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        neighbours
    }

    /// The sets of nodes that the chosen edges connect.
    pub(super) fn connected_by(&self, chosen: impl Fn([usize; 2]) -> bool) -> Vec<Vec<usize>> {
        let mut partition = Partition::new(self.node_count());
        for &edge in self.edges.iter().filter(|&&edge| chosen(edge)) {
            partition.join(edge);
        }
        partition.into_sets()
    }

    /// A graph for each of the sets, which together hold every node once. Edges between sets are dropped.
    pub(super) fn cut_into(&self, sets: &[Vec<usize>]) -> Vec<Graph> {
        let mut places = vec![(0, 0); self.node_count()];
        let mut graphs = Vec::with_capacity(sets.len());
        for (set, members) in sets.iter().enumerate() {
            for (position, &node) in members.iter().enumerate() {
                places[node] = (set, position);
            }
            let labels = members.iter().map(|&node| self.labels[node]).collect();
            graphs.push(Graph { labels, edges: Vec::new() });
        }
        for &edge in &self.edges {
            let [(set, a), (other_set, b)] = edge.map(|node| places[node]);
            if set == other_set {
                graphs[set].edges.push([a, b]);
            }
        }
        graphs
    }
}
