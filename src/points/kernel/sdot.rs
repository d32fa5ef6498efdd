//! A tile's dot products by NEON's `sdot`, which most 64-bit Arm CPUs since 2018 have.

#![allow(unsafe_code, reason = "stable Rust has no intrinsic for `sdot`")]

use std::arch::{aarch64::*, asm, is_aarch64_feature_detected};

use bytemuck::cast;

use super::{
    layout::{BLOCK_ROWS, Group, Stripe},
    tile::TILE_CODES,
};

/// The 128-bit registers that a stripe fills.
const QUARTERS: usize = 4;

/// The codes whose sums fit in the 32 registers beside a stripe.
const CODES_AT_ONCE: usize = 4;

/// `None` if the CPU lacks the instruction.
#[inline(always)]
pub(super) fn dots(
    block: &[Stripe],
    codes: &[&[Group]; TILE_CODES],
) -> Option<[[i32; BLOCK_ROWS]; TILE_CODES]> {
    // SAFETY: the closure runs only if the CPU has the feature that `multiply` is compiled for.
    is_aarch64_feature_detected!("dotprod").then(|| unsafe { multiply(block, codes) })
}

#[target_feature(enable = "neon,dotprod")]
fn multiply(block: &[Stripe], codes: &[&[Group]; TILE_CODES]) -> [[i32; BLOCK_ROWS]; TILE_CODES] {
    let mut dots = [[vdupq_n_s32(0); QUARTERS]; TILE_CODES];
    for (dots, codes) in dots.chunks_exact_mut(CODES_AT_ONCE).zip(codes.chunks_exact(CODES_AT_ONCE)) {
        let mut sums = [[vdupq_n_s32(0); QUARTERS]; CODES_AT_ONCE];
        for (group, stripe) in block.iter().enumerate() {
            let rows: [int8x16_t; QUARTERS] = cast(*stripe);
            for slot in 0..CODES_AT_ONCE {
                let code = vdupq_n_s32(cast(codes[slot][group]));
                for quarter in 0..QUARTERS {
                    // SAFETY: the instruction touches only these registers, and the feature is enabled.
                    unsafe {
                        asm!(
                            "sdot {sum:v}.4s, {rows:v}.16b, {code:v}.16b",
                            sum = inout(vreg) sums[slot][quarter],
                            rows = in(vreg) rows[quarter],
                            code = in(vreg) code,
                            options(pure, nomem, nostack, preserves_flags),
                        );
                    }
                }
            }
        }
        dots.copy_from_slice(&sums);
    }
    cast(dots)
}
