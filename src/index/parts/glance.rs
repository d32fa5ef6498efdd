//! A quick look for plain copies, with as few of a query's points as will do.
//!
//! Each round asks with more points and looks wider. The items that are hit get rated by all their points, and the
//! look ends once a better item would have shown by now. So a close copy ends it at once.

use super::entries::{RUN_DOT, codes};
use super::{Code, Reach};
use crate::index::ballots::Ballots;
use crate::points::{
    CodeList, PackedBuf, Rows, SHEAF_ROWS, Sink, Sweep, cosine_of_dot, dot, dot_of_cosine, evenly_spaced,
    is_blank,
};

/// For each round, its number of probes, and the share of them that is to find an original at [`ROUND_COSINE`].
const ROUNDS: [(usize, f32); 6] = [(2, 0.0), (4, 0.4), (8, 0.6), (8, 0.8), (16, 0.9), (24, 0.98)];
const ROUND_COSINE: f32 = 0.8;

/// An item's best hit is seldom this much under its likeness.
const HIT_SLACK: f32 = 0.1;

/// Besides those wanted, each round rates this many items.
const SPARE_ITEMS: usize = 2;

/// Steps of this share of a query leave its probes evenly spread, however few are taken.
const GOLDEN_SHARE: f32 = 0.618_034;

/// An item, and the mean cosine between the query's points and their nearest in it.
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
    /// The least likeness that counts, and the one beyond which all count alike. Of equals, the newest come first.
    pub(crate) cosines: [f32; 2],
}

impl Look {
    /// The items that hold the query most nearly, best first. Without a reach, `scan` is taken to be exact.
    ///
    /// `scan` searches with a margin, and `points` gives an item's points, or `None` to leave it out.
    pub(crate) fn take<'a, E>(
        self,
        query: Rows<'_>,
        reach: Option<&Reach>,
        mut scan: impl FnMut(Sweep<'_>, i32, &mut Hits) -> Result<(), E>,
        mut points: impl FnMut(u32) -> Result<Option<Rows<'a>>, E>,
    ) -> Result<Vec<Likeness>, E> {
        let (query, [least, most]) = (codes(query), self.cosines);
        let witnesses = evenly_spaced(query.len(), SHEAF_ROWS).map(|row| &query[row][..]);
        let witnesses = PackedBuf::new(size_of::<Code>(), witnesses.filter(|code| !is_blank(code)));
        let (mut spread, mut probes) = (spread(query), Vec::new());
        let (mut best, mut seen) = (Vec::<Likeness>::new(), Vec::new());
        let to_beat =
            |best: &[Likeness]| best.get(self.wanted.saturating_sub(1)).map_or(least, |last| last.cosine);

        for (count, share) in ROUNDS {
            probes.extend(spread.by_ref().take(count - probes.len()));
            let margin = reach.map_or(0, |reach| reach.margin(ROUND_COSINE, share));
            let floor = dot_of_cosine(to_beat(&best) - HIT_SLACK);
            let ballots = Ballots::new(probes.len(), self.wanted.saturating_add(SHEAF_ROWS), floor);
            let mut hits = Hits { ballots, ceiling: dot_of_cosine(most) };
            let codes = &CodeList::new(size_of::<Code>(), probes.iter().copied());
            scan(Sweep { codes, chosen: &Vec::from_iter(0..probes.len() as u32) }, margin, &mut hits)?;

            let mut left = self.wanted.saturating_add(SPARE_ITEMS);
            for (item, best_dot) in hits.ranked() {
                let is_weak = cosine_of_dot(best_dot) < to_beat(&best) - HIT_SLACK;
                let (false, Err(place)) = (is_weak, seen.binary_search(&item)) else { continue };
                seen.insert(place, item);
                let Some(points) = points(item)? else { continue };
                let cosine = likeness(&witnesses, points).min(most);
                if cosine >= least {
                    let place = best.partition_point(|other| (other.cosine, other.item) > (cosine, item));
                    best.insert(place, Likeness { item, cosine });
                }
                left -= 1;
                if left == 0 {
                    break;
                }
            }
            let miss = 1.0 - reach.map_or(1.0, |reach| reach.share(to_beat(&best), margin));
            if probes.iter().map(|_| miss).product::<f32>() <= 1.0 - self.recall || to_beat(&best) >= most {
                break;
            }
        }
        best.truncate(self.wanted);
        Ok(best)
    }
}

/// The hits of one round.
pub(crate) struct Hits {
    ballots: Ballots,
    ceiling: i32,
}

impl Hits {
    /// Items with their best hits. One strong hit outweighs several weak ones.
    fn ranked(self) -> impl Iterator<Item = (u32, i32)> {
        let tally = |votes: &[(u32, u32, i32)]| {
            let dots = votes.iter().map(|&(_, _, dot)| dot);
            (
                dots.clone().map(|dot| i64::from(dot >> 4).pow(4)).sum::<i64>(),
                votes[0].0,
                dots.max().unwrap_or(0),
            )
        };
        let mut items: Vec<_> = self.ballots.into_votes().chunk_by(|a, b| a.0 == b.0).map(tally).collect();
        items.sort_unstable();
        items.into_iter().rev().map(|(_, item, best_dot)| (item, best_dot))
    }
}

impl Sink for Hits {
    #[inline(always)]
    fn floor(&self, probe: u32) -> i32 {
        self.ballots.floor(probe)
    }

    #[inline(always)]
    fn hit(&mut self, probe: u32, item: u32, dot: i32) {
        self.ballots.add(probe, item, dot.min(self.ceiling));
    }
}

/// Points from all over the query, none blank and none much like an earlier one.
fn spread(query: &[Code]) -> impl Iterator<Item = &[i8]> {
    let (mut taken, most) = (Vec::<&[i8]>::new(), ROUNDS[ROUNDS.len() - 1].0);
    let row = |step| ((0.3 + step as f32 * GOLDEN_SHARE).fract() * query.len() as f32) as usize;
    (0..2 * most).filter_map(move |step| query.get(row(step))).map(|code| &code[..]).filter(move |&code| {
        let is_new = !is_blank(code) && taken.iter().all(|other| dot(other, code) <= RUN_DOT);
        taken.extend(is_new.then_some(code));
        is_new
    })
}

fn likeness(witnesses: &PackedBuf, points: Rows<'_>) -> f32 {
    let best =
        witnesses.view().best(&CodeList::new(size_of::<Code>(), codes(points).iter().map(|it| &it[..])));
    best.iter().map(|&(_, dot)| cosine_of_dot(dot).clamp(0.0, 1.0)).sum::<f32>() / best.len().max(1) as f32
}
