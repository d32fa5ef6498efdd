//! Items in the order of how near to a query they could be.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::frame::Probe;
use super::node::{Node, WIDTH};
use super::tree::ROOT_BLOCK;
use super::{Column, MalformedBlock};
use crate::points::vectorized;

/// So many leaves are read by their true bounds before any cut-off applies, which takes about 0.1 ms. A small store,
/// or a query that has near copies for all of its hits, is then searched exactly.
const EXACT_LEAVES: usize = 256;

/// What a best-first search has yet to look at: loose items, or the nodes and items of any number of trees.
///
/// Few of them are ever taken, so they wait in bunches, and only each bunch's nearest is in the heap.
#[derive(Default)]
pub(crate) struct Frontier {
    probe: Option<Probe>,
    /// For each tree: a box counts as if it were at its bound over this.
    cutoffs: Vec<f32>,
    bunches: Vec<Bunch>,
    /// The rank of each bunch's nearest entry, and the bunch's place.
    nearest: BinaryHeap<Reverse<(Rank, usize)>>,
    leaf_count: usize,
    max_leaves: usize,
    place_count: usize,
}

/// A lower bound as an integer of the same order.
type Rank = i32;

/// The rank of an entry that is taken, or not used.
const GONE: Rank = Rank::MAX;

struct Bunch {
    /// The tree that the numbers are blocks of, or `None` for items.
    tree: Option<usize>,
    /// Of the box around them all.
    bound: f32,
    numbers: [u32; WIDTH],
    ranks: [Rank; WIDTH],
}

/// An item, or a node of a tree.
pub(super) struct Entry {
    tree: Option<usize>,
    pub(super) number: u32,
    pub(super) bound: f32,
    pub(super) parent_bound: f32,
}

impl Frontier {
    /// Starts from loose items, each with a lower bound on its distance.
    pub(crate) fn of_items(items: &[(u32, f64)]) -> Frontier {
        let mut frontier = Frontier::default();
        for some in items.chunks(WIDTH) {
            frontier.add(None, 0.0, some.iter().map(|&(number, bound)| (number, (bound as f32).next_down())));
        }
        frontier
    }

    /// Starts from a tree for each [cut-off](super::cutoff), all in the probe's frame. If those are 1 and `max_leaves`
    /// is not reached, no item is missed.
    pub(crate) fn of_trees(probe: Probe, cutoffs: Vec<f32>, max_leaves: usize) -> Frontier {
        let trees = 0..cutoffs.len();
        let mut frontier = Frontier { probe: Some(probe), cutoffs, max_leaves, ..Frontier::default() };
        trees.for_each(|tree| frontier.add(Some(tree), 0.0, [(ROOT_BLOCK, 0.0)].into_iter()));
        frontier
    }

    #[cfg(test)]
    pub(super) fn cut_off_at_once(self) -> Frontier {
        Frontier { leaf_count: EXACT_LEAVES, ..self }
    }

    /// The places in the leaves that it has read.
    pub(crate) fn place_count(&self) -> usize {
        self.place_count
    }

    /// The next item that could be within `limit`, which must not grow from call to call. `block` reads a
    /// block of a tree.
    pub(crate) fn next<'a, E: From<MalformedBlock>>(
        &mut self,
        limit: f64,
        block: impl Fn(usize, u32) -> Result<&'a [u8], E>,
    ) -> Result<Option<u32>, E> {
        Ok(self.next_entry(limit, block)?.map(|item| item.number))
    }

    pub(super) fn next_entry<'a, E: From<MalformedBlock>>(
        &mut self,
        limit: f64,
        block: impl Fn(usize, u32) -> Result<&'a [u8], E>,
    ) -> Result<Option<Entry>, E> {
        let reach = self.probe.as_ref().map_or(limit, |probe| probe.reach(limit));
        while let Some(entry) = self.take(rank((reach as f32).next_up())) {
            let Some((tree, probe)) = entry.tree.zip(self.probe.as_ref()) else { return Ok(Some(entry)) };
            let node = Node::from_bytes(block(tree, entry.number)?, entry.number, probe.place.len())
                .ok_or(MalformedBlock { column: Column::Places, block: entry.number })?;
            let (numbers, bounds) = (node.numbers(), node.bounds(probe));
            self.add((!node.is_leaf()).then_some(tree), entry.bound, numbers.iter().copied().zip(bounds));
            if node.is_leaf() {
                self.leaf_count += 1;
                self.place_count += numbers.len();
                if self.leaf_count == EXACT_LEAVES {
                    self.nearest.clear();
                    (0..self.bunches.len()).for_each(|place| self.enqueue(place));
                }
            }
        }
        Ok(None)
    }

    /// Takes at most [`WIDTH`] entries.
    fn add(&mut self, tree: Option<usize>, bound: f32, entries: impl Iterator<Item = (u32, f32)>) {
        let mut bunch = Bunch { tree, bound, numbers: [0; WIDTH], ranks: [GONE; WIDTH] };
        for (slot, (number, bound)) in bunch.numbers.iter_mut().zip(&mut bunch.ranks).zip(entries) {
            (*slot.0, *slot.1) = (number, rank(bound));
        }
        self.bunches.push(bunch);
        self.enqueue(self.bunches.len() - 1);
    }

    fn enqueue(&mut self, place: usize) {
        let bunch = &self.bunches[place];
        let cutoff =
            bunch.tree.filter(|_| self.leaf_count >= EXACT_LEAVES).map_or(1.0, |tree| self.cutoffs[tree]);
        let least = Some(bunch.least()).filter(|&least| least != GONE);
        self.nearest.extend(least.map(|least| Reverse((rank(bound(least) / cutoff), place))));
    }

    /// The nearest entry, if it is within `reach`.
    fn take(&mut self, reach: Rank) -> Option<Entry> {
        loop {
            let Reverse((_, place)) = self.nearest.pop().filter(|Reverse((least, _))| *least <= reach)?;
            let bunch = &mut self.bunches[place];
            if bunch.tree.is_none() || self.leaf_count < self.max_leaves {
                let least = bunch.least();
                let at = bunch.ranks.iter().position(|&rank| rank == least)?;
                bunch.ranks[at] = GONE;
                let (tree, number) = (bunch.tree, bunch.numbers[at]);
                let entry = Entry { tree, number, bound: bound(least), parent_bound: bunch.bound };
                self.enqueue(place);
                return Some(entry);
            }
        }
    }
}

impl Bunch {
    fn least(&self) -> Rank {
        vectorized(
            #[inline(always)]
            || self.ranks.iter().fold(GONE, |least, &rank| least.min(rank)),
        )
    }
}

/// As `f32::total_cmp` orders them.
fn rank(bound: f32) -> Rank {
    flip_negative(bound.to_bits() as Rank)
}

fn bound(rank: Rank) -> f32 {
    f32::from_bits(flip_negative(rank) as u32)
}

fn flip_negative(bits: i32) -> i32 {
    if bits < 0 { bits ^ i32::MAX } else { bits }
}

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
        let blocks = build_tree(&mut Vec::from_iter(
            (0..points.len()).map(|it| (it as u32, frame.place(&to_pivots(it)))),
        ));
        let mut frontier = Frontier::of_trees(frame.probe(&to_pivots(0)), vec![1.0], usize::MAX);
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
            let most = if metric == Metric::L2 { within.len() * 12 / 10 } else { count / 20 };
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
