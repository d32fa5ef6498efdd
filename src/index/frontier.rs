//! Items in the order of how near to a query they could be.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::frame::Probe;
use super::tree::Node;
use super::{Column, MalformedBlock};

/// What a best-first search has yet to look at: items, and nodes of any number of trees.
pub(crate) struct Frontier {
    probe: Option<Probe>,
    waiting: BinaryHeap<Reverse<Entry>>,
    leaves_left: usize,
}

#[derive(Clone, Copy)]
struct Entry {
    bound: f32,
    /// The tree that `number` is a block of, or `None` for an item.
    tree: Option<u16>,
    number: u32,
}

impl Frontier {
    /// Starts from loose items, each with a lower bound on its distance.
    pub(crate) fn new(items: impl Iterator<Item = (u32, f64)>) -> Frontier {
        let entry =
            |(number, bound)| Reverse(Entry { bound: (bound as f32).next_down(), tree: None, number });
        Frontier { probe: None, waiting: items.map(entry).collect(), leaves_left: 0 }
    }

    /// Adds the trees `0..count`, which share the probe's frame. Unless `max_leaves` is reached, no item is missed.
    pub(crate) fn with_trees(mut self, probe: Probe, count: usize, max_leaves: usize) -> Frontier {
        let roots = (0..=u16::MAX).take(count).map(|tree| Entry { bound: 0.0, tree: Some(tree), number: 0 });
        self.waiting.extend(roots.map(Reverse));
        Frontier { probe: Some(probe), leaves_left: max_leaves, ..self }
    }

    /// The next item that could be within `limit`, which must not grow from call to call. `block` reads a
    /// block of a tree.
    pub(crate) fn next<'a, E: From<MalformedBlock>>(
        &mut self,
        limit: f64,
        block: impl Fn(usize, u32) -> Result<&'a [u8], E>,
    ) -> Result<Option<u32>, E> {
        let reach = self.probe.as_ref().map_or(limit, |probe| probe.reach(limit));
        let is_within = |bound: f32| f64::from(bound) <= reach;
        while let Some(Reverse(Entry { tree, number, .. })) =
            self.waiting.pop().filter(|it| is_within(it.0.bound))
        {
            let Some((tree, probe)) = tree.zip(self.probe.as_ref()) else { return Ok(Some(number)) };
            if self.leaves_left == 0 {
                continue;
            }
            let malformed = MalformedBlock { column: Column::Places, block: number };
            let node = Node::from_bytes(block(tree.into(), number)?).ok_or(malformed)?;
            self.leaves_left -= usize::from(node.is_leaf());
            let tree = (!node.is_leaf()).then_some(tree);
            for (child, bound) in node.entries(probe).filter(|&(_, bound)| is_within(bound)) {
                // Children follow their parent, so that no walk goes round in a circle.
                if tree.is_some() && child <= number {
                    return Err(malformed.into());
                }
                self.waiting.push(Reverse(Entry { bound, tree, number: child }));
            }
        }
        Ok(None)
    }
}

impl Ord for Entry {
    fn cmp(&self, other: &Entry) -> Ordering {
        self.bound
            .total_cmp(&other.bound)
            .then_with(|| (self.tree, self.number).cmp(&(other.tree, other.number)))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Entry) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Entry) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Entry {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::{Frame, build_tree, frame::CANDIDATES};
    use crate::points::{Metric, Random, Row, fixtures::noise};

    /// The items that the frontier gives within `limit` of item 0, and those that are.
    fn search(metric: Metric, points: &[Vec<f32>], limit: f64) -> (Vec<u32>, Vec<u32>) {
        let distance =
            |a: usize, b: usize| f64::from(metric.distance(Row::F32(&points[a]), Row::F32(&points[b])));
        let (pivots, frame) = Frame::choose(points.len().min(CANDIDATES), metric == Metric::L2, distance);
        let to_pivots = |item| pivots.iter().map(|&pivot| distance(item, pivot)).collect::<Vec<_>>();
        let blocks =
            build_tree((0..points.len()).map(|it| (it as u32, frame.place(&to_pivots(it)))).collect());
        let mut frontier =
            Frontier::new(std::iter::empty()).with_trees(frame.probe(&to_pivots(0)), 1, usize::MAX);
        let block = |_, number: u32| Ok::<_, MalformedBlock>(&blocks[number as usize][..]);
        let given = std::iter::from_fn(|| frontier.next(limit, block).unwrap()).collect();
        (given, (0..points.len() as u32).filter(|&item| distance(0, item as usize) <= limit).collect())
    }

    #[test]
    fn no_item_within_the_limit_is_missed_and_most_others_are() {
        let mut random = Random::new(1);
        for (metric, count) in [(Metric::L2, 5000), (Metric::L1, 4097), (Metric::L2, 4096)] {
            let points: Vec<_> = (0..count).map(|_| noise(&mut random, 5)).collect();
            let (given, within) = search(metric, &points, 0.8);
            assert!(within.len() > 1 && within.iter().all(|item| given.contains(item)));
            let most = if metric == Metric::L2 { within.len() * 11 / 10 } else { count / 20 };
            assert!(given.len() <= most, "{metric}: {} for {}", given.len(), within.len());
        }
    }

    #[test]
    fn outliers_ties_and_wild_scales_lose_nothing() {
        let mut random = Random::new(2);
        for round in 0..300 {
            let (dimension, count) = (1 + random.below(40), 1 + random.below(200));
            let mut point = || {
                let scale = [0.0, 1e-6, 1.0, 1.0, 1.0, 1e4, 1e14][random.below(1 + round % 7)];
                noise(&mut random, dimension)
                    .iter()
                    .map(|it| (it * 4.0).round() * scale)
                    .collect::<Vec<f32>>()
            };
            let points: Vec<_> = (0..count).map(|_| point()).collect();
            let metric = [Metric::L1, Metric::L2][round % 2];
            let limit = metric.distance(Row::F32(&points[0]), Row::F32(&points[random.below(count)]));
            let (given, within) = search(metric, &points, limit.into());
            assert!(within.iter().all(|item| given.contains(item)), "round {round}");
        }
    }
}
