//! A tile's dot products by AVX-512's `vpdpbusd`, which multiplies 64 pairs of bytes at once.

use std::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::{i32x16, prelude::*};

use super::{
    layout::{BLOCK_ROWS, Group, Stripe},
    tile::TILE_CODES,
};

fearless_simd::kernel!(
    /// The instruction wants one side unsigned. Adding 128 to the rows adds 128 times the code's sum to
    /// each result, so the results start that much below zero.
    #[inline(always)]
    pub(super) fn dots(
        avx512: Avx512,
        block: &[Stripe],
        codes: &[&[Group]; TILE_CODES],
        sums: &[i32; TILE_CODES],
    ) -> [[i32; BLOCK_ROWS]; TILE_CODES] {
        let mut dots = [_mm512_setzero_si512(); TILE_CODES];
        for slot in 0..TILE_CODES {
            dots[slot] = _mm512_set1_epi32(-128 * sums[slot]);
        }
        for (group, stripe) in block.iter().enumerate() {
            let rows = i32x16::simd_from(avx512, cast::<_, [i32; BLOCK_ROWS]>(*stripe));
            let rows = _mm512_xor_si512(rows.into(), _mm512_set1_epi8(i8::MIN));
            for slot in 0..TILE_CODES {
                let code = _mm512_set1_epi32(cast(codes[slot][group]));
                dots[slot] = _mm512_dpbusd_epi32(dots[slot], rows, code);
            }
        }
        let mut lanes = [[0; BLOCK_ROWS]; TILE_CODES];
        for slot in 0..TILE_CODES {
            lanes[slot] = i32x16::simd_from(avx512, dots[slot]).into();
        }
        lanes
    }
);
