//! The inner loop of every scan: the dot products of up to 8 listed codes with a block of 16 packed ones.

use bytemuck::cast;
use fearless_simd::{i16x32, i32x16, prelude::*};

use super::{
    layout::{BLOCK_ROWS, CodeList, Group, Stripe},
    sheaf::{HALF_STEP, PAIRED_GROUPS},
};

/// Two multiply-adds start in each cycle and take four, so eight independent sums keep the CPU busy.
pub(super) const TILE_CODES: usize = 8;

/// The listed codes that are multiplied together: 2, 4 or 8.
pub(super) struct Tile<'a, const N: usize> {
    codes: [&'a [Group]; N],
    sums: [i32; N],
}

impl<'a, const N: usize> Tile<'a, N> {
    /// The codes numbered `number(0)` to `number(N - 1)`.
    #[inline(always)]
    pub(super) fn new(list: &'a CodeList, number: impl Fn(usize) -> usize) -> Self {
        let mut tile = Tile { codes: [&[]; N], sums: [0; N] };
        for slot in 0..N {
            (tile.codes[slot], tile.sums[slot]) = list.get(number(slot));
        }
        tile
    }

    /// For each code, its exact dot product with each row of the block.
    #[inline(always)]
    pub(super) fn dots<S: Simd>(&self, simd: S, block: &[Stripe]) -> [i32x16<S>; N] {
        // Slices of one known length spare the loops their bounds checks.
        let mut codes = self.codes;
        for code in &mut codes {
            *code = &code[..block.len()];
        }

        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = simd.level().as_avx512() {
            return vectors(simd, super::vnni::dots(avx512, block, &codes, &self.sums));
        }
        #[cfg(target_arch = "aarch64")]
        if let Some(lanes) = super::sdot::dots(block, &std::array::from_fn(|slot| codes[slot % N])) {
            return vectors(simd, std::array::from_fn(|slot| lanes[slot]));
        }

        // Half a tile at a time, since narrower registers cannot hold all of its sums.
        const HALF: usize = TILE_CODES / 2;
        let mut dots = [i32x16::splat(simd, 0); N];
        for first in (0..N).step_by(HALF) {
            let mut sums = [i32x16::splat(simd, 0); HALF];
            for (group, stripe) in block.iter().enumerate() {
                let rows = even_and_odd(i32x16::simd_from(simd, cast::<_, [i32; BLOCK_ROWS]>(*stripe)));
                for slot in 0..HALF.min(N) {
                    let code = even_and_odd(i32x16::splat(simd, cast(codes[first + slot][group])));
                    sums[slot] += rows.0.pairwise_dot_product(code.0) + rows.1.pairwise_dot_product(code.1);
                }
            }
            dots[first..][..HALF.min(N)].copy_from_slice(&sums[..HALF.min(N)]);
        }
        dots
    }

    /// The same for the stripes of a sheaf, where each byte holds two cut numbers.
    #[inline(always)]
    pub(super) fn cut_dots<S: Simd>(&self, simd: S, paired: &[Stripe; PAIRED_GROUPS]) -> [i32x16<S>; N] {
        #[cfg(target_arch = "x86_64")]
        if let fearless_simd::Level::Avx2(avx2) = simd.level() {
            return vectors(simd, super::maddubs::cut_dots(avx2, paired, &self.codes, &self.sums));
        }

        let (tops, halves) =
            (i32x16::splat(simd, cast([0xf0u8; 4])), i32x16::splat(simd, cast([HALF_STEP; 4])));
        let mut stripes = [Stripe::default(); 2 * PAIRED_GROUPS];
        for group in 0..PAIRED_GROUPS {
            let both = i32x16::simd_from(simd, cast::<_, [i32; BLOCK_ROWS]>(paired[group]));
            stripes[group] = cast(<[i32; BLOCK_ROWS]>::from((both & tops) | halves));
            stripes[PAIRED_GROUPS + group] = cast(<[i32; BLOCK_ROWS]>::from(((both << 4) & tops) | halves));
        }
        self.dots(simd, &stripes)
    }
}

/// Widens bytes to 16 bits without moving any out of its group's lane.
#[inline(always)]
fn even_and_odd<S: Simd>(groups: i32x16<S>) -> (i16x32<S>, i16x32<S>) {
    let pairs: i16x32<S> = groups.bitcast();
    ((pairs << 8) >> 8, pairs >> 8)
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn vectors<S: Simd, const N: usize>(simd: S, lanes: [[i32; BLOCK_ROWS]; N]) -> [i32x16<S>; N] {
    let mut vectors = [i32x16::splat(simd, 0); N];
    for slot in 0..N {
        vectors[slot] = lanes[slot].simd_into(simd);
    }
    vectors
}
