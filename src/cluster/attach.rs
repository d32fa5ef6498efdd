//! Attaches excerpts, and videos that add a little to a copy, to the groups of whole copies.

use std::collections::BTreeMap;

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

/// For each lone node that attaches, the first member of its group.
///
/// `groups` are the members of the groups, each in order; a node that is in none is alone, and can be attached to
/// as well. `parts` names each pair once, in any order. `matches` tells whether two nodes share any footage.
///
/// No node both attaches and is attached to, so no two groups are joined. Two sources inside a compilation look
/// just like two excerpts of a film, so a group takes its longest part, and then only parts that match all those
/// that it has.
pub(crate) fn attach<'a, N: Copy + Ord + 'a, E>(
    groups: impl IntoIterator<Item = &'a [N]>,
    parts: &[Part<N>],
    mut matches: impl FnMut(N, N) -> Result<bool, E>,
) -> Result<BTreeMap<N, N>, E> {
    let mut attached = BTreeMap::new();
    // Each group that has taken a node, with those that it took as parts.
    let mut parts_taken: BTreeMap<N, Vec<N>> = BTreeMap::new();
    'claims: for claim in claims(groups, parts) {
        let is_free = !attached.contains_key(&claim.node) && !parts_taken.contains_key(&claim.node);
        if !is_free || attached.contains_key(&claim.host) {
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
        attached.insert(claim.node, claim.host);
    }
    Ok(attached)
}

/// What a lone node is to a group.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Part,
    Whole,
}

/// A lone node's case for attaching to a group.
struct Claim<N> {
    node: N,
    node_s: f32,
    role: Role,
    /// The first member of the group.
    host: N,
    host_size: usize,
    witnesses: usize,
    /// The most that the part fills of the whole.
    share: f32,
}

/// The claims that have enough witnesses: the longest node's first, and of those the best first.
fn claims<'a, N: Copy + Ord + 'a>(
    groups: impl IntoIterator<Item = &'a [N]>,
    parts: &[Part<N>],
) -> Vec<Claim<N>> {
    let group_of: BTreeMap<N, &[N]> =
        groups.into_iter().flat_map(|members| members.iter().map(move |&node| (node, members))).collect();
    let first_and_size = |node| group_of.get(&node).map_or((node, 1), |members| (members[0], members.len()));
    let is_alone = |node| first_and_size(node).1 == 1;

    let mut lone_parts: BTreeMap<N, usize> = BTreeMap::new();
    for link in parts.iter().filter(|link| is_alone(link.part)) {
        *lone_parts.entry(link.whole).or_default() += 1;
    }

    let mut claims = BTreeMap::new();
    for &Part { part, whole, inclusion: Inclusion { part_s, whole_s, share } } in parts {
        let mut witness = |node, node_s, role, member| {
            let (host, host_size) = first_and_size(member);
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
        if is_alone(whole) && share > MAIN_PART_SHARE && !awaits_parts {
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
