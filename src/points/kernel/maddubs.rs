//! A tile's dot products with cut codes by AVX2's `vpmaddubsw`, which multiplies 32 pairs of bytes at once.
//!
//! Its sums have 16 bits. That is too few for whole bytes, but enough for half a code of four-bit numbers.

use std::arch::x86_64::_mm256_maddubs_epi16;

use bytemuck::cast;
use fearless_simd::{Avx2, i16x16, i32x8, prelude::*};

use super::{
    layout::{BLOCK_ROWS, Group, Stripe},
    sheaf::{HALF_STEP, PAIRED_GROUPS},
};

/// The rows that one register holds.
const LANES: usize = BLOCK_ROWS / 2;

type Lanes = i32x8<Avx2>;

/// The instruction wants one side unsigned, so each cut number is counted in steps from the lowest. What the lowest
/// adds to a result is its multiple of the code's sum.
#[inline(always)]
pub(super) fn cut_dots<const N: usize>(
    avx2: Avx2,
    paired: &[Stripe; PAIRED_GROUPS],
    codes: &[&[Group]; N],
    sums: &[i32; N],
) -> [[i32; BLOCK_ROWS]; N] {
    let (step, lowest) = (i16::from(2 * HALF_STEP), i32::from(i8::MIN) + i32::from(HALF_STEP));
    let (signs, bottoms) = (Lanes::splat(avx2, cast([0x88u8; 4])), Lanes::splat(avx2, cast([0x0fu8; 4])));
    let mut steps = [[Lanes::splat(avx2, 0); 2]; 2 * PAIRED_GROUPS];
    for group in 0..PAIRED_GROUPS {
        for (side, rows) in cast::<_, [[i32; LANES]; 2]>(paired[group]).into_iter().enumerate() {
            let rows = Lanes::simd_from(avx2, rows) ^ signs;
            steps[group][side] = (rows >> 4) & bottoms;
            steps[PAIRED_GROUPS + group][side] = rows & bottoms;
        }
    }
    let mut lanes = [[0; BLOCK_ROWS]; N];
    for slot in 0..N {
        let mut dots = [Lanes::splat(avx2, lowest * sums[slot]); 2];
        for first in [0, PAIRED_GROUPS] {
            let mut halves = [i16x16::splat(avx2, 0); 2];
            for group in first..first + PAIRED_GROUPS {
                let code = Lanes::splat(avx2, cast(codes[slot][group]));
                for side in 0..2 {
                    halves[side] += multiply_pairs(avx2, steps[group][side], code);
                }
            }
            for side in 0..2 {
                dots[side] += halves[side].pairwise_dot_product(i16x16::splat(avx2, step));
            }
        }
        lanes[slot] = cast([<[i32; LANES]>::from(dots[0]), dots[1].into()]);
    }
    lanes
}

// Only so small a kernel is sure to be inlined.
fearless_simd::kernel!(
    #[inline(always)]
    fn multiply_pairs(avx2: Avx2, unsigned: Lanes, signed: Lanes) -> i16x16<Avx2> {
        i16x16::simd_from(avx2, _mm256_maddubs_epi16(unsigned.into(), signed.into()))
    }
);
