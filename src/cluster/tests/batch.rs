//! The clustering as it is defined: from the top down, slowly, and sharing no code with the real one.

use std::collections::BTreeSet;

use super::{Bond, Pair, Rules};

type Set = BTreeSet<u32>;
type Edge = (u32, u32);

/// Each pair must have its lower node first.
pub(super) fn clusters(nodes: &Set, pairs: &[Pair], rules: Rules) -> BTreeSet<Set> {
    let marked = |verdict| pairs.iter().filter(move |pair| pair.2 == verdict).map(|&(a, b, _)| (a, b));
    let mut matches = Vec::new();
    for &(a, b, bond) in pairs {
        match bond {
            Bond::Match { distance } if distance <= rules.max_distance => matches.push((distance, (a, b))),
            _ => {}
        }
    }
    matches.sort_by(|a, b| a.partial_cmp(b).unwrap());

    let same: Vec<Edge> = marked(Bond::Same).collect();
    let conflicts =
        |edges: &[Edge]| marked(Bond::Different).filter(|&(a, b)| reach(a, edges).contains(&b)).count();
    let mut allowed = same.clone();
    for (_, edge) in matches {
        allowed.push(edge);
        if conflicts(&allowed) > conflicts(&same) {
            allowed.pop();
        }
    }

    let mut joined = same.clone();
    for cluster in cut(nodes, &allowed[same.len()..], rules) {
        joined.extend(cluster.iter().copied().zip(cluster.iter().copied().skip(1)));
    }
    components(nodes, &joined)
}

fn cut(nodes: &Set, edges: &[Edge], rules: Rules) -> Vec<Set> {
    let edges = within(nodes, edges);
    let is_bridge = |edge: &Edge| {
        let others: Vec<Edge> = edges.iter().copied().filter(|other| other != edge).collect();
        let (a, b) = (reach(edge.0, &others), reach(edge.1, &others));
        a != b && a.len() >= 3 && b.len() >= 3
    };
    let mut pieces =
        components(nodes, &edges.iter().copied().filter(|edge| !is_bridge(edge)).collect::<Vec<_>>());
    if pieces.len() == 1 {
        pieces = cut_until_dense(nodes, &edges, rules);
    }
    if pieces.len() == 1 {
        return vec![nodes.clone()];
    }
    pieces.iter().flat_map(|piece| cut(piece, &edges, rules)).collect()
}

fn cut_until_dense(nodes: &Set, edges: &[Edge], rules: Rules) -> BTreeSet<Set> {
    let edges = within(nodes, edges);
    let tree = nodes.len() - 1;
    let proposed = |earlier| if earlier <= rules.quota.to_all { earlier } else { rules.quota.beyond };
    let possible: usize = (0..nodes.len()).map(proposed).sum();
    if nodes.len() <= 3 || 4 * (edges.len() - tree) >= possible - tree {
        return BTreeSet::from([nodes.clone()]);
    }
    let without_longest = (0..edges.len()).rev().map(|kept| components(nodes, &edges[..kept]));
    let halves = without_longest.into_iter().find(|pieces| pieces.len() > 1).unwrap();
    halves.iter().flat_map(|half| cut_until_dense(half, &edges, rules)).collect()
}

fn within(nodes: &Set, edges: &[Edge]) -> Vec<Edge> {
    edges.iter().copied().filter(|(a, b)| nodes.contains(a) && nodes.contains(b)).collect()
}

fn components(nodes: &Set, edges: &[Edge]) -> BTreeSet<Set> {
    nodes.iter().map(|&node| reach(node, edges)).collect()
}

fn reach(start: u32, edges: &[Edge]) -> Set {
    let mut reached = Set::from([start]);
    while let Some(&(a, b)) = edges.iter().find(|(a, b)| reached.contains(a) != reached.contains(b)) {
        reached.extend([a, b]);
    }
    reached
}
