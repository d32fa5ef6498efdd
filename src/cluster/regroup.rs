//! Clusters the components that a change touched, under people's verdicts.

use std::collections::{BTreeMap, BTreeSet};

use super::density::density;
use super::forest;
use super::graph::Graph;
use super::partition::Partition;

/// What is known of a pair of nodes. A pair can have a match and a verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bond {
    /// An edge of the graph.
    Match { distance: f32 },
    /// A person's verdict: the two always share a group.
    Same,
    /// A person's verdict: the two never share a group, unless a chain of `Same` verdicts joins them.
    Different,
}

/// The settings of the clustering.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    /// How many edges a node may propose when it is inserted.
    pub(crate) edges_per_node: usize,
    /// Matches that are farther than this are left out.
    pub(crate) max_distance: f32,
}

/// A cluster, or a node that is alone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Group<N> {
    /// In order.
    pub(crate) members: Vec<N>,
    pub(crate) density: f32,
    /// The minimum spanning tree, shortest branch first. A `Same` verdict has length 0.
    pub(crate) branches: Vec<(N, N, f32)>,
}

/// The groups of every node that is connected to a touched one, lone nodes too, ordered by first member.
///
/// `bonds_of` must name each bond from both of its ends. Touch both ends of a bond that was added, changed or
/// removed (so: the former neighbours of a removed node); the groups of all other nodes stay as they were.
pub(crate) fn regroup<N: Copy + Ord, E>(
    touched: impl IntoIterator<Item = N>,
    bonds_of: impl FnMut(N) -> Result<Vec<(N, Bond)>, E>,
    rules: Rules,
) -> Result<Vec<Group<N>>, E> {
    let (nodes, bonds) = explore(touched, bonds_of, rules)?;

    // `Same` verdicts join finished clusters. As edges they would lower the density, and expel members.
    let sides = bonds.sides(nodes.len());
    let on_one_side = |&[a, b]: &[usize; 2]| sides.set_of(a) == sides.set_of(b);
    let graph =
        Graph::new(nodes.len(), bonds.matches.iter().map(|edge| edge.0).filter(on_one_side).collect());
    let mut partition = Partition::new(nodes.len());
    for cluster in forest::clusters(&graph, rules.edges_per_node) {
        for &node in &cluster {
            partition.join([cluster[0], node]);
        }
    }
    for &pair in &bonds.same {
        partition.join(pair);
    }
    Ok(describe(&nodes, &partition, &bonds, rules))
}

/// The bonds among nodes that are numbered in their order. Each pair has its lower number first.
#[derive(Default)]
struct Bonds {
    /// Shortest first, and ties by node.
    matches: Vec<([usize; 2], f32)>,
    same: BTreeSet<[usize; 2]>,
    different: Vec<[usize; 2]>,
}

impl Bonds {
    /// Kruskal's algorithm, refusing each branch that would bring a `Different` pair together. So a node that
    /// matches both of the pair goes with the nearer, and the rest of their cluster is not shattered.
    fn sides(&self, node_count: usize) -> Partition {
        let mut sides = Partition::new(node_count);
        for &pair in &self.same {
            sides.join(pair);
        }
        for &(edge, _) in &self.matches {
            let Some([a, b]) = sides.apart(edge) else { continue };
            let mut kept_apart = self.different.iter().map(|pair| pair.map(|node| sides.set_of(node)));
            if !kept_apart.any(|sets| sets == [a, b] || sets == [b, a]) {
                sides.join(edge);
            }
        }
        sides
    }
}

/// The nodes that are connected to the touched ones, in order, and their bonds.
fn explore<N: Copy + Ord, E>(
    touched: impl IntoIterator<Item = N>,
    mut bonds_of: impl FnMut(N) -> Result<Vec<(N, Bond)>, E>,
    rules: Rules,
) -> Result<(Vec<N>, Bonds), E> {
    let mut reached: BTreeSet<N> = touched.into_iter().collect();
    let mut pending: Vec<N> = reached.iter().copied().collect();
    let mut found = Vec::new();
    while let Some(node) = pending.pop() {
        for (other, bond) in bonds_of(node)? {
            if matches!(bond, Bond::Match { distance } if distance > rules.max_distance) {
                continue;
            }
            if bond != Bond::Different && reached.insert(other) {
                pending.push(other);
            }
            if node < other {
                found.push((node, other, bond));
            }
        }
    }

    let nodes: Vec<N> = reached.into_iter().collect();
    let mut bonds = Bonds::default();
    for (a, b, bond) in found {
        let (Ok(a), Ok(b)) = (nodes.binary_search(&a), nodes.binary_search(&b)) else { continue };
        match bond {
            Bond::Match { distance } => bonds.matches.push(([a, b], distance)),
            Bond::Same => _ = bonds.same.insert([a, b]),
            Bond::Different => bonds.different.push([a, b]),
        }
    }
    bonds.matches.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    Ok((nodes, bonds))
}

/// The sets of `partition`, each with its density and spanning tree.
fn describe<N: Copy + Ord>(nodes: &[N], partition: &Partition, bonds: &Bonds, rules: Rules) -> Vec<Group<N>> {
    let mut edges_by_set: BTreeMap<usize, Vec<([usize; 2], f32)>> = BTreeMap::new();
    let matches = bonds.matches.iter().copied().filter(|(edge, _)| !bonds.same.contains(edge));
    for (edge, distance) in bonds.same.iter().map(|&pair| (pair, 0.0)).chain(matches) {
        if partition.apart(edge).is_none() {
            edges_by_set.entry(partition.set_of(edge[0])).or_default().push((edge, distance));
        }
    }

    let mut trees = Partition::new(nodes.len());
    let mut groups = Vec::new();
    for set in (0..nodes.len()).filter(|&node| partition.set_of(node) == node) {
        let mut members: Vec<N> = partition.members(set).iter().map(|&node| nodes[node]).collect();
        members.sort_unstable();
        let edges = edges_by_set.remove(&set).unwrap_or_default();
        let density = density(members.len(), edges.len(), rules.edges_per_node);
        let branches = edges.into_iter().filter(|&(edge, _)| trees.join(edge));
        let branches = branches.map(|([a, b], distance)| (nodes[a], nodes[b], distance)).collect();
        groups.push(Group { members, density, branches });
    }
    groups.sort_unstable_by_key(|group| group.members[0]);
    groups
}
