//! Ranks the items that an index has proposed, and decides how far down the list to verify.

use std::collections::{BTreeMap, BinaryHeap};

use super::{Effort, ballots::Ballots};
use crate::points::{cosine_of_dot, dot_of_cosine};

/// Unrelated points pass this about once in a few thousand pairs; copies do at most moments.
const MIN_COSINE: f32 = 0.46;

const MIN_VOTE_DOT: i32 = dot_of_cosine(MIN_COSINE);

/// Votes add up over this many moments, the length of a short excerpt.
const WINDOW: u32 = 9;

/// The ends of a match are known to a moment each, so it takes this many to add something to the others.
const NEW_MOMENTS: usize = 3;

/// An outsider is screened at so many of its strongest votes.
const SCREENED_MOMENTS: usize = 3;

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
        let Votes { parts, wholes, moment_count, effort } = self;
        let mut by_item = BTreeMap::from_iter(wholes.keys().map(|&item| (item, Vec::new())));
        for own in parts.into_votes().chunk_by(|a, b| a.0 == b.0) {
            let votes = own.iter().map(|&(_, moment, dot)| (moment, weight(cosine_of_dot(dot))));
            by_item.insert(own[0].0, votes.collect());
        }
        let candidate = |(item, votes): (u32, Vec<_>)| {
            let weight = tally(&votes).max(wholes.get(&item).copied().unwrap_or(0.0));
            (weight >= effort.least_weight).then_some(Candidate { item, weight, votes })
        };
        let candidates = Vec::from_iter(by_item.into_iter().filter_map(candidate));
        let queue = candidates.iter().enumerate().map(|(place, it)| (it.weight.to_bits(), place)).collect();
        let matches_at = vec![0; moment_count];
        Shortlist { candidates, queue, matches_at, match_count: 0, misses: 0, outsiders_left: 0, effort }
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
    /// In the order of their items.
    candidates: Vec<Candidate>,
    /// The bits of a weight, which sort as it does, and a place among the candidates. So of equals the newest is first.
    queue: BinaryHeap<(u32, usize)>,
    /// How many matches show each moment of the query.
    matches_at: Vec<usize>,
    match_count: usize,
    misses: usize,
    outsiders_left: usize,
    effort: Effort,
}

pub(crate) struct Lead {
    pub(crate) item: u32,
    /// After a run of misses it is an *outsider*, and worth comparing only if its pictures fit at one of these moments.
    pub(crate) screen_at: Option<Vec<usize>>,
}

impl Shortlist {
    pub(crate) fn with_outsiders(self, count: usize) -> Shortlist {
        Shortlist { outsiders_left: count, ..self }
    }

    pub(crate) fn len(&self) -> usize {
        self.candidates.len()
    }

    /// The next item to verify. Votes stop counting where the quota is met, so that an intro which thousands share
    /// cannot hide a copy of what follows it.
    pub(crate) fn next(&mut self) -> Option<Lead> {
        let is_outsider = self.misses >= self.effort.patience;
        self.outsiders_left = self.outsiders_left.checked_sub(is_outsider.into())?;
        let place = self.pop()?;
        let candidate = &self.candidates[place];
        let screen_at = is_outsider.then(|| {
            let mut votes = self.open_votes(candidate);
            votes.sort_by(|a, b| b.1.total_cmp(&a.1));
            votes.iter().take(SCREENED_MOMENTS).map(|&(moment, _)| moment as usize).collect()
        });
        Some(Lead { item: candidate.item, screen_at })
    }

    fn pop(&mut self) -> Option<usize> {
        loop {
            let (queued, place) = self.queue.pop()?;
            match self.open_weight(&self.candidates[place]).map(f32::to_bits) {
                Some(weight) if weight < queued => self.queue.push((weight, place)),
                Some(_) => return Some(place),
                None => {}
            }
        }
    }

    /// Takes the moments of the query that the last item shares, which are none unless it matches. One more match
    /// where there are enough is as good as a miss.
    pub(crate) fn report(&mut self, shared_moments: impl IntoIterator<Item = usize>) {
        let (mut shared, mut new) = (0, 0);
        for moment in shared_moments {
            let Some(matches) = self.matches_at.get_mut(moment) else { continue };
            (shared, new) = (shared + 1, new + usize::from(*matches < self.effort.quota));
            *matches += 1;
        }
        self.match_count += usize::from(shared > 0);
        self.misses = if new >= shared.clamp(1, NEW_MOMENTS) { 0 } else { self.misses + 1 };
    }

    /// The weight of the votes that still count, unless they are the least part of all.
    fn open_weight(&self, candidate: &Candidate) -> Option<f32> {
        if self.match_count < self.effort.quota {
            return Some(candidate.weight);
        }
        Some(tally(&self.open_votes(candidate))).filter(|&weight| weight > candidate.weight / 3.0)
    }

    fn open_votes(&self, candidate: &Candidate) -> Vec<(u32, f32)> {
        let is_open = |vote: &(u32, f32)| self.matches_at[vote.0 as usize] < self.effort.quota;
        candidate.votes.iter().copied().filter(is_open).collect()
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

    /// Each item shares the moments of its first ballot, or with `is_match` false none.
    fn tried(ballots: impl IntoIterator<Item = Ballot>, effort: Effort, is_match: bool) -> Vec<u32> {
        let ballots = Vec::from_iter(ballots);
        let mut shortlist = cast(ballots.clone(), Votes::new(90, effort)).shortlist();
        let shared = |item: u32| {
            let first = ballots.iter().find(|ballot| is_match && ballot.0 == item);
            first.into_iter().flat_map(|ballot| ballot.1.clone()).map(|moment| moment as usize)
        };
        std::iter::from_fn(|| {
            shortlist.next().map(|it| it.item).inspect(|&item| shortlist.report(shared(item)))
        })
        .collect()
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
    fn outsiders_follow_the_misses_and_one_that_matches_renews_the_patience() {
        let votes = (0..200).flat_map(|item| [(item, 0..9, 0.6), (item, 20..23, 0.8)]);
        let effort = Effort::search(1, 0.99);
        let mut shortlist = cast(votes, Votes::new(90, effort)).shortlist().with_outsiders(10);
        let mut leads = Vec::new();
        while let Some(lead) = shortlist.next() {
            shortlist.report(if leads.len() == effort.patience + 2 { 0..9 } else { 0..0 });
            leads.push(lead.screen_at);
        }
        let runs = Vec::from_iter(leads.chunk_by(PartialEq::eq).map(|run| (run[0].clone(), run.len())));
        let strongest = Some(vec![20, 21, 22]);
        assert_eq!(runs, [(None, 16), (strongest.clone(), 3), (None, 16), (strongest, 7)]);
    }

    #[test]
    fn a_popular_intro_does_not_hide_an_excerpt_of_the_rest() {
        let votes = (0..1000).map(|item| (item, 0..15, 1.0)).chain([(1000, 40..46, 0.8)]);
        let expected: Vec<u32> = (0..1000).rev().take(Effort::INSERTION.quota).chain([1000]).collect();
        assert_eq!(tried(votes, Effort::INSERTION, true), expected);
    }

    #[test]
    fn videos_that_share_an_intro_and_resemble_the_rest_are_soon_given_up() {
        let sharers = (0..40).flat_map(|item| [(item, 0..15, 1.0), (item, 30..39, 0.8)]);
        let Effort { quota, patience, .. } = Effort::INSERTION;
        let tried = tried(sharers.chain([(40, 30..39, 0.85)]), Effort::INSERTION, true);
        assert_eq!((tried[quota], tried.len()), (40, quota + 1 + patience));
    }
}
