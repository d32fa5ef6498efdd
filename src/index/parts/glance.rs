//! A quick look for plain copies, with as few of a query's points as will do.
//!
//! Each round asks with more points and looks wider. A query leaves once an item better than those that it has would
//! have shown by now, so a close copy ends it at once. Many queries go through the rounds together.

use std::cmp::Reverse;
use std::ops::Range;

use super::Reach;
use super::entries::{RUN_DOT, codes};
use crate::points::{
    CODE_LEN, Code, CodeList, Rows, Sink, Sweep, cosine_of_dot, dot, dot_of_cosine, is_blank,
};

/// For each round, its probes, and the share of them that is to find an original at [`ROUND_COSINE`].
const ROUNDS: [(Range<usize>, f32); 5] =
    [(0..1, 0.5), (1..2, 0.6), (2..4, 0.7), (4..8, 0.8), (0..MAX_PROBES, 0.97)];
const ROUND_COSINE: f32 = 0.8;
const MAX_PROBES: usize = 12;

/// The likeliest item's hits are seldom this much under the best of all.
const GREEDY_SLACK: i32 = dot_of_cosine(0.1);

/// Steps of this share of a query leave its probes evenly spread, however few are taken.
const GOLDEN_SHARE: f32 = 0.618_034;

/// An item, and the mean cosine of its hits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Likeness {
    pub(crate) item: u32,
    pub(crate) cosine: f32,
}

/// What a glance looks for.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    /// The most items to give.
    pub(crate) wanted: usize,
    /// Each is missed with a probability of about 1 less this.
    pub(crate) recall: f32,
    /// The least hit that counts, and the one beyond which all count alike. Of equals, the newest come first.
    pub(crate) cosines: [f32; 2],
    /// The probes that have to hit an item, if the query has so many.
    pub(crate) least_hits: usize,
    /// Whether to drop hits far under the best so far, which is right only if the best item is wanted.
    pub(crate) is_greedy: bool,
}

impl Look {
    /// For each query, the items that it hits most strongly, best first. Without a reach, `scan` is taken to be exact.
    pub(crate) fn take<E>(
        self,
        queries: &[Rows<'_>],
        reach: Option<&Reach>,
        mut scan: impl FnMut(Sweep<'_>, i32, &mut Round) -> Result<(), E>,
        mut is_wanted: impl FnMut(u32) -> Result<bool, E>,
    ) -> Result<Vec<Vec<Likeness>>, E> {
        let mut askers: Vec<_> = queries.iter().map(|&query| Asker::new(codes(query), self)).collect();
        let (mut open, mut ranked) = (Vec::from_iter(0..askers.len()), Vec::new());
        let margins = ROUNDS.map(|(_, share)| reach.map_or(0, |reach| reach.margin(ROUND_COSINE, share)));
        let shares = margins.map(|margin| reach.map(|reach| reach.shares(margin)));

        for (round, (slots, _)) in ROUNDS.into_iter().enumerate() {
            let mut probes = Vec::with_capacity(open.len() * slots.len());
            for &asker in &open {
                probes.extend(askers[asker].ask(slots.clone(), round).map(|slot| (asker, slot)));
            }
            let codes = probes.iter().map(|&(asker, slot)| &askers[asker].probes[slot][..]);
            let codes = CodeList::new(CODE_LEN, codes);
            scan(codes.all(), margins[round], &mut Round { look: self, probes, askers: &mut askers })?;

            for number in std::mem::take(&mut open) {
                let asker = &mut askers[number];
                asker.rank(self.least_hits, &mut ranked);
                asker.best.clear();
                for &(_, item, dot) in &ranked {
                    if asker.best.len() < self.wanted && is_wanted(item)? {
                        asker.best.push(Likeness { item, cosine: cosine_of_dot(dot) });
                    }
                }
                let to_beat =
                    asker.best.get(self.wanted.saturating_sub(1)).map_or(self.cosines[0], |it| it.cosine);
                let miss =
                    |&round: &u8| shares[usize::from(round)].map_or(0.0, |shares| 1.0 - shares.at(to_beat));
                let is_sure =
                    asker.rounds[..asker.count].iter().map(miss).product::<f32>() <= 1.0 - self.recall;
                if !is_sure || slots.end < self.least_hits {
                    open.push(number);
                }
            }
            if open.is_empty() {
                break;
            }
        }
        Ok(askers.into_iter().map(|asker| asker.best).collect())
    }
}

/// One query's part in a glance.
struct Asker<'a> {
    query: &'a [Code],
    /// The first `count` are taken: none blank, and none much like another.
    probes: [&'a Code; MAX_PROBES],
    count: usize,
    /// The points that were tried for that.
    steps: usize,
    /// The last round in which each probe asked.
    rounds: [u8; MAX_PROBES],
    floor: i32,
    /// Items, probes and products.
    hits: Vec<(u32, u8, i32)>,
    best: Vec<Likeness>,
}

impl<'a> Asker<'a> {
    fn new(query: &'a [Code], look: Look) -> Asker<'a> {
        let (probes, floor) = ([&[0; CODE_LEN]; MAX_PROBES], dot_of_cosine(look.cosines[0]));
        let hits = Vec::with_capacity(MAX_PROBES);
        Asker { query, probes, count: 0, steps: 0, rounds: [0; MAX_PROBES], floor, hits, best: Vec::new() }
    }

    /// The probes that ask in this round: these, or if there are none of them then the earlier ones again.
    fn ask(&mut self, slots: Range<usize>, round: usize) -> Range<usize> {
        while self.count < slots.end && self.steps < 2 * MAX_PROBES {
            let row = ((0.4 + self.steps as f32 * GOLDEN_SHARE).fract() * self.query.len() as f32) as usize;
            self.steps += 1;
            let is_new =
                |code: &&Code| self.probes[..self.count].iter().all(|other| dot(*other, *code) <= RUN_DOT);
            // The search goes on from a blank point, since most of a video may be blank.
            let mut shown = self.query.iter().skip(row).chain(self.query).filter(|code| !is_blank(*code));
            if let Some(code) = shown.next().filter(is_new) {
                self.probes[self.count] = code;
                self.count += 1;
            }
        }
        let slots = if slots.start < self.count { slots.start..self.count } else { 0..self.count };
        self.rounds[slots.clone()].fill(round as u8);
        slots
    }

    /// Fills `ranked` with each item's weight, number and mean hit, best first. A strong hit outweighs several weak ones.
    fn rank(&mut self, least_hits: usize, ranked: &mut Vec<(u64, u32, i32)>) {
        self.hits.retain(|&(_, _, dot)| dot >= self.floor);
        self.hits.sort_unstable_by_key(|&(item, slot, dot)| (item, slot, Reverse(dot)));
        self.hits.dedup_by_key(|&mut (item, slot, _)| (item, slot));
        let tally = |own: &[(u32, u8, i32)]| {
            let dots = own.iter().map(|&(_, _, dot)| dot);
            let weight = dots.clone().map(|dot| u64::from(dot.unsigned_abs() >> 5).pow(6)).sum();
            (weight, own[0].0, dots.sum::<i32>() / own.len() as i32)
        };
        ranked.clear();
        let by_item = self.hits.chunk_by(|a, b| a.0 == b.0);
        ranked.extend(by_item.filter(|own| own.len() >= least_hits.min(self.count)).map(tally));
        ranked.sort_unstable_by_key(|&tally| Reverse(tally));
    }
}

/// Takes the hits of one round.
pub(crate) struct Round<'r, 'a> {
    look: Look,
    /// For each probe, its asker and its number there.
    probes: Vec<(usize, usize)>,
    askers: &'r mut [Asker<'a>],
}

impl Sink for Round<'_, '_> {
    #[inline(always)]
    fn floor(&self, probe: u32) -> i32 {
        self.askers[self.probes[probe as usize].0].floor
    }

    #[inline(always)]
    fn hit(&mut self, probe: u32, item: u32, dot: i32) {
        let (asker, slot) = self.probes[probe as usize];
        let (asker, dot) = (&mut self.askers[asker], dot.min(dot_of_cosine(self.look.cosines[1])));
        if dot >= asker.floor {
            asker.hits.push((item, slot as u8, dot));
            if self.look.is_greedy {
                asker.floor = asker.floor.max(dot - GREEDY_SLACK);
            }
        }
    }
}
