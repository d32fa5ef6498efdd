//! A partition of short keys around centres, so that a query need visit only the districts that are near it.

use std::ops::Range;

use bytemuck::{bytes_of, cast_slice, try_cast_slice};
use serde::{Deserialize, Serialize};

use super::Keys;
use crate::points::vectorized;

/// A district's number shares a `u32` with a short gap, which takes at most 20 bits.
const NUMBER_BITS: u32 = 10;
const MAX_DISTRICTS: usize = 1 << NUMBER_BITS;

/// Rounds of k-means. Later ones change few keys' districts.
const ROUNDS: usize = 8;

/// The centres end to end, each followed by a near one, so that the districts near a key form few runs.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Districts(#[serde(with = "serde_bytes")] Vec<u8>);

impl Districts {
    /// With about √n, choosing districts costs a query as much as finding their entries does.
    pub(super) fn count_for(item_count: u64) -> usize {
        (item_count.saturating_mul(2).isqrt() as usize).clamp(1, MAX_DISTRICTS)
    }

    /// k-means in whole numbers, on keys in random order.
    pub(super) fn learn<K: Keys>(sample: &[K::Short], count: usize) -> Districts {
        let (len, count) = (size_of::<K::Short>(), count.min(sample.len()));
        let mut districts = Districts(cast_slice(&sample[..count]).to_vec());
        for _ in 0..ROUNDS {
            let mut totals = vec![(0, vec![0; len]); count];
            for key in sample {
                let (size, sums) = &mut totals[districts.home::<K>(key)];
                *size += 1;
                sums.iter_mut().zip(bytes_of(key)).for_each(|(sum, &byte)| *sum += u32::from(byte));
            }
            for (centre, (size, sums)) in districts.0.chunks_mut(len).zip(totals).filter(|it| it.1.0 > 0) {
                centre.iter_mut().zip(sums).for_each(|(byte, sum)| *byte = ((sum + size / 2) / size) as u8);
            }
        }
        let mut chain = districts.centres::<K>().to_vec();
        for next in 1..chain.len() {
            let nearest = (next..chain.len()).min_by_key(|&at| K::short_gap(&chain[next - 1], &chain[at]));
            chain.swap(next, nearest.unwrap_or(next));
        }
        Districts(cast_slice(&chain).to_vec())
    }

    pub(super) fn count<K: Keys>(&self) -> usize {
        self.centres::<K>().len().max(1)
    }

    /// The district of a key.
    pub(super) fn home<K: Keys>(&self, key: &K::Short) -> usize {
        self.order::<K>(key).into_iter().min().map_or(0, |nearest| nearest as usize % MAX_DISTRICTS)
    }

    /// How many districts a query has to visit to find `stored`.
    pub(super) fn visits<K: Keys>(&self, query: &K::Short, stored: &K::Short) -> u32 {
        let order = self.order::<K>(query);
        let home = order.get(self.home::<K>(stored));
        order.iter().filter(|&other| Some(other) <= home).count() as u32
    }

    /// The `visits` districts that are nearest to a key, as runs of their numbers.
    pub(super) fn nearest<K: Keys>(&self, key: &K::Short, visits: u32) -> Vec<Range<usize>> {
        if visits as usize >= self.count::<K>() {
            return std::iter::once(0..self.count::<K>()).collect();
        }
        let mut order = self.order::<K>(key);
        let (nearest, ..) = order.select_nth_unstable(visits as usize);
        nearest.iter_mut().for_each(|packed| *packed %= MAX_DISTRICTS as u32);
        nearest.sort_unstable();
        let runs = nearest.chunk_by(|a, b| a + 1 == *b);
        runs.map(|run| run[0] as usize..run[0] as usize + run.len()).collect()
    }

    /// For each district, a number that sorts it by its gap from the key, and ends in its own.
    fn order<K: Keys>(&self, key: &K::Short) -> Vec<u32> {
        let centres = self.centres::<K>();
        let mut order = vec![0; centres.len()];
        vectorized(
            #[inline(always)]
            || {
                for (number, (packed, centre)) in order.iter_mut().zip(centres).enumerate() {
                    *packed = K::short_gap(key, centre) << NUMBER_BITS | number as u32;
                }
            },
        );
        order
    }

    fn centres<K: Keys>(&self) -> &[K::Short] {
        try_cast_slice(&self.0).ok().filter(|centres| centres.len() <= MAX_DISTRICTS).unwrap_or_default()
    }
}
