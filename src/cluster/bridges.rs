//! Single edges that hold two groups together.

use std::ops::Range;

use super::graph::Graph;

/// One edge never joins two groups of this size. Density alone would let it: two cliques of six with one edge
/// between them score 0.36.
const GROUP_NODES: usize = 3;

/// The sets that a connected graph falls into without the bridges that have a group on each side.
pub(super) fn sets_between_bridges(graph: &Graph) -> Vec<Vec<usize>> {
    sets_without(graph, &bridges(graph, GROUP_NODES))
}

/// Whether no single edge parts any two of these nodes, the first of which is node 0.
pub(super) fn are_doubly_joined(graph: &Graph, nodes: Range<usize>) -> bool {
    let sets = sets_without(graph, &bridges(graph, 1));
    sets.iter().any(|set| set.iter().filter(|node| nodes.contains(node)).count() == nodes.len())
}

/// The labels of the nodes that are left when those that hang by one edge are taken away. In a set between bridges
/// that has a cycle, no single edge parts them.
pub(super) fn core(graph: &Graph) -> Vec<usize> {
    let (neighbours, mut is_kept) = (graph.neighbours(), vec![true; graph.node_count()]);
    for _ in 1..GROUP_NODES {
        let holds = |others: &Vec<usize>| others.iter().filter(|&&other| is_kept[other]).count() > 1;
        is_kept = neighbours.iter().map(holds).collect();
    }
    graph.labels.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(&label, _)| label).collect()
}

fn sets_without(graph: &Graph, bridges: &[Option<usize>]) -> Vec<Vec<usize>> {
    graph.connected_by(|[a, b]| bridges[a] != Some(b) && bridges[b] != Some(a))
}

/// For each node, its parent in a depth-first search from node 0, if the edge to it is a bridge with `least_side`
/// nodes on each side (Tarjan's algorithm).
fn bridges(graph: &Graph, least_side: usize) -> Vec<Option<usize>> {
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
                if lowest[node] > number[parent] && below.min(node_count - below) >= least_side {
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
