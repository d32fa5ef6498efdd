//! Large groups, and how a change is kept from reading all of one.
//!
//! A *crowd* is a large dense group that nothing but bridges sets apart from the rest of its component. Its *core*
//! is the part that no single edge can cut off. Whatever lies around a core sees it as it would a triangle: more
//! than two nodes, with two ways between any of them. So a triangle can stand in for it.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;

use super::bridges::are_doubly_joined;
use super::graph::Graph;
use super::regroup::{Bond, Group, Rules, regroup_with};

/// A smaller group is regrouped whole, which costs less than one comparison of two videos.
pub(crate) const CROWD_NODES: usize = 32;

/// The corners of the triangle. A node's first two edges to the core tell all that its others would.
const CORNERS: u8 = 3;

/// A node, or a corner of the triangle that stands in for the core of the crowd with this name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spot<N> {
    Node(N),
    Corner(N, u8),
}

/// A group, or with `crowd` those of that crowd's members that lie outside its core and were reached.
pub(crate) struct Patch<N> {
    pub(crate) crowd: Option<N>,
    /// In order.
    pub(crate) members: Vec<N>,
    /// Those of them that belong in a core, in order.
    pub(crate) core: Vec<N>,
}

/// Like [`regroup`](super::regroup), but stops at the core of a crowd, which it takes to be whole and dense still.
///
/// `core_of` names the crowd whose core a node is in. The `dissolved` crowds count as none, and it adds those for
/// which no triangle will do: ones beside a verdict, or beside another crowd, which could close a cycle unseen.
pub(crate) fn regroup_near<N: Copy + Ord, E>(
    touched: impl IntoIterator<Item = N>,
    mut bonds_of: impl FnMut(N) -> Result<Vec<(N, Bond)>, E>,
    mut core_of: impl FnMut(N) -> Result<Option<N>, E>,
    dissolved: &mut BTreeSet<N>,
    rules: Rules,
) -> Result<Vec<Patch<N>>, E> {
    let (mut explored, mut border) = (BTreeMap::new(), BTreeMap::new());
    for start in touched {
        let (mut pending, mut beside, mut has_verdict) = (vec![start], BTreeMap::new(), false);
        while !pending.is_empty() {
            while let Some(node) = pending.pop() {
                if explored.contains_key(&node) || beside.contains_key(&node) {
                    continue;
                }
                if let Some(crowd) = core_of(node)?.filter(|crowd| !dissolved.contains(crowd)) {
                    beside.insert(node, crowd);
                    continue;
                }
                let bonds = bonds_of(node)?;
                has_verdict |= bonds.iter().any(|(_, bond)| !matches!(bond, Bond::Match { .. }));
                pending.extend(bonds.iter().filter(|it| it.1 != Bond::Different).map(|it| it.0));
                explored.insert(node, bonds);
            }
            let crowds: BTreeSet<N> = beside.values().copied().collect();
            if has_verdict || crowds.len() > 1 {
                dissolved.extend(crowds);
                pending.extend(std::mem::take(&mut beside).into_keys());
            }
        }
        border.extend(beside);
    }
    border.retain(|_, crowd| !dissolved.contains(crowd));

    let mut bonds = with_triangles(explored, &border);
    let spots: Vec<_> = bonds.keys().copied().collect();
    let bonds_of = |spot| Ok::<_, Infallible>(bonds.remove(&spot).unwrap_or_default());
    let Ok(groups) = regroup_with(spots, bonds_of, rules, |spot| matches!(spot, Spot::Corner(..)));
    Ok(groups.into_iter().map(Patch::of).collect())
}

/// `border` has the crowd of each node in a core that the explored nodes lead to.
fn with_triangles<N: Copy + Ord>(
    explored: BTreeMap<N, Vec<(N, Bond)>>,
    border: &BTreeMap<N, N>,
) -> BTreeMap<Spot<N>, Vec<(Spot<N>, Bond)>> {
    let mut bonds = BTreeMap::new();
    for &crowd in border.values() {
        for corner in 0..CORNERS {
            let side = (Spot::Corner(crowd, (corner + 1) % CORNERS), Bond::Match { distance: 0.0 });
            let back = (Spot::Corner(crowd, (corner + 2) % CORNERS), side.1);
            bonds.insert(Spot::Corner(crowd, corner), vec![side, back]);
        }
    }
    for (node, found) in explored {
        let mut corners = 0..CORNERS;
        // A pair is taken from its lesser end, and every node comes before every corner.
        let place = |(other, bond)| match border.get(&other) {
            Some(&crowd) if bond != Bond::Different => Some((Spot::Corner(crowd, corners.next()?), bond)),
            _ => Some((Spot::Node(other), bond)),
        };
        bonds.insert(Spot::Node(node), found.into_iter().filter_map(place).collect());
    }
    bonds
}

impl<N: Copy> Patch<N> {
    fn of(group: Group<Spot<N>>) -> Patch<N> {
        let nodes = |spots: &[Spot<N>]| {
            spots
                .iter()
                .filter_map(|&spot| if let Spot::Node(node) = spot { Some(node) } else { None })
                .collect()
        };
        let crowd = if let Some(&Spot::Corner(crowd, _)) = group.members.last() { Some(crowd) } else { None };
        Patch { crowd, members: nodes(&group.members), core: nodes(&group.core) }
    }
}

/// Whether a core that has lost edges is certainly still one. `frayed` are the nodes left in it that lost any.
///
/// Any new cut of one edge would part two of those, so it is enough to find two ways between them all. The search
/// widens until it has. `neighbours` gives some of a node's neighbours in the core.
pub(crate) fn holds_together<N: Copy + Ord, E>(
    frayed: &BTreeSet<N>,
    mut neighbours: impl FnMut(N) -> Result<Vec<N>, E>,
) -> Result<bool, E> {
    let mut nodes = Vec::from_iter(frayed.iter().copied());
    let mut numbers: BTreeMap<N, usize> = nodes.iter().copied().zip(0..).collect();
    let (mut edges, mut read) = (BTreeSet::new(), 0);
    while read < nodes.len() {
        // Doubling keeps all the tries together within twice the cost of the last.
        let enough = frayed.len().max(2 * read);
        while read < enough.min(nodes.len()) {
            for other in neighbours(nodes[read])? {
                let number = *numbers.entry(other).or_insert_with(|| {
                    nodes.push(other);
                    nodes.len() - 1
                });
                edges.insert([read.min(number), read.max(number)]);
            }
            read += 1;
        }
        if are_doubly_joined(&Graph::new(nodes.len(), edges.iter().copied().collect()), 0..frayed.len()) {
            return Ok(true);
        }
    }
    Ok(frayed.is_empty())
}
