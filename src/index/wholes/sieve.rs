//! From a query's signature to the items that may be within reach of it, by their keys alone.

use std::cmp::Reverse;
use std::ops::Range;

use super::build::Signed;
use super::list::{List, Owner};
use super::pages;
use crate::index::{Column, MalformedBlock, Stages};
use crate::points::{Row, Rows, prefetch, vectorized};
use crate::signature::{BestSeeds, Key, Keys, Probe, SEED_COUNT, Scheme, Signature, distance_within};

/// Runs and entries lie scattered over the map, so each is asked for this many before its turn.
const LOOK_AHEAD: usize = 8;

/// Further into a run, the processor fetches ahead by itself.
const PREFETCHED_KEYS: usize = 32;

/// A query, signed and probed. It serves every segment of one model.
pub(super) struct Sieve<'a, K: Keys> {
    pub(super) scheme: &'a Scheme<K>,
    pub(super) points: Rows<'a>,
    signature: Signature,
    reach: f32,
    probes: Vec<Probe<K>>,
    /// Short sets choose the same point for many seeds.
    probe_of_seed: [usize; SEED_COUNT],
    pub(super) stages: Stages,
}

/// An item whose points for some of its best seeds may be near the query's.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) item: u32,
    pub(super) best: BestSeeds,
    /// For how many of those.
    pub(super) near_count: u8,
    gap: u32,
}

impl<'a, K: Keys> Sieve<'a, K> {
    /// `None` if the query is blank.
    pub(super) fn new(
        scheme: &'a Scheme<K>,
        points: Rows<'a>,
        reach: f32,
        recall: f32,
        stages: Stages,
    ) -> Option<Sieve<'a, K>> {
        let stage = stages.begin("sign query", "points");
        let signature = Signature::new(&scheme.seeds, points)?;
        stage.end(points.len(), points.len().min(SEED_COUNT));

        let (stage, mut probes) = (stages.begin("choose districts", "districts"), Vec::new());
        let probe_of_seed = signature.map_points(points, |point| {
            probes.push(scheme.probe(point, reach, recall));
            probes.len() - 1
        });
        let chosen = probes.iter().flat_map(|probe| &probe.districts).map(Range::len).sum();
        stage.end(probes.len() * scheme.district_count(), chosen);
        Some(Sieve { scheme, points, signature, reach, probes, probe_of_seed, stages })
    }

    /// Adds a candidate for each entry that passes in the segment that covers `items`.
    pub(super) fn sift<'b, E: From<MalformedBlock>>(
        &self,
        items: Range<u32>,
        block: &mut impl FnMut(Column, u32) -> Result<&'b [u8], E>,
        candidates: &mut Vec<Candidate>,
    ) -> Result<(), E> {
        let stage = self.stages.begin("scan short keys", "points");
        let malformed = |number: usize| MalformedBlock { column: Column::Keys, block: number as u32 };
        let (mut lists, mut runs) = (Vec::with_capacity(SEED_COUNT), Vec::with_capacity(8 * SEED_COUNT));
        for (number, &probe) in pages(items.clone()).flat_map(|_| &self.probe_of_seed).enumerate() {
            let list =
                List::<K>::from_bytes(block(Column::Keys, number as u32)?, self.scheme.district_count());
            lists.push((list.ok_or(malformed(number))?, &self.probes[probe]));
        }
        for (number, (list, probe)) in lists.iter().enumerate() {
            let add = |first, shorts: &'b [K::Short]| {
                runs.extend((!shorts.is_empty()).then_some((number, first, shorts)))
            };
            list.runs(probe, add).ok_or(malformed(number))?;
        }
        let mut passed = Vec::new();
        vectorized(
            #[inline(always)]
            || {
                for (at, &(number, first, shorts)) in runs.iter().enumerate() {
                    if let Some((.., later)) = runs.get(at + LOOK_AHEAD) {
                        prefetch(&later[..later.len().min(PREFETCHED_KEYS)]);
                    }
                    let (key, limit) = (lists[number].1.key.0, lists[number].1.gaps.short);
                    for (entry, short) in shorts.iter().enumerate() {
                        if K::short_gap(&key, short) <= limit {
                            passed.push((number, first + entry));
                        }
                    }
                }
            },
        );
        stage.end(runs.iter().map(|(.., shorts)| shorts.len()).sum(), passed.len());

        let (stage, mut near) = (self.stages.begin("check long keys", "points"), Vec::new());
        vectorized(
            #[inline(always)]
            || {
                for (at, &(number, entry)) in passed.iter().enumerate() {
                    if let Some(&(number, entry)) = passed.get(at + LOOK_AHEAD) {
                        prefetch(&lists[number].0.longs[entry..=entry]);
                    }
                    let (list, probe) = &lists[number];
                    let gap = K::long_gap(&probe.key, &list.shorts[entry], &list.longs[entry]);
                    if gap <= probe.gaps.long {
                        near.push((number, entry, gap));
                    }
                }
            },
        );
        for &(number, entry, gap) in &near {
            let Owner { item, best } = lists[number].0.owners[entry];
            let item = u32::from_le_bytes(item);
            if !items.contains(&item) || best.iter().any(|&seed| usize::from(seed) >= SEED_COUNT) {
                return Err(malformed(number).into());
            }
            candidates.push(Candidate { item, best, near_count: 1, gap });
        }
        stage.end(passed.len(), near.len());
        Ok(())
    }

    /// The seeds of a comparison, in the order in which [`Sieve::distance`] asks about them.
    pub(super) fn seeds(&self, candidate: Candidate) -> [BestSeeds; 2] {
        [self.signature.best_seeds(), candidate.best]
    }

    /// Like [`Sieve::sift`], for one item that is in no list.
    pub(super) fn sift_one(&self, signed: &Signed<K>) -> Option<Candidate> {
        let is_near = |&(&seed, (short, long)): &(&u8, &Key<K>)| {
            let Probe { key, gaps, .. } = &self.probes[self.probe_of_seed[usize::from(seed)]];
            K::short_gap(&key.0, short) <= gaps.short && K::long_gap(key, short, long) <= gaps.long
        };
        let near_count = signed.best.iter().zip(&signed.keys).filter(is_near).count() as u8;
        (near_count > 0).then_some(Candidate { item: 0, best: signed.best, near_count, gap: 0 })
    }

    /// The ranked distance to a candidate, or infinity if it is beyond the reach.
    /// `apart` measures from the query's point for a seed to the item's, and its `None` is passed on.
    pub(super) fn distance(
        &self,
        candidate: Candidate,
        mut apart: impl FnMut(u8, Row<'_>) -> Option<f32>,
    ) -> Option<f32> {
        let far_count = candidate.best.len().saturating_sub(candidate.near_count.into());
        let apart = |seed| apart(seed, self.points.row(self.signature.row(seed)));
        distance_within(self.seeds(candidate), self.reach, far_count, apart)
    }
}

/// Each item once: first those with the most entries that passed, and among them the nearest.
pub(super) fn likeliest_first(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.sort_unstable_by_key(|candidate| candidate.item);
    let rank = |entries: &[Candidate]| {
        let gap = entries.iter().map(|entry| entry.gap).fold(0, u32::max);
        Candidate { near_count: entries.len() as u8, gap, ..entries[0] }
    };
    let mut ranked: Vec<_> = candidates.chunk_by(|a, b| a.item == b.item).map(rank).collect();
    ranked.sort_unstable_by_key(|candidate| (Reverse(candidate.near_count), candidate.gap, candidate.item));
    ranked
}
