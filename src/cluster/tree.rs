//! A minimum spanning tree, from its root outwards.

use super::partition::Partition;

/// The edges that Kruskal's algorithm takes, of some that are in its order: each one's number, and its ends with the
/// one nearer to node 0 first. Parents come before their children, and what is not connected to node 0 is left out.
pub(crate) fn spanning_tree(
    node_count: usize,
    edges: impl IntoIterator<Item = [usize; 2]>,
) -> Vec<(usize, [usize; 2])> {
    let (mut partition, mut branches) = (Partition::new(node_count), vec![Vec::new(); node_count]);
    for (number, [a, b]) in edges.into_iter().enumerate().filter(|&(_, edge)| partition.join(edge)) {
        branches[a].push((number, [a, b]));
        branches[b].push((number, [b, a]));
    }
    let (mut tree, mut visited) = (branches.first().cloned().unwrap_or_default(), 0);
    while let Some(&(number, [_, child])) = tree.get(visited) {
        tree.extend(branches[child].iter().filter(|(other, _)| *other != number));
        visited += 1;
    }
    tree
}
