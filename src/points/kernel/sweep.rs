//! Probes against cut codes: the pairs that reach a floor, and each probe's best.

use std::ops::Range;

use fearless_simd::{Level, dispatch, i32x16, prelude::*};

use super::{
    layout::CodeList,
    sheaf::{SCALE_BITS, SHEAF_ROWS, Sheaf},
    tile::{TILE_CODES, Tile},
};

/// What takes the hits of a scan.
pub(crate) trait Sink {
    /// The least dot product that this probe still wants. It may rise during a scan, and hits under it may still come.
    fn floor(&self, probe: u32) -> i32;

    fn hit(&mut self, probe: u32, label: u32, dot: i32);
}

/// Some of a list's codes, by their numbers.
#[derive(Clone, Copy)]
pub(crate) struct Sweep<'a> {
    pub(crate) codes: &'a CodeList,
    pub(crate) chosen: &'a [u32],
}

impl CodeList {
    pub(crate) fn all(&self) -> Sweep<'_> {
        Sweep { codes: self, chosen: &self.places }
    }
}

impl Sweep<'_> {
    /// Gives the sink each pair of a probe and one of `rows` that reaches the probe's floor. The rows must be there.
    pub(crate) fn hits(self, sheaves: &[Sheaf], rows: Range<usize>, sink: &mut impl Sink) {
        dispatch!(Level::new(), simd => hits(simd, self, sheaves, rows, sink));
    }

    /// Calls `found(probe, label, dot)` with each probe's first best row, of one sheaf or more and at most 65,536 rows.
    pub(crate) fn best(self, sheaves: &[Sheaf], mut found: impl FnMut(u32, u32, i32)) {
        dispatch!(Level::new(), simd => best(simd, self, sheaves, &mut found));
    }
}

#[inline(always)]
fn hits<S: Simd>(simd: S, sweep: Sweep<'_>, sheaves: &[Sheaf], rows: Range<usize>, sink: &mut impl Sink) {
    for chosen in sweep.chosen.chunks(TILE_CODES) {
        // In a large store most lists have only a visitor or two.
        let (sweep, rows) = (Sweep { chosen, ..sweep }, rows.clone());
        match chosen.len() {
            ..=2 => tile_hits::<S, 2>(simd, sweep, sheaves, rows, sink),
            3..=4 => tile_hits::<S, 4>(simd, sweep, sheaves, rows, sink),
            _ => tile_hits::<S, TILE_CODES>(simd, sweep, sheaves, rows, sink),
        }
    }
}

#[inline(always)]
fn tile_hits<S: Simd, const N: usize>(
    simd: S,
    Sweep { codes, chosen }: Sweep<'_>,
    sheaves: &[Sheaf],
    rows: Range<usize>,
    sink: &mut impl Sink,
) {
    let tile = Tile::<N>::new(codes, |slot| chosen[slot.min(chosen.len() - 1)] as usize);
    let mut floors = [i32::MAX; N];
    floors.iter_mut().zip(chosen).for_each(|(floor, &probe)| *floor = sink.floor(probe));
    let numbers = rows.start / SHEAF_ROWS..rows.end.div_ceil(SHEAF_ROWS);
    for (number, sheaf) in numbers.clone().zip(&sheaves[numbers]) {
        let dots = dots(simd, &tile, sheaf);
        // One loop over the whole tile's hits ends in one mispredicted branch, not in eight.
        let mut passed = 0u128;
        for slot in 0..N {
            let lanes = dots[slot].simd_ge(i32x16::splat(simd, floors[slot])).to_bitmask();
            passed |= u128::from(lanes) << (slot * SHEAF_ROWS);
        }
        while passed != 0 {
            let at = passed.trailing_zeros() as usize;
            passed &= passed - 1;
            let (slot, lane) = (at / SHEAF_ROWS % N, at % SHEAF_ROWS);
            if rows.contains(&(number * SHEAF_ROWS + lane)) {
                sink.hit(chosen[slot], sheaf.label(lane), dots[slot][lane]);
                floors[slot] = sink.floor(chosen[slot]);
            }
        }
    }
}

/// A key is the dot product, which for codes fits in 16 bits, above the inverted number of its row.
#[inline(always)]
fn best<S: Simd>(simd: S, sweep: Sweep<'_>, sheaves: &[Sheaf], found: &mut impl FnMut(u32, u32, i32)) {
    let first_rows: [i32; SHEAF_ROWS] = std::array::from_fn(|lane| 0xffff - lane as i32);
    for chosen in sweep.chosen.chunks(TILE_CODES) {
        let tile = Tile::<TILE_CODES>::new(sweep.codes, |slot| chosen[slot.min(chosen.len() - 1)] as usize);
        let mut keys = [i32x16::splat(simd, i32::MIN); TILE_CODES];
        let mut rows = i32x16::simd_from(simd, first_rows);
        for sheaf in sheaves {
            let dots = dots(simd, &tile, sheaf);
            for slot in 0..TILE_CODES {
                keys[slot] = keys[slot].max((dots[slot] << 16) | rows);
            }
            rows -= i32x16::splat(simd, SHEAF_ROWS as i32);
        }
        for (&probe, keys) in chosen.iter().zip(keys) {
            let key = <[i32; SHEAF_ROWS]>::from(keys).into_iter().fold(i32::MIN, i32::max);
            let row = (!key & 0xffff) as usize;
            let label = sheaves.get(row / SHEAF_ROWS).map_or(0, |sheaf| sheaf.label(row % SHEAF_ROWS));
            found(probe, label, key >> 16);
        }
    }
}

/// For each probe of the tile, its dot product with each row.
#[inline(always)]
fn dots<S: Simd, const N: usize>(simd: S, tile: &Tile<'_, N>, sheaf: &Sheaf) -> [i32x16<S>; N] {
    let tags = i32x16::simd_from(simd, sheaf.tags.map(i32::from_le_bytes));
    let scales = tags & i32x16::splat(simd, (1 << SCALE_BITS) - 1);
    let mut dots = tile.cut_dots(simd, &sheaf.stripes);
    for dots in &mut dots {
        *dots = (*dots * scales) >> SCALE_BITS;
    }
    dots
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;
    use crate::points::fixtures::{DIMENSION, Gathered, bytes, walk};
    use crate::points::{CutCode, Random, kernel::levels};

    /// Gives `check` each level with sweeps of many sizes, and `dots[probe][row]` by the scalar twin.
    fn for_each_case(
        make: fn(&mut Random, usize) -> Vec<i8>,
        check: impl Fn(Level, Sweep, &[Sheaf], &[Vec<i32>]),
    ) {
        let mut random = Random::new(1);
        for _ in 0..60 {
            let (row_count, probe_count) = (SHEAF_ROWS * (1 + random.below(4)), random.below(30));
            let (rows, probes) = (make(&mut random, row_count), make(&mut random, probe_count));
            let rows = (1000..).zip(rows.as_chunks().0).map(|(label, code)| CutCode::new(code, label));
            let (rows, mut sheaves) = (Vec::from_iter(rows), Vec::new());
            rows.iter().enumerate().for_each(|(row, code)| Sheaf::put(&mut sheaves, row, code));
            let probes = probes.chunks(DIMENSION);
            let dots: Vec<Vec<_>> =
                probes.clone().map(|it| rows.iter().map(|row| row.dot(it)).collect()).collect();
            let chosen: Vec<u32> = (0..probe_count as u32).filter(|probe| probe % 5 != 1).collect();
            let sweep = Sweep { codes: &CodeList::new(DIMENSION, probes), chosen: &chosen };
            levels().into_iter().for_each(|level| check(level, sweep, &sheaves, &dots));
        }
    }

    #[test]
    fn hits_equal_the_scalar_twin_at_every_level() {
        let any_bytes = |random: &mut Random, count| bytes(random, count * DIMENSION);
        for_each_case(any_bytes, |level, sweep, sheaves, dots| {
            let attained = dots.iter().flatten().nth(5).copied().unwrap_or(0);
            let rows = sweep.chosen.len() % 7..sheaves.len() * SHEAF_ROWS - sweep.chosen.len() % 5;
            for floor in [i32::MIN, attained, 100_000] {
                let mut found = Gathered::from(floor);
                dispatch!(level, simd => hits(simd, sweep, sheaves, rows.clone(), &mut found));
                let pairs = sweep.chosen.iter().flat_map(|&probe| rows.clone().map(move |row| (probe, row)));
                let all = pairs.map(|(probe, row)| (probe, 1000 + row as u32, dots[probe as usize][row]));
                assert_eq!(found.sorted(), Vec::from_iter(all.filter(|hit| hit.2 >= floor)), "{level:?}");
            }
        });
    }

    #[test]
    fn the_largest_numbers_overflow_at_no_level() {
        let extremes = |random: &mut Random, count: usize| {
            Vec::from_iter((0..count).flat_map(|_| [[i8::MIN, i8::MAX][random.below(2)]; DIMENSION]))
        };
        for_each_case(extremes, |level, sweep, sheaves, dots| {
            let (mut found, rows) = (Gathered::from(i32::MIN), sheaves.len() * SHEAF_ROWS);
            dispatch!(level, simd => hits(simd, sweep, sheaves, 0..rows, &mut found));
            let expected = sweep.chosen.iter().flat_map(|&probe| dots[probe as usize].iter().copied());
            assert!(found.sorted().into_iter().map(|hit| hit.2).eq(expected), "{level:?}");
        });
    }

    #[test]
    fn best_equals_the_scalar_twin_at_every_level() {
        // Each code comes twice, so there are ties.
        let codes = |random: &mut Random, count: usize| {
            walk(random, count.div_ceil(2), 0.5).repeat(2)[..count * DIMENSION].to_vec()
        };
        for_each_case(codes, |level, sweep, sheaves, dots| {
            let mut found = Vec::new();
            dispatch!(level, simd => best(simd, sweep, sheaves, &mut |a, b, c| found.push((a, b, c))));
            let first_best = |&probe: &u32| {
                let best = (1000..).zip(dots[probe as usize].clone()).min_by_key(|&(_, dot)| Reverse(dot));
                best.map(|(label, dot)| (probe, label, dot)).unwrap()
            };
            assert_eq!(found, Vec::from_iter(sweep.chosen.iter().map(first_best)), "{level:?}");
        });
    }
}
