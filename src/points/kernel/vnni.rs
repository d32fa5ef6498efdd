//! A tile's dot products by AVX-512's `vpdpbusd`, which multiplies 64 pairs of bytes at once.

use std::arch::x86_64::_mm512_dpbusd_epi32;

use bytemuck::cast;
use fearless_simd::{Avx512, i32x16, prelude::*};

use super::layout::{BLOCK_ROWS, Group, Stripe};

type Lanes = i32x16<Avx512>;

/// The instruction wants one side unsigned. Adding 128 to the rows adds 128 times the code's sum to
/// each result, so the results start that much below zero.
#[inline(always)]
pub(super) fn dots<const N: usize>(
    avx512: Avx512,
    block: &[Stripe],
    codes: &[&[Group]; N],
    sums: &[i32; N],
) -> [[i32; BLOCK_ROWS]; N] {
    let mut dots = [Lanes::splat(avx512, 0); N];
    for slot in 0..N {
        dots[slot] = Lanes::splat(avx512, -128 * sums[slot]);
    }
    let offsets = Lanes::splat(avx512, cast([i8::MIN; 4]));
    macro_rules! add {
        ($($group:expr),*) => {$({
            let rows = Lanes::simd_from(avx512, cast::<_, [i32; BLOCK_ROWS]>(block[$group])) ^ offsets;
            for slot in 0..N {
                dots[slot] = multiply_add(avx512, dots[slot], rows, Lanes::splat(avx512, cast(codes[slot][$group])));
            }
        })*};
    }
    // In a loop the compiler copies every sum at every step.
    if block.len() == 16 {
        add!(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    } else {
        for group in 0..block.len() {
            add!(group);
        }
    }
    let mut lanes = [[0; BLOCK_ROWS]; N];
    for slot in 0..N {
        lanes[slot] = dots[slot].into();
    }
    lanes
}

// Only so small a kernel is sure to be inlined.
fearless_simd::kernel!(
    #[inline(always)]
    fn multiply_add(avx512: Avx512, sums: Lanes, unsigned: Lanes, signed: Lanes) -> Lanes {
        Lanes::simd_from(avx512, _mm512_dpbusd_epi32(sums.into(), unsigned.into(), signed.into()))
    }
);
