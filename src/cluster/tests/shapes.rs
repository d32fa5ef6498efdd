use std::ops::Range;

use super::{Bond, Pair, Quota, Rules, groups};

const RULES: Rules = Rules { quota: Quota { to_all: 16, beyond: 4 }, max_distance: 0.5 };

fn edge(a: u32, b: u32, distance: f32) -> Pair {
    (a, b, Bond::Match { distance })
}

fn clique(nodes: Range<u32>) -> Vec<Pair> {
    nodes.clone().flat_map(|b| (nodes.start..b).map(move |a| edge(a, b, 0.1))).collect()
}

fn sizes(pairs: &[Pair]) -> Vec<usize> {
    groups(pairs.iter().flat_map(|it| [it.0, it.1]), pairs, RULES).iter().map(|it| it.members.len()).collect()
}

#[test]
fn a_hard_copy_stays_with_a_clique_of_any_size() {
    for size in 2..20 {
        let pairs = [clique(0..size), vec![edge(0, size, 0.4)]].concat();
        assert_eq!(sizes(&pairs), [size as usize + 1]);
    }
}

#[test]
fn one_edge_never_joins_two_groups_even_if_it_is_the_shortest() {
    for distance in [0.0, 0.4] {
        assert_eq!(sizes(&[clique(0..6), clique(6..12), vec![edge(5, 6, distance)]].concat()), [6, 6]);
    }
}

#[test]
fn a_sparse_component_is_cut_at_its_longest_branches() {
    let ring = [0.1, 0.1, 0.3, 0.1, 0.1, 0.4].into_iter().zip(0..).map(|(far, a)| edge(a, (a + 1) % 6, far));
    assert_eq!(sizes(&ring.collect::<Vec<_>>()), [3, 3]);
}

#[test]
fn a_same_verdict_joins_two_clusters_whole() {
    assert_eq!(sizes(&[clique(0..3), clique(3..6), vec![(2, 3, Bond::Same)]].concat()), [6]);
}

#[test]
fn a_different_verdict_cuts_a_clique_in_two() {
    assert_eq!(sizes(&[clique(0..8), vec![(0, 1, Bond::Different)]].concat()), [7, 1]);
}

#[test]
fn thousands_of_near_copies_are_one_cluster() {
    let proposed = |b: u32| {
        (b.saturating_sub(if b > 16 { 4 } else { 16 })..b)
            .map(move |a| edge(a, b, (a * b % 97) as f32 / 1000.0))
    };
    let found = groups([0], &(0..5000).flat_map(proposed).collect::<Vec<_>>(), RULES);
    assert_eq!((found.len(), found[0].members.len(), found[0].density), (1, 5000, 1.0));
}

#[test]
fn a_very_long_chain_needs_no_stack() {
    let chain: Vec<Pair> = (1..50_000).map(|b| edge(b - 1, b, b as f32 / 1e6)).collect();
    assert_eq!(sizes(&chain).into_iter().max(), Some(3));
}
