//! A tile's dot products by AVX-512's `vpdpbusd`, which multiplies 64 pairs of bytes at once.

use std::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::{i32x16, prelude::*};

use super::layout::{BLOCK_ROWS, Group, Stripe};

fearless_simd::kernel!(
    /// The instruction wants one side unsigned. Adding 128 to the rows adds 128 times the code's sum to
    /// each result, so the results start that much below zero.
    #[inline(always)]
    pub(super) fn dots<const N: usize>(
        avx512: Avx512,
        block: &[Stripe],
        codes: &[&[Group]; N],
        sums: &[i32; N],
    ) -> [[i32; BLOCK_ROWS]; N] {
        let mut dots = [_mm512_setzero_si512(); N];
        for slot in 0..N {
            dots[slot] = _mm512_set1_epi32(-128 * sums[slot]);
        }
        macro_rules! add {
            ($($group:expr),*) => {$({
                let rows = i32x16::simd_from(avx512, cast::<_, [i32; BLOCK_ROWS]>(block[$group]));
                let rows = _mm512_xor_si512(rows.into(), _mm512_set1_epi8(i8::MIN));
                for slot in 0..N {
                    let code = _mm512_set1_epi32(cast(codes[slot][$group]));
                    dots[slot] = _mm512_dpbusd_epi32(dots[slot], rows, code);
                }
            })*};
        }
        // In a loop the compiler copies every sum at every step, which halves the speed.
        if block.len() == 16 {
            add!(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        } else {
            for group in 0..block.len() {
                add!(group);
            }
        }
        let mut lanes = [[0; BLOCK_ROWS]; N];
        for slot in 0..N {
            lanes[slot] = i32x16::simd_from(avx512, dots[slot]).into();
        }
        lanes
    }
);
