//! Ranks the items that an index has proposed, and decides how far down the list to verify.

use std::collections::BTreeMap;

use super::{Effort, ballots::Ballots};
use crate::points::{cosine_of_dot, dot_of_cosine};

/// Unrelated points pass this about once in a few thousand pairs; copies do at most moments.
const MIN_COSINE: f32 = 0.46;

const MIN_VOTE_DOT: i32 = dot_of_cosine(MIN_COSINE);

/// Votes add up over this many moments, the length of a short excerpt.
const WINDOW: u32 = 9;

pub(crate) struct Votes {
    parts: Ballots,
    wholes: BTreeMap<u32, f32>,
    moment_count: usize,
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
        let parts = Ballots::new(moment_count, effort.quota.saturating_add(effort.spare_votes), MIN_VOTE_DOT);
        Votes { parts, wholes: BTreeMap::new(), moment_count, effort }
    }

    /// The least dot product that still counts at this moment, for a probe that has `bonus` added to its own.
    #[inline(always)]
    pub(crate) fn floor(&self, moment: u32, bonus: i32) -> i32 {
        (self.parts.floor(moment) - bonus).max(MIN_VOTE_DOT)
    }

    /// Only an item's best dot product at each moment counts.
    #[inline(always)]
    pub(crate) fn add(&mut self, item: u32, moment: u32, dot: i32) {
        self.parts.add(moment, item, dot);
    }

    /// Proposes an item whose signature is at `distance`, a chord length, from the query's.
    pub(crate) fn add_whole(&mut self, item: u32, distance: f32) {
        self.wholes.insert(item, WINDOW as f32 * weight(1.0 - distance * distance / 2.0));
    }

    pub(crate) fn shortlist(self) -> Shortlist {
        let Votes { parts, mut wholes, moment_count, effort } = self;
        let candidate = |own: &[(u32, u32, i32)]| {
            let votes: Vec<_> =
                own.iter().map(|&(_, moment, dot)| (moment, weight(cosine_of_dot(dot)))).collect();
            let item = own[0].0;
            Candidate { item, weight: tally(&votes).max(wholes.remove(&item).unwrap_or(0.0)), votes }
        };
        let mut candidates: Vec<_> = parts.into_votes().chunk_by(|a, b| a.0 == b.0).map(candidate).collect();
        candidates.extend(wholes.into_iter().map(|(item, weight)| Candidate {
            item,
            weight,
            votes: Vec::new(),
        }));
        candidates.retain(|candidate| candidate.weight >= effort.least_weight);
        candidates.sort_by(|a, b| a.weight.total_cmp(&b.weight).then(a.item.cmp(&b.item)));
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
    /// Best last, and of equals the newest.
    candidates: Vec<Candidate>,
    current: Option<Candidate>,
    /// How many matches have voted at each moment of the query.
    matches_at: Vec<usize>,
    match_count: usize,
    misses: usize,
    effort: Effort,
}

impl Shortlist {
    pub(crate) fn len(&self) -> usize {
        self.candidates.len()
    }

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
        assert_eq!(tried(votes, Effort::search(10, 0.99), true), [3, 2, 1]);
    }

    #[test]
    fn a_run_of_misses_ends_the_list() {
        let votes = (0..100).map(|item| (item, 0..9, 0.8));
        assert_eq!(tried(votes.clone(), Effort::INSERTION, false).len(), Effort::INSERTION.patience);
        let counts =
            [0.5, 0.99, 0.997].map(|recall| tried(votes.clone(), Effort::search(1, recall), false).len());
        assert_eq!(counts, [16, 16, 53]);
    }

    #[test]
    fn a_popular_intro_does_not_hide_an_excerpt_of_the_rest() {
        let votes = (0..1000).map(|item| (item, 0..15, 1.0)).chain([(1000, 40..46, 0.8)]);
        let expected: Vec<u32> = (0..1000).rev().take(Effort::INSERTION.quota).chain([1000]).collect();
        assert_eq!(tried(votes, Effort::INSERTION, true), expected);
    }
}
