//! The minimum spanning tree of a cloud, from half its table of distances and without keeping that.
//!
//! This is Sibson's SLINK, with each height remembering its edge. The points are added one at a time to a
//! stand-in for the tree, in which each point hangs from a later one, and whose paths have the same longest
//! edges as the tree's.

use crate::points::{Cloud, Entry};

/// The most points in each of two pooled sets, which then take seconds. A [`Key`] has room for 32,768.
pub(super) const MAX_POINTS: usize = 20_000;

/// An edge's length and then its two ends, so that equally long edges have an order too.
type Key = u64;

/// An edge of the tree. There is one for each point but the last.
pub(super) struct Branch {
    pub(super) ends: [usize; 2],
    pub(super) length: f32,
    /// A later point, which this branch's point reaches by edges no longer than this one. Those of these
    /// links that are within some length connect just what all edges within it do.
    pub(super) leader: usize,
}

pub(super) fn spanning_tree(cloud: &Cloud) -> Vec<Branch> {
    let len = cloud.len();
    let (mut keys, mut leaders, mut offers) = (vec![Key::MAX; len], vec![0; len], vec![0; len]);
    cloud.for_each_half_row(Entry::Distance, |new, distances| {
        for (point, (offer, distance)) in offers.iter_mut().zip(distances).enumerate() {
            *offer = Key::from(distance.to_bits()) << 32 | (new as Key) << 16 | point as Key;
        }
        leaders[new.saturating_sub(1)] = new;
        // A point keeps the shorter of its own edge and its way to the new point, and passes the longer on.
        for (point, (key, leader)) in keys[..new].iter_mut().zip(&mut leaders).enumerate() {
            let (offer, old_leader) = (offers[point], *leader);
            offers[old_leader] = offers[old_leader].min(offer.max(*key));
            *leader = std::hint::select_unpredictable(offer < *key, new, old_leader);
            *key = offer.min(*key);
        }
    });
    let branch = |(key, leader): (Key, usize)| Branch {
        ends: [key as u16, (key >> 16) as u16].map(usize::from),
        length: f32::from_bits((key >> 32) as u32),
        leader,
    };
    keys.into_iter().zip(leaders).take(len - 1).map(branch).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::{Floats, Metric, Random, fixtures::noise};

    /// Prim's algorithm, with the same order among equal lengths.
    fn twin(cloud: &Cloud) -> Vec<[usize; 2]> {
        let (len, table) = (cloud.len(), cloud.distances(cloud));
        let (mut inside, mut outside, mut edges) = (vec![0], Vec::from_iter(1..len), Vec::new());
        while !outside.is_empty() {
            let leaving =
                inside.iter().flat_map(|&a| outside.iter().map(move |&b| ([a.min(b), a.max(b)], b)));
            let (edge, reached) =
                leaving.min_by_key(|&([a, b], _)| (table[a * len + b].to_bits(), b, a)).unwrap();
            outside.retain(|&point| point != reached);
            inside.push(reached);
            edges.push(edge);
        }
        edges.sort_unstable();
        edges
    }

    #[test]
    fn it_is_the_tree_that_prim_finds_with_ties_too() {
        let mut random = Random::new(1);
        for trial in 0..120 {
            let (len, dimension) = (1 + random.below(70), 1 + random.below(5));
            let coarsen = |number: f32| if trial % 2 == 0 { number } else { (number * 3.0).round() };
            let numbers = noise(&mut random, len * dimension).into_iter().map(coarsen).collect();
            let metric = [Metric::L1, Metric::L2, Metric::Cosine][trial % 3];
            let cloud = Cloud::new(metric, Floats::new(numbers, dimension));
            let mut edges: Vec<_> = spanning_tree(&cloud).iter().map(|branch| branch.ends).collect();
            edges.sort_unstable();
            assert_eq!(edges, twin(&cloud), "trial {trial}");
        }
    }
}
