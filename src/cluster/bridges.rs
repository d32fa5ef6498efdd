//! Single edges that hold two groups together.

use super::graph::Graph;

/// One edge never joins two groups of this size. Density alone would let it: two cliques of six with one edge
/// between them score 0.36.
const GROUP_NODES: usize = 3;

/// The sets that a connected graph falls into without the bridges that have a group on each side.
pub(super) fn sets_between_bridges(graph: &Graph) -> Vec<Vec<usize>> {
    let bridges = bridges(graph);
    graph.connected_by(|[a, b]| bridges[a] != Some(b) && bridges[b] != Some(a))
}

/// For each node, its parent in a depth-first search if the edge to it is such a bridge (Tarjan's algorithm).
fn bridges(graph: &Graph) -> Vec<Option<usize>> {
    let node_count = graph.node_count();
    let mut unexplored = graph.neighbours();
    let mut bridges = vec![None; node_count];
    // Nodes are numbered from 1 as they are reached. `lowest` is the least number that a subtree has an edge to.
    let (mut number, mut lowest) = (vec![0; node_count], vec![usize::MAX; node_count]);
    let (mut path, mut reached) = (vec![0], 1);
    number[0] = reached;
    while let Some(&node) = path.last() {
        let parent = path.iter().rev().nth(1).copied();
        match (unexplored[node].pop(), parent) {
            (Some(next), _) if number[next] == 0 => {
                reached += 1;
                number[next] = reached;
                path.push(next);
            }
            (Some(next), _) if Some(next) != parent => lowest[node] = lowest[node].min(number[next]),
            (Some(_), _) => {}
            (None, Some(parent)) => {
                let below = reached + 1 - number[node];
                if lowest[node] > number[parent] && below.min(node_count - below) >= GROUP_NODES {
                    bridges[node] = Some(parent);
                }
                lowest[parent] = lowest[parent].min(lowest[node]);
                path.pop();
            }
            (None, None) => break,
        }
    }
    bridges
}
