//! Scenarios, and a property test that holds the incremental clustering to an obvious batch one.

mod attachment;
mod batch;
mod incremental;
mod shapes;

use std::collections::BTreeMap;
use std::convert::Infallible;

use super::{Bond, Group, Quota, Rules, regroup};

type Pair = (u32, u32, Bond);

/// `regroup` over a list of bonds.
fn groups(touched: impl IntoIterator<Item = u32>, pairs: &[Pair], rules: Rules) -> Vec<Group<u32>> {
    let mut bonds: BTreeMap<u32, Vec<(u32, Bond)>> = BTreeMap::new();
    for &(a, b, bond) in pairs {
        bonds.entry(a).or_default().push((b, bond));
        bonds.entry(b).or_default().push((a, bond));
    }
    regroup(touched, |node| Ok::<_, Infallible>(bonds.get(&node).cloned().unwrap_or_default()), rules)
        .unwrap()
}
