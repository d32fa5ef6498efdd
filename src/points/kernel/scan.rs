//! Many codes against many: the best match, and the best few.
//!
//! Both sides of a scan have one dimension.

use fearless_simd::{Level, dispatch, i32x16, prelude::*};

use super::{
    layout::{BLOCK_ROWS, CodeList, Packed, Stripe},
    tile::{TILE_CODES, Tile},
};

impl Packed<'_> {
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
        let dots =
            Tile::<TILE_CODES>::new(codes, |slot| (first + slot).min(codes.len() - 1)).dots(simd, block);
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
