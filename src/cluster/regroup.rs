//! Clusters the components that a change touched, under people's verdicts.

use std::collections::BTreeSet;

use super::density::Quota;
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
    pub(crate) quota: Quota,
    /// Matches that are farther than this are left out.
    pub(crate) max_distance: f32,
}

/// A cluster, or a node that is alone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Group<N> {
    /// In order.
    pub(crate) members: Vec<N>,
    pub(crate) density: f32,
    /// In order. Empty unless it is a [crowd](super::crowd) that no verdict has shaped.
    pub(crate) core: Vec<N>,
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
    regroup_with(touched, bonds_of, rules, |_| false)
}

/// The same, where some nodes stand in for the cores of crowds.
pub(super) fn regroup_with<N: Copy + Ord, E>(
    touched: impl IntoIterator<Item = N>,
    bonds_of: impl FnMut(N) -> Result<Vec<(N, Bond)>, E>,
    rules: Rules,
    stands_in: impl Fn(N) -> bool,
) -> Result<Vec<Group<N>>, E> {
    let (nodes, bonds) = explore(touched, bonds_of, rules)?;

    // `Same` verdicts join finished clusters. As edges they would lower the density, and expel members.
    let sides = bonds.sides(nodes.len());
    let on_one_side = |&[a, b]: &[usize; 2]| sides.set_of(a) == sides.set_of(b);
    let (within, refused): (Vec<_>, Vec<_>) = bonds.matches.iter().map(|edge| edge.0).partition(on_one_side);
    let pieces =
        forest::clusters(&Graph::new(nodes.len(), within), rules.quota, |node| stands_in(nodes[node]));
    let mut partition = Partition::new(nodes.len());
    for piece in &pieces {
        for &node in &piece.nodes {
            partition.join([piece.nodes[0], node]);
        }
    }
    for &pair in &bonds.same {
        partition.join(pair);
    }

    let divided: BTreeSet<usize> = refused.into_iter().flatten().map(|node| sides.set_of(node)).collect();
    let mut cores = vec![Vec::new(); nodes.len()];
    for forest::Piece { nodes, core } in pieces {
        let set = partition.set_of(nodes[0]);
        if partition.members(set).len() == nodes.len() && !divided.contains(&sides.set_of(set)) {
            cores[set] = core;
        }
    }
    Ok(describe(&nodes, &partition, &cores, &bonds, rules.quota))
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

/// The sets of `partition`, each with its density and its core.
fn describe<N: Copy + Ord>(
    nodes: &[N],
    partition: &Partition,
    cores: &[Vec<usize>],
    bonds: &Bonds,
    quota: Quota,
) -> Vec<Group<N>> {
    let mut edge_counts = vec![0; nodes.len()];
    for (edge, _) in bonds.matches.iter().filter(|(edge, _)| partition.apart(*edge).is_none()) {
        edge_counts[partition.set_of(edge[0])] += 1;
    }
    let in_order = |numbers: &[usize]| {
        let mut members: Vec<N> = numbers.iter().map(|&node| nodes[node]).collect();
        members.sort_unstable();
        members
    };
    let group = |set: usize| {
        let members = in_order(partition.members(set));
        Group {
            density: quota.density(members.len(), edge_counts[set]),
            members,
            core: in_order(&cores[set]),
        }
    };
    let mut groups: Vec<_> =
        (0..nodes.len()).filter(|&node| partition.set_of(node) == node).map(group).collect();
    groups.sort_unstable_by_key(|group| group.members[0]);
    groups
}
