//! Attaches excerpts, and videos that add a little to a copy, to the groups of whole copies.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::CROWD_NODES;
use crate::copy::Inclusion;

/// An item must stand so to this many of a group's members, or to all of a smaller group, so that one wrong match
/// is not enough.
const WITNESSES: usize = 2;

/// A whole goes with its part only if that fills more than this share of it, so that no other part could.
const MAIN_PART_SHARE: f32 = 0.5;

/// One node that lies within another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part<N> {
    pub(crate) part: N,
    pub(crate) whole: N,
    pub(crate) inclusion: Inclusion,
}

/// For each lone node that attaches, the first member of its group, and what it is to that.
///
/// `groups` are the members of the groups, each in order; a node that is in none is alone, and can be attached to
/// as well. `parts` names each pair once, in any order. `matches` tells whether two nodes share any footage, and
/// `kept_apart` gives those that a node must not be in one cluster with.
///
/// No node both attaches and is attached to, so no two groups are joined. Two sources inside a compilation look
/// just like two excerpts of a film, so a group takes its longest part, and then only parts that match all those
/// that it has.
pub(crate) fn attach<'a, N: Copy + Ord + 'a, E>(
    groups: impl IntoIterator<Item = &'a [N]>,
    parts: &[Part<N>],
    mut matches: impl FnMut(N, N) -> Result<bool, E>,
    mut kept_apart: impl FnMut(N) -> Result<Vec<N>, E>,
) -> Result<BTreeMap<N, (N, Role)>, E> {
    let groups: BTreeMap<N, &[N]> =
        groups.into_iter().flat_map(|members| members.iter().map(move |&node| (node, members))).collect();
    let group_of = |node| groups.get(&node).map_or((node, 1), |members| (members[0], members.len()));
    let mut attached: BTreeMap<N, (N, Role)> = BTreeMap::new();
    // Each group that has taken a node, with those that it took as parts.
    let mut parts_taken: BTreeMap<N, Vec<N>> = BTreeMap::new();
    'claims: for claim in claims(group_of, parts) {
        let is_free = !attached.contains_key(&claim.node) && !parts_taken.contains_key(&claim.node);
        if !is_free || attached.contains_key(&claim.host) {
            continue;
        }
        let cluster_of = |node| attached.get(&node).map_or(group_of(node).0, |&(host, _)| host);
        if kept_apart(claim.node)?.into_iter().any(|other| cluster_of(other) == claim.host) {
            continue;
        }
        if claim.role == Role::Part {
            for &taken in parts_taken.get(&claim.host).into_iter().flatten() {
                if !matches(claim.node, taken)? {
                    continue 'claims;
                }
            }
        }
        parts_taken.entry(claim.host).or_default().extend((claim.role == Role::Part).then_some(claim.node));
        attached.insert(claim.node, (claim.host, claim.role));
    }
    Ok(attached)
}

/// What a lone node is to a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Role {
    Part,
    Whole,
}

/// A lone node's case for attaching to a group.
pub(crate) struct Claim<N> {
    pub(crate) node: N,
    node_s: f32,
    pub(crate) role: Role,
    /// The first member of the group.
    pub(crate) host: N,
    /// All crowds count as equally large, so that the growth of one changes no claim.
    host_size: usize,
    witnesses: usize,
    /// The most that the part fills of the whole.
    share: f32,
}

/// Whether a whole can go with a part that fills this share of it.
pub(crate) fn is_main_part(share: f32) -> bool {
    share > MAIN_PART_SHARE
}

/// The claims that have enough witnesses: the longest node's first, and of those the best first. A node's claims
/// depend only on the links that it is an end of.
///
/// `group_of` gives the first member and the size of a node's group.
pub(crate) fn claims<N: Copy + Ord>(group_of: impl Fn(N) -> (N, usize), parts: &[Part<N>]) -> Vec<Claim<N>> {
    let is_alone = |node| group_of(node).1 == 1;

    let mut lone_parts: BTreeMap<N, usize> = BTreeMap::new();
    for link in parts.iter().filter(|link| is_alone(link.part)) {
        *lone_parts.entry(link.whole).or_default() += 1;
    }

    let mut claims = BTreeMap::new();
    for &Part { part, whole, inclusion: Inclusion { part_s, whole_s, share } } in parts {
        let mut witness = |node, node_s, role, member| {
            let (host, size) = group_of(member);
            let host_size = size.min(CROWD_NODES);
            let unseen = Claim { node, node_s, role, host, host_size, witnesses: 0, share };
            let claim = claims.entry((node, role, host)).or_insert(unseen);
            claim.witnesses += 1;
            claim.share = claim.share.max(share);
        };
        if is_alone(part) {
            witness(part, part_s, Role::Part, whole);
        }
        // A film stays free to take its several excerpts, rather than go to the longest of them.
        let awaits_parts = is_alone(part) && lone_parts[&whole] > 1;
        if is_alone(whole) && is_main_part(share) && !awaits_parts {
            witness(whole, whole_s, Role::Whole, part);
        }
    }

    let mut claims: Vec<_> =
        claims.into_values().filter(|claim| claim.witnesses >= claim.host_size.min(WITNESSES)).collect();
    // The sort is stable, so hosts that tie stay in their order.
    claims.sort_by(|a, b| {
        let by_node = b.node_s.total_cmp(&a.node_s).then(a.node.cmp(&b.node));
        by_node
            .then(a.role.cmp(&b.role))
            .then(b.host_size.cmp(&a.host_size))
            .then(b.share.total_cmp(&a.share))
    });
    claims
}
