//! The strongest hits of each moment of a query.
//!
//! Some pictures look like thousands of others and some like none, so no one threshold suits them all. Each moment
//! has a floor of its own, which rises as better hits come.

use std::cmp::Reverse;

use crate::points::dot_of_cosine;

/// Chance seldom reaches this, so such hits are kept beyond the usual number: they may be a crowd of copies.
const STRONG_DOT: i32 = dot_of_cosine(0.9);

/// The most votes of all moments together, which bounds the memory of a long query.
const MAX_VOTES: usize = 2 << 20;

/// However long the query, a moment may have this many.
const MIN_MOST: usize = 64;

/// For each moment, each item's best dot product, if that is among the strongest. Of equals, the newest
/// are kept.
pub(super) struct Ballots {
    boxes: Vec<Vec<(u32, i32)>>,
    floors: Vec<i32>,
    usual: usize,
    most: usize,
}

impl Ballots {
    /// Keeps the strong items of each moment and `usual` others, and none under `floor`.
    pub(super) fn new(moment_count: usize, usual: usize, floor: i32) -> Ballots {
        let most = (MAX_VOTES / moment_count.max(1)).max(MIN_MOST);
        let usual = usual.min(most);
        Ballots { boxes: vec![Vec::new(); moment_count], floors: vec![floor; moment_count], usual, most }
    }

    #[inline(always)]
    pub(super) fn floor(&self, moment: u32) -> i32 {
        self.floors[moment as usize]
    }

    #[inline]
    pub(super) fn add(&mut self, moment: u32, item: u32, dot: i32) {
        let moment = moment as usize;
        if dot < self.floors[moment] {
            return;
        }
        match self.boxes[moment].last_mut() {
            // An item's neighbouring points often share a cell.
            Some((last, best)) if *last == item => *best = dot.max(*best),
            _ => {
                // Thinning out only in place of growing, and then leaving room, keeps the cost of a vote constant.
                let (len, capacity) = (self.boxes[moment].len(), self.boxes[moment].capacity());
                if len == capacity && len >= self.usual.saturating_mul(2) {
                    self.thin(moment);
                    let votes = &mut self.boxes[moment];
                    votes.reserve_exact(votes.len());
                }
                self.boxes[moment].push((item, dot));
            }
        }
    }

    /// As `(item, moment, dot)`, in order.
    pub(super) fn into_votes(mut self) -> Vec<(u32, u32, i32)> {
        (0..self.boxes.len()).for_each(|moment| self.thin(moment));
        let of_moment =
            |(moment, votes): (u32, Vec<_>)| votes.into_iter().map(move |(item, dot)| (item, moment, dot));
        let mut votes: Vec<_> = (0..).zip(self.boxes).flat_map(of_moment).collect();
        votes.sort_unstable_by_key(|&(item, moment, _)| u64::from(item) << 32 | u64::from(moment));
        votes
    }

    fn thin(&mut self, moment: usize) {
        let votes = &mut self.boxes[moment];
        votes.sort_unstable_by_key(|&(item, dot)| u64::from(item) << 32 | u64::from(!dot.cast_unsigned()));
        votes.dedup_by_key(|&mut (item, _)| item);
        let count = votes.iter().filter(|&&(_, dot)| dot >= STRONG_DOT).count();
        let count = count.saturating_add(self.usual).min(self.most);
        if votes.len() > count {
            let (_, &mut (_, weakest), _) =
                votes.select_nth_unstable_by_key(count - 1, |&(item, dot)| Reverse((dot, item)));
            votes.truncate(count);
            self.floors[moment] = self.floors[moment].max(weakest);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::points::Random;

    #[test]
    fn the_strongest_are_kept_in_bounded_memory() {
        let mut random = Random::new(1);
        for (highest, kept) in [(0.8, 8..9), (0.905, 9..64), (1.0, 64..65)] {
            let mut ballots = Ballots::new(MAX_VOTES / 64, 8, 100);
            let mut best = BTreeMap::new();
            for item in random.sample(0..900, 900) {
                let dot = random.below(dot_of_cosine(highest) as usize) as i32;
                [dot, dot / 2].into_iter().for_each(|dot| ballots.add(3, item, dot));
                best.insert(item, dot);
            }
            assert!(ballots.boxes[3].capacity() <= 2 * 64);
            let mut expected: Vec<_> = best.into_iter().map(|(item, dot)| (item, 3, dot)).collect();
            expected.sort_by_key(|&(item, _, dot)| Reverse((dot, item)));
            expected.truncate(expected.partition_point(|vote| vote.2 >= STRONG_DOT).min(56) + 8);
            expected.sort_unstable();
            assert!(kept.contains(&expected.len()), "{}", expected.len());
            assert_eq!(ballots.into_votes(), expected);
        }
    }
}
