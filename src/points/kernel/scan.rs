//! Many codes against many: the pairs above a threshold, the best match, and the best few.
//!
//! Both sides of a scan have one dimension.

use fearless_simd::{Level, dispatch, i32x16, prelude::*};

use super::{
    layout::{BLOCK_ROWS, CodeList, Packed, Stripe},
    tile::{TILE_CODES, Tile},
};

impl Packed<'_> {
    /// Calls `hit(probe, row, dot)` for each of the `chosen` probes and each row whose dot product is
    /// positive and at least `min_dot`. Blank codes are therefore never hit.
    pub(crate) fn hits(
        self,
        probes: &CodeList,
        chosen: &[u32],
        min_dot: i32,
        mut hit: impl FnMut(u32, usize, i32),
    ) {
        dispatch!(Level::new(), simd => hits(simd, self, probes, chosen, min_dot, &mut hit));
    }

    /// For each row, the first of `codes` with the highest dot product, and that product.
    /// Without codes it is `i32::MIN`.
    pub(crate) fn best(self, codes: &CodeList) -> Vec<(u32, i32)> {
        dispatch!(Level::new(), simd => best(simd, self, codes))
    }

    /// For each row, the `K` of `codes` with the highest dot products, best first and ties in order.
    ///
    /// There are at most 65,536 codes. With fewer than `K`, the places after them mean nothing.
    pub(crate) fn top<const K: usize>(self, codes: &CodeList) -> Vec<[u16; K]> {
        dispatch!(Level::new(), simd => top(simd, self, codes))
    }
}

#[inline(always)]
fn hits<S: Simd>(
    simd: S,
    rows: Packed<'_>,
    probes: &CodeList,
    chosen: &[u32],
    min_dot: i32,
    hit: &mut impl FnMut(u32, usize, i32),
) {
    let floor = i32x16::splat(simd, min_dot.max(1));
    for chosen in chosen.chunks(TILE_CODES) {
        let tile = Tile::new(probes, |slot| chosen[slot.min(chosen.len() - 1)] as usize);
        for (block, stripes) in rows.blocks().enumerate() {
            let dots = tile.dots(simd, stripes);
            let mut highest = dots[0];
            for &dots in &dots[1..] {
                highest = highest.max(dots);
            }
            if !highest.simd_ge(floor).any_true() {
                continue;
            }
            // One loop over the whole tile's hits ends in one mispredicted branch, not in eight.
            let mut passed = 0u128;
            for (slot, dots) in dots.iter().enumerate() {
                passed |= u128::from(dots.simd_ge(floor).to_bitmask()) << (slot * BLOCK_ROWS);
            }
            passed &= u128::MAX >> ((TILE_CODES - chosen.len()) * BLOCK_ROWS);
            while passed != 0 {
                let at = passed.trailing_zeros() as usize;
                passed &= passed - 1;
                let (slot, lane) = (at / BLOCK_ROWS, at % BLOCK_ROWS);
                // Only in damaged bytes can a row past the end be anything but blank.
                if block * BLOCK_ROWS + lane < rows.len() {
                    hit(chosen[slot], block * BLOCK_ROWS + lane, dots[slot][lane]);
                }
            }
        }
    }
}

#[inline(always)]
fn best<S: Simd>(simd: S, rows: Packed<'_>, codes: &CodeList) -> Vec<(u32, i32)> {
    let mut found = Vec::with_capacity(rows.len().next_multiple_of(BLOCK_ROWS));
    for block in rows.blocks() {
        let (mut numbers, mut highest) = (i32x16::splat(simd, 0), i32x16::splat(simd, i32::MIN));
        for_each_code(
            simd,
            block,
            codes,
            #[inline(always)]
            |number, dots| {
                numbers = dots.simd_gt(highest).select(i32x16::splat(simd, number), numbers);
                highest = highest.max(dots);
            },
        );
        let (numbers, highest) = (<[i32; BLOCK_ROWS]>::from(numbers), <[i32; BLOCK_ROWS]>::from(highest));
        found.extend(numbers.into_iter().map(i32::cast_unsigned).zip(highest));
    }
    found.truncate(rows.len());
    found
}

/// Each lane keeps its own sorted list, so 16 rows do an insertion sort together with no branches.
/// A key is the dot product (which for codes fits in 16 bits) above the code's inverted number.
#[inline(always)]
fn top<S: Simd, const K: usize>(simd: S, rows: Packed<'_>, codes: &CodeList) -> Vec<[u16; K]> {
    let (lowest, highest) = (i32x16::splat(simd, i16::MIN.into()), i32x16::splat(simd, i16::MAX.into()));
    let mut found = Vec::with_capacity(rows.len().next_multiple_of(BLOCK_ROWS));
    for block in rows.blocks() {
        let mut keys = [i32x16::splat(simd, i32::MIN); K];
        for_each_code(
            simd,
            block,
            codes,
            #[inline(always)]
            |number, dots| {
                let mut key = (dots.max(lowest).min(highest) << 16) | i32x16::splat(simd, !number & 0xffff);
                for kept in &mut keys {
                    (*kept, key) = (key.max(*kept), key.min(*kept));
                }
            },
        );
        let keys = keys.map(<[i32; BLOCK_ROWS]>::from);
        found.extend((0..BLOCK_ROWS).map(|lane| std::array::from_fn(|place| !keys[place][lane] as u16)));
    }
    found.truncate(rows.len());
    found
}

/// Calls `visit(number, dots)` with each code's dot products with the block, in order.
#[inline(always)]
fn for_each_code<S: Simd>(
    simd: S,
    block: &[Stripe],
    codes: &CodeList,
    mut visit: impl FnMut(i32, i32x16<S>),
) {
    for first in (0..codes.len()).step_by(TILE_CODES) {
        let dots = Tile::new(codes, |slot| (first + slot).min(codes.len() - 1)).dots(simd, block);
        for (slot, &dots) in dots.iter().enumerate() {
            if first + slot < codes.len() {
                visit((first + slot) as i32, dots);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;
    use crate::points::{
        PackedBuf, Random,
        fixtures::{bytes, plain_dot},
        kernel::levels,
    };

    /// Gives `check` each level with codes of many shapes, and `dots[row][code]` by the scalar twin.
    fn for_each_case(check: impl Fn(Level, Packed<'_>, &CodeList, &[Vec<i32>])) {
        let mut random = Random::new(1);
        for case in 0..120 {
            let dimension = if case % 3 == 0 { 64 } else { 1 + random.below(70) };
            let [rows, codes] = [50, 30].map(|most| {
                let count = random.below(most);
                bytes(&mut random, count * dimension)
            });
            let (rows, codes) = (rows.chunks(dimension), codes.chunks(dimension));
            let dots: Vec<Vec<i32>> =
                rows.clone().map(|row| codes.clone().map(|code| plain_dot(row, code)).collect()).collect();
            let (rows, codes) = (PackedBuf::new(dimension, rows), CodeList::new(dimension, codes));
            levels().into_iter().for_each(|level| check(level, rows.view(), &codes, &dots));
        }
    }

    #[test]
    fn hits_equal_the_scalar_twin_at_every_level() {
        for_each_case(|level, rows, probes, dots| {
            let chosen: Vec<u32> = (0..probes.len() as u32).filter(|probe| probe % 5 != 1).collect();
            let attained = dots.iter().flatten().next().copied().unwrap_or(0);
            for min_dot in [i32::MIN, attained, 100_000] {
                let mut found = Vec::new();
                let mut hit = |probe, row, dot| found.push((probe, row, dot));
                dispatch!(level, simd => hits(simd, rows, probes, &chosen, min_dot, &mut hit));
                found.sort_unstable();
                let pairs = chosen.iter().flat_map(|&probe| (0..rows.len()).map(move |row| (probe, row)));
                let expected: Vec<_> = pairs
                    .map(|(probe, row)| (probe, row, dots[row][probe as usize]))
                    .filter(|&(_, _, dot)| dot > 0 && dot >= min_dot)
                    .collect();
                assert_eq!(found, expected, "{level:?}");
            }
        });
    }

    #[test]
    fn best_equals_the_scalar_twin_at_every_level() {
        for_each_case(|level, rows, codes, dots| {
            let first_highest =
                |dots: &Vec<i32>| (0..).zip(dots.clone()).min_by_key(|&(_, dot)| Reverse(dot));
            let expected: Vec<_> =
                dots.iter().map(|dots| first_highest(dots).unwrap_or((0, i32::MIN))).collect();
            assert_eq!(dispatch!(level, simd => best(simd, rows, codes)), expected, "{level:?}");
        });
    }

    #[test]
    fn top_equals_the_scalar_twin_at_every_level() {
        for_each_case(|level, rows, codes, dots| {
            let found: Vec<[u16; 6]> = dispatch!(level, simd => top(simd, rows, codes));
            assert_eq!(found.len(), rows.len());
            for (found, dots) in found.iter().zip(dots) {
                let mut expected: Vec<u16> = (0..dots.len() as u16).collect();
                expected.sort_by_key(|&code| Reverse(dots[usize::from(code)].clamp(-32_768, 32_767)));
                expected.truncate(6);
                assert_eq!(found[..expected.len()], expected, "{level:?}");
            }
        });
    }
}
