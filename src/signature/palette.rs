//! Quadrant histograms with their bins merged into fewer colours.
//!
//! Merging bins can only lower l1, so these keys are true bounds. Bins merge where the store's own look-alikes
//! least often differ in opposite ways. T** would not do here: to keep 99% of the matches of real clips, it lets
//! a tenth of all items through.

use std::array;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::Seeds;
use super::keys::{Gaps, Key, Keys};
use crate::points::{QUADRANTS, Row, dominant_bins, rest_scale, vectorized};

/// The colours of a quadrant in the short key, which is then one vector of AVX-512.
const SHORT_COLOURS: usize = 16;

/// And in the long key. On real clips it passes a quarter more pairs than are within 3; half as many colours
/// would pass three times as many.
const LONG_COLOURS: usize = 64;

/// The steps of a key in a whole quadrant.
const STEPS: f32 = u8::MAX as f32;

/// In place of a quadrant's dominant bin.
const NO_BIN: u8 = u8::MAX;
/// Shares may add up to a little over 1, so two can exceed a half.
const SEVERAL_BINS: u8 = u8::MAX - 1;

/// The pairs of points that merging is learned from.
const PAIRS: usize = 512;

/// A point is paired with the nearest of this many others, since look-alikes are what keys must tell apart.
const PARTNERS: usize = 32;

/// For each bin of a quadrant, its colour in the long key; and for each of those, its colour in the short key.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Palette {
    long: Vec<u8>,
    short: Vec<u8>,
}

/// Where a bin dominates a quadrant, the shares are those of the rest, scaled up as the metric does.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Shares {
    dominant: [u8; QUADRANTS],
    shares: [[u8; LONG_COLOURS]; QUADRANTS],
}

impl Keys for Palette {
    type Short = [u8; QUADRANTS * SHORT_COLOURS];
    type Long = Shares;

    fn learn(seeds: &Seeds, sample: &[Row<'_>]) -> Option<Palette> {
        let bins = sample.first()?.widened().len() / QUADRANTS;
        if !(1..usize::from(SEVERAL_BINS)).contains(&bins) {
            return None;
        }
        let mut differences = differences(seeds, sample, bins);
        let long = merge(&mut differences, LONG_COLOURS);
        Some(Palette { long, short: merge(&mut differences, SHORT_COLOURS) })
    }

    fn key(&self, _: &Seeds, point: Row<'_>) -> Key<Palette> {
        let (mut point, bins) = (point.widened().into_owned(), self.long.len().max(1));
        point.resize(QUADRANTS * bins, 0.0);
        let (mut dominant, mut scales) = ([NO_BIN; QUADRANTS], [1.0; QUADRANTS]);
        let mut short = [[0.0; QUADRANTS]; SHORT_COLOURS];
        let short_colour = |long| self.short.get(long).map_or(0, |&it| usize::from(it) % SHORT_COLOURS);
        let long_colour = |bin| self.long.get(bin).map_or(0, |&it| usize::from(it) % LONG_COLOURS);
        for at in dominant_bins(&point) {
            let (quadrant, bin, share) = (at / bins, at % bins, std::mem::take(&mut point[at]));
            dominant[quadrant] = if dominant[quadrant] == NO_BIN { bin as u8 } else { SEVERAL_BINS };
            scales[quadrant] = rest_scale(share);
            short[short_colour(long_colour(bin))][quadrant] += share;
        }
        let mut long = [[0.0; QUADRANTS]; LONG_COLOURS];
        for bin in 0..bins {
            add(&mut long[long_colour(bin)], array::from_fn(|quadrant| point[quadrant * bins + bin]));
        }
        long.iter().enumerate().for_each(|(colour, &shares)| add(&mut short[short_colour(colour)], shares));

        let steps = |share: f32| (share * STEPS + 0.5) as u8;
        let shares =
            array::from_fn(|quadrant| array::from_fn(|at| steps(long[at][quadrant] * scales[quadrant])));
        (
            array::from_fn(|at| steps(short[at % SHORT_COLOURS][at / SHORT_COLOURS])),
            Shares { dominant, shares },
        )
    }

    #[inline(always)]
    fn short_gap(a: &Self::Short, b: &Self::Short) -> u32 {
        l1(a, b)
    }

    #[inline(always)]
    fn long_gap((own_short, own): &Key<Palette>, short: &Self::Short, long: &Shares) -> u32 {
        let mut gap = 0;
        for quadrant in 0..QUADRANTS {
            gap += match (own.dominant[quadrant], long.dominant[quadrant]) {
                (SEVERAL_BINS, _) | (_, SEVERAL_BINS) => 0,
                (a, b) if a == b => l1(&own.shares[quadrant], &long.shares[quadrant]),
                _ => l1::<SHORT_COLOURS>(&own_short.as_chunks().0[quadrant], &short.as_chunks().0[quadrant]),
            };
        }
        gap
    }

    /// Rounding widens a gap by at most a step for each colour, and one more covers the error of sums of floats.
    /// Where a bin dominates, the distance can be far below l1, and so below the short gap.
    fn bounds((_, long): &Key<Palette>, reach: f32) -> Gaps {
        let bound = |colours: usize| (reach * STEPS + (QUADRANTS * colours + 1) as f32).ceil() as u32;
        let short = if long.dominant == [NO_BIN; QUADRANTS] { bound(SHORT_COLOURS) } else { u32::MAX };
        Gaps { short, long: bound(LONG_COLOURS) }
    }
}

/// In this form it compiles to one sum of absolute differences of the widest vector.
#[inline(always)]
fn l1<const N: usize>(a: &[u8; N], b: &[u8; N]) -> u32 {
    let (mut differences, mut sum) = ([0; N], 0);
    for at in 0..N {
        differences[at] = a[at].max(b[at]) - a[at].min(b[at]);
    }
    for difference in &differences {
        sum += u32::from(*difference);
    }
    sum
}

#[inline(always)]
fn add(sums: &mut [f32; QUADRANTS], shares: [f32; QUADRANTS]) {
    *sums = array::from_fn(|quadrant| sums[quadrant] + shares[quadrant]);
}

/// For each bin, its differences in each quadrant of each pair, in whole steps, so that their sums are exact.
fn differences(seeds: &Seeds, sample: &[Row<'_>], bins: usize) -> Vec<Vec<i16>> {
    const FINE_STEPS: f32 = 4096.0;
    let (mut differences, mut distances) = (vec![Vec::new(); bins], Vec::new());
    for (number, &point) in sample.iter().enumerate().take(PAIRS) {
        let others = &sample[number..sample.len().min(number + PARTNERS)];
        seeds.metric.distances(point, others, &mut distances);
        let unlike = others.iter().zip(&distances).filter(|&(_, &distance)| distance > seeds.radius);
        let Some((partner, _)) = unlike.min_by(|a, b| a.1.total_cmp(b.1)) else { continue };
        for (at, (a, b)) in point.widened().iter().zip(&*partner.widened()).enumerate() {
            differences[at % bins].push(((a - b) * FINE_STEPS) as i16);
        }
    }
    differences
}

/// Merges the two colours that lose the least l1 by it, until `count` are left. Gives each old colour's new one.
fn merge(colours: &mut Vec<Vec<i16>>, count: usize) -> Vec<u8> {
    let mut members: Vec<Vec<usize>> = (0..colours.len()).map(|colour| vec![colour]).collect();
    let mut merged = vec![0; colours.len()];
    let mut losses: Vec<Vec<u32>> =
        (0..colours.len()).map(|a| (0..a).map(|b| loss(&colours[a], &colours[b])).collect()).collect();
    while colours.len() > count {
        // Colours that the sample lacks all tie. They spread over small groups, in case later items have them.
        let cost = |&(a, b): &(usize, usize)| (losses[a][b], members[a].len() + members[b].len(), a - b);
        let pairs = (0..colours.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let Some((gone, kept)) = pairs.min_by_key(cost) else { break };
        let (differences, joining) = (colours.remove(gone), members.remove(gone));
        colours[kept].iter_mut().zip(differences).for_each(|(sum, part)| *sum = sum.saturating_add(part));
        members[kept].extend(joining);
        losses.remove(gone);
        losses[gone..].iter_mut().for_each(|row| _ = row.remove(gone));
        for other in (0..colours.len()).filter(|&other| other != kept) {
            losses[kept.max(other)][kept.min(other)] = loss(&colours[kept], &colours[other]);
        }
    }
    for (new, members) in (0..).zip(members) {
        members.into_iter().for_each(|old| merged[old] = new);
    }
    merged
}

/// Differences of opposite signs cancel.
fn loss(a: &[i16], b: &[i16]) -> u32 {
    let cancelled = |(a, b): (&i16, &i16)| if a ^ b < 0 { a.unsigned_abs().min(b.unsigned_abs()) } else { 0 };
    vectorized(
        #[inline(always)]
        || a.iter().zip(b).map(cancelled).map(u32::from).sum(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::{Metric, Random, fixtures::awkward_histograms};

    #[test]
    fn no_gap_exceeds_its_bound_at_the_pairs_own_distance() {
        for dimension in [8, 48, 712] {
            let set = awkward_histograms(&mut Random::new(1), dimension, 120);
            let (seeds, sample) = Seeds::learn(Metric::L1NoDominant, 2.0, &[set.rows()]).unwrap();
            let palette = Palette::learn(&seeds, &sample[..20]).unwrap();
            let keyed: Vec<_> = set.rows().iter().map(|point| (point, palette.key(&seeds, point))).collect();
            assert!(keyed.iter().any(|(_, key)| key.1.dominant.contains(&SEVERAL_BINS)));
            let mut below_l1 = 0;
            for ((a, own), (b, (short, long))) in keyed.iter().flat_map(|a| keyed.iter().map(move |b| (a, b)))
            {
                let distance = seeds.metric.distance(*a, *b);
                let bounds = Palette::bounds(own, distance);
                assert!(Palette::short_gap(&own.0, short) <= bounds.short);
                assert!(Palette::long_gap(own, short, long) <= bounds.long);
                below_l1 += usize::from(distance + 0.5 < Metric::L1.distance(*a, *b));
            }
            assert!(below_l1 > 0);
        }
    }

    #[test]
    fn bins_that_rise_and_fall_together_merge() {
        let mut colours = vec![vec![5, -3], vec![-4, 4], vec![2, -1], vec![-3, 0]];
        assert_eq!(merge(&mut colours, 2), [0, 1, 0, 1]);
        assert_eq!(colours, [[7, -4], [-7, 4]]);
    }
}
