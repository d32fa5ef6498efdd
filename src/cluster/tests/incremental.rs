use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Bond, Group, Pair, Quota, Rules, batch, groups};

const NODES: u32 = 16;

/// Mostly matches between near numbers, which gives cliques, chains and bridges; few distances, which gives ties.
fn pairs() -> impl Strategy<Value = Vec<Pair>> {
    let bond = prop_oneof![
        30 => (0..5u8).prop_map(|tenths| Bond::Match { distance: f32::from(tenths) / 10.0 }),
        1 => Just(Bond::Same),
        2 => Just(Bond::Different),
    ];
    let step = prop_oneof![6 => 1..4u32, 1 => 1..NODES];
    vec((0..NODES, step, bond), 0..60).prop_map(|drawn| {
        let mut pairs = BTreeMap::new();
        for (a, step, bond) in drawn {
            let b = (a + step) % NODES;
            let is_verdict = !matches!(bond, Bond::Match { .. });
            pairs.insert((a.min(b), a.max(b), is_verdict), bond);
        }
        pairs.into_iter().map(|((a, b, _), bond)| (a, b, bond)).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    /// Each change inserts a node or removes it, or gives a bond or takes it back.
    #[test]
    fn equals_the_batch_algorithm_after_any_changes(
        pairs in pairs(),
        changes in vec((0..NODES as usize + 4, any::<prop::sample::Index>()), 0..24),
        insertions in Just((0..NODES).collect::<Vec<_>>()).prop_shuffle(),
        batch_size in 1..12usize,
        (to_all, beyond) in prop_oneof![Just((3, 3)), Just((5, 2)), Just((16, 4))],
    ) {
        let rules = Rules { quota: Quota { to_all, beyond }, max_distance: 0.35 };
        let (mut nodes, mut withheld) = (BTreeSet::new(), BTreeSet::new());
        let mut known: Vec<Group<u32>> = Vec::new();
        let insertions = insertions.into_iter().map(|node| (node as usize, None));
        let changes: Vec<_> = insertions.chain(changes.into_iter().map(|(node, bond)| (node, Some(bond)))).collect();
        for changes in changes.chunks(batch_size) {
            let mut touched = BTreeSet::new();
            for &(node, bond) in changes {
                let node = node as u32;
                if node < NODES {
                    toggle(&mut nodes, node);
                    touched.insert(node);
                    touched.extend(pairs.iter().filter(|it| it.0 == node || it.1 == node).flat_map(|it| [it.0, it.1]));
                } else if let Some(bond) = bond.filter(|_| !pairs.is_empty()) {
                    toggle(&mut withheld, bond.index(pairs.len()));
                    touched.extend([bond.get(&pairs).0, bond.get(&pairs).1]);
                }
            }
            let given = (0..pairs.len()).filter(|index| !withheld.contains(index)).map(|index| pairs[index]);
            let live: Vec<Pair> = given.filter(|(a, b, _)| nodes.contains(a) && nodes.contains(b)).collect();

            let fresh = groups(touched.intersection(&nodes).copied(), &live, rules);
            touched.extend(fresh.iter().flat_map(|group| &group.members));
            known.retain(|group| !group.members.iter().any(|node| touched.contains(node)));
            known.extend(fresh);
            known.sort_by_key(|group| group.members[0]);

            let sets: BTreeSet<_> = known.iter().map(|group| group.members.iter().copied().collect()).collect();
            prop_assert_eq!(sets, batch::clusters(&nodes, &live, rules));
            prop_assert_eq!(&known, &groups(nodes.iter().copied(), &live, rules));
        }
    }
}

fn toggle<T: Ord>(set: &mut BTreeSet<T>, member: T) {
    if !set.remove(&member) {
        set.insert(member);
    }
}
