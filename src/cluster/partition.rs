//! Disjoint sets that can list their members.

use std::mem;

/// Disjoint sets of the nodes `0..n`. A set is named by one of its members.
pub(crate) struct Partition {
    set_of: Vec<usize>,
    members: Vec<Vec<usize>>,
}

impl Partition {
    /// A set for each node.
    pub(crate) fn new(node_count: usize) -> Partition {
        Partition {
            set_of: (0..node_count).collect(),
            members: (0..node_count).map(|node| vec![node]).collect(),
        }
    }

    pub(crate) fn set_of(&self, node: usize) -> usize {
        self.set_of[node]
    }

    pub(super) fn members(&self, set: usize) -> &[usize] {
        &self.members[set]
    }

    /// The sets of two nodes, the larger first, unless they are one.
    pub(super) fn apart(&self, [a, b]: [usize; 2]) -> Option<[usize; 2]> {
        let (a, b) = (self.set_of[a], self.set_of[b]);
        (a != b).then(|| if self.members[a].len() >= self.members[b].len() { [a, b] } else { [b, a] })
    }

    /// Appends the smaller set of two nodes to the larger, so that no node moves more than log n times.
    /// Returns whether they were apart.
    pub(crate) fn join(&mut self, nodes: [usize; 2]) -> bool {
        let Some([larger, smaller]) = self.apart(nodes) else { return false };
        for node in mem::take(&mut self.members[smaller]) {
            self.set_of[node] = larger;
            self.members[larger].push(node);
        }
        true
    }

    pub(super) fn into_sets(self) -> Vec<Vec<usize>> {
        self.members.into_iter().filter(|members| !members.is_empty()).collect()
    }
}
