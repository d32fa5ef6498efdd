//! Ranks the items that an index has proposed, and decides how far down the list to verify.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::points::{CODE_NORM, dot_of_cosine};

/// Unrelated points pass this about once in a few thousand pairs; copies do at most moments.
const MIN_COSINE: f32 = 0.46;

pub(crate) const MIN_VOTE_DOT: i32 = dot_of_cosine(MIN_COSINE);

/// The matches that an insertion looks for at each moment. It bounds the edges of a large group.
pub(crate) const LINKS_PER_ITEM: usize = 16;

/// Votes add up over this many moments, the length of a short excerpt.
const WINDOW: u32 = 9;

/// Chance gives votes in proportion to the query's length times the store's size, so each moment keeps only
/// its share of this many, the strongest. That is 64 in three hours, and thousands in a few minutes.
const MAX_VOTES: usize = 2 << 20;

/// How long a shortlist goes on.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// The matches that are wanted at each moment of the query.
    pub(crate) quota: usize,
    /// The misses in a row after which the rest are taken to be misses too.
    pub(crate) patience: usize,
    /// Candidates with fewer votes are not tried. One copy in 300 has under 0.3.
    pub(crate) least_weight: f32,
    /// Whether the query asks with its unlikely probes too.
    pub(crate) is_thorough: bool,
}

impl Effort {
    pub(crate) const INSERTION: Effort =
        Effort { quota: LINKS_PER_ITEM, patience: 4, least_weight: 0.3, is_thorough: false };

    /// Looks past `top`, since the order of votes is not quite that of scores.
    pub(crate) fn search(top: usize) -> Effort {
        Effort {
            quota: top.saturating_add(LINKS_PER_ITEM),
            patience: 16,
            least_weight: 0.0,
            is_thorough: true,
        }
    }
}

pub(crate) struct Votes {
    /// For each moment, items with their dot products.
    parts: Vec<Vec<(u32, i32)>>,
    wholes: BTreeMap<u32, f32>,
    votes_per_moment: usize,
    effort: Effort,
}

#[derive(Clone)]
struct Candidate {
    item: u32,
    weight: f32,
    /// The weight of its vote at each moment that has one, in order.
    votes: Vec<(u32, f32)>,
}

impl Votes {
    pub(crate) fn new(moment_count: usize, effort: Effort) -> Votes {
        let votes_per_moment = (MAX_VOTES / moment_count.max(1)).max(effort.quota);
        Votes { parts: vec![Vec::new(); moment_count], wholes: BTreeMap::new(), votes_per_moment, effort }
    }

    /// Only an item's best dot product at each moment counts.
    pub(crate) fn add(&mut self, item: u32, moment: u32, dot: i32) {
        let votes = &mut self.parts[moment as usize];
        // Thinning out only in place of growing, and then leaving room, keeps the cost of a vote constant.
        if votes.len() == votes.capacity() {
            keep_strongest(votes, self.votes_per_moment);
            votes.reserve_exact(votes.len().max(1));
        }
        votes.push((item, dot));
    }

    /// Proposes an item whose signature is at `distance`, a chord length, from the query's.
    pub(crate) fn add_whole(&mut self, item: u32, distance: f32) {
        self.wholes.insert(item, WINDOW as f32 * weight(1.0 - distance * distance / 2.0));
    }

    pub(crate) fn shortlist(self) -> Shortlist {
        let Votes { parts, wholes, votes_per_moment, effort } = self;
        let moment_count = parts.len();
        let mut by_item: BTreeMap<u32, Vec<(u32, f32)>> =
            wholes.keys().map(|&item| (item, Vec::new())).collect();
        for (moment, mut votes) in (0..).zip(parts) {
            keep_strongest(&mut votes, votes_per_moment);
            for (item, dot) in votes {
                by_item.entry(item).or_default().push((moment, weight(dot as f32 / CODE_NORM.powi(2))));
            }
        }
        let candidate = |(item, votes): (u32, Vec<_>)| {
            let weight = tally(&votes).max(wholes.get(&item).copied().unwrap_or(0.0));
            Candidate { item, weight, votes }
        };
        let mut candidates: Vec<_> = by_item.into_iter().map(candidate).collect();
        candidates.retain(|candidate| candidate.weight >= effort.least_weight);
        candidates.sort_by(|a, b| a.weight.total_cmp(&b.weight).then(b.item.cmp(&a.item)));
        Shortlist {
            candidates,
            current: None,
            matches_at: vec![0; moment_count],
            match_count: 0,
            misses: 0,
            effort,
        }
    }
}

/// Keeps each item's best vote, and of those the `count` strongest, whatever order they came in.
fn keep_strongest(votes: &mut Vec<(u32, i32)>, count: usize) {
    votes.sort_unstable_by_key(|&(item, dot)| (item, Reverse(dot)));
    votes.dedup_by_key(|&mut (item, _)| item);
    if votes.len() > count {
        votes.select_nth_unstable_by_key(count, |&(item, dot)| (Reverse(dot), item));
        votes.truncate(count);
    }
}

/// Chance gives many weak votes, so one strong vote outweighs several.
fn weight(cosine: f32) -> f32 {
    (cosine - MIN_COSINE + 0.05).max(0.0).powi(2)
}

/// The best window's votes, and a little for the rest, which puts whole copies before excerpts.
fn tally(votes: &[(u32, f32)]) -> f32 {
    let sum = |votes: &[(u32, f32)]| votes.iter().map(|&(_, weight)| weight).sum::<f32>();
    let window = |first: usize| {
        let len = votes[first..].iter().take_while(|vote| vote.0 < votes[first].0 + WINDOW).count();
        sum(&votes[first..first + len])
    };
    let best = (0..votes.len()).map(window).fold(0.0, f32::max);
    best * (1.0 + (sum(votes) / best.max(f32::MIN_POSITIVE)).max(1.0).ln() / 4.0)
}

/// Candidates, best first, for as long as verifying them is worth while.
#[derive(Clone)]
pub(crate) struct Shortlist {
    /// Best last.
    candidates: Vec<Candidate>,
    current: Option<Candidate>,
    /// How many matches have voted at each moment of the query.
    matches_at: Vec<usize>,
    match_count: usize,
    misses: usize,
    effort: Effort,
}

impl Shortlist {
    /// The next item to verify. Those whose votes fall where the quota is met are passed over, so
    /// that an intro which thousands share cannot hide a copy of what follows it.
    pub(crate) fn next(&mut self) -> Option<u32> {
        while self.misses < self.effort.patience {
            let candidate = self.candidates.pop()?;
            if self.is_wanted(&candidate) {
                return Some(self.current.insert(candidate).item);
            }
        }
        None
    }

    /// Takes the verdict on the item that `next` gave last.
    pub(crate) fn report(&mut self, is_match: bool) {
        let Some(candidate) = self.current.take() else { return };
        if !is_match {
            self.misses += 1;
            return;
        }
        (self.misses, self.match_count) = (0, self.match_count + 1);
        let strongest = candidate.votes.iter().map(|&(_, weight)| weight).fold(0.0, f32::max);
        for &(moment, _) in candidate.votes.iter().filter(|&&(_, weight)| weight >= strongest / 4.0) {
            self.matches_at[moment as usize] += 1;
        }
    }

    fn is_wanted(&self, candidate: &Candidate) -> bool {
        if self.match_count < self.effort.quota {
            return true;
        }
        let is_open = |vote: &(u32, f32)| self.matches_at[vote.0 as usize] < self.effort.quota;
        let open: Vec<(u32, f32)> = candidate.votes.iter().copied().filter(is_open).collect();
        tally(&open) > candidate.weight / 3.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Ballot = (u32, std::ops::Range<u32>, f32);

    fn cast(ballots: impl IntoIterator<Item = Ballot>, mut votes: Votes) -> Votes {
        for (item, moments, cosine) in ballots {
            moments.for_each(|moment| votes.add(item, moment, dot_of_cosine(cosine)));
        }
        votes
    }

    fn tried(ballots: impl IntoIterator<Item = Ballot>, effort: Effort, is_match: bool) -> Vec<u32> {
        let mut shortlist = cast(ballots, Votes::new(90, effort)).shortlist();
        std::iter::from_fn(|| shortlist.next().inspect(|_| shortlist.report(is_match))).collect()
    }

    #[test]
    fn whole_copies_come_before_excerpts_and_those_before_chance() {
        let votes = [(1, 0..90, 0.5), (2, 30..39, 0.9), (3, 0..90, 0.9)];
        assert_eq!(tried(votes, Effort::search(10), true), [3, 2, 1]);
    }

    #[test]
    fn a_long_query_keeps_only_the_strongest_votes_of_each_moment() {
        let chance = |items: std::ops::Range<u32>| items.map(|item| (item, 0..9, 0.7));
        let ballots = chance(0..5000).chain([(4000, 0..9, 0.9)]).chain(chance(3000..9000));
        let votes = cast(ballots, Votes::new(MAX_VOTES / 64, Effort::INSERTION));
        assert!(votes.parts.iter().all(|votes| votes.capacity() <= 2 * 64));
        let items: Vec<u32> = votes.shortlist().candidates.iter().rev().map(|it| it.item).collect();
        assert_eq!(items, [4000].into_iter().chain(0..63).collect::<Vec<_>>());
    }

    #[test]
    fn a_run_of_misses_ends_the_list() {
        let votes = (0..100).map(|item| (item, 0..9, 0.8));
        assert_eq!(tried(votes, Effort::INSERTION, false).len(), Effort::INSERTION.patience);
    }

    #[test]
    fn a_popular_intro_does_not_hide_an_excerpt_of_the_rest() {
        let votes = (0..1000).map(|item| (item, 0..15, 1.0)).chain([(1000, 40..46, 0.8)]);
        let expected: Vec<u32> = (0..LINKS_PER_ITEM as u32).chain([1000]).collect();
        assert_eq!(tried(votes, Effort::INSERTION, true), expected);
    }
}
