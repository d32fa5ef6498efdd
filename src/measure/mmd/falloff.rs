//! 1 − exp(−x), a vector at a time.

use std::f32::consts::LOG2_E;

use fearless_simd::{Level, dispatch, f32x16, f64x8, mask32x16, prelude::*, u32x16};

const LANES: usize = 16;

/// The vectors that are added in `f32` before their sum is widened. So few lose next to nothing.
const GROUP_VECTORS: usize = 8;

/// Below this power of two, 1 − 2ˣ is 1 in `f32`.
const LEAST_POWER: f32 = -30.0;

/// Adding this rounds a small number to a whole one, and leaves that in the lowest bits as an exponent's.
const ROUNDER: f32 = (3 << 22) as f32 + 127.0;

/// (2ˣ − 1) / x from −½ to ½, highest power first: Taylor's series, right to the last bit there.
const SERIES: [f32; 7] = {
    let (mut series, mut term, mut power) = ([0.0; 7], 1.0, 1);
    while power <= series.len() {
        term *= std::f64::consts::LN_2 / power as f64;
        series[series.len() - power] = term as f32;
        power += 1;
    }
    series
};

/// The sum of 1 − exp(−rate × entry). Neither is negative.
pub(super) fn sum(entries: &[f32], rate: f32) -> f64 {
    dispatch!(Level::new(), simd => sum_at(simd, entries, rate))
}

/// Appends the terms of that [`sum`].
pub(super) fn extend(terms: &mut Vec<f64>, entries: &[f32], rate: f32) {
    dispatch!(Level::new(), simd => extend_at(simd, terms, entries, rate));
}

#[inline(always)]
fn extend_at<S: Simd>(simd: S, terms: &mut Vec<f64>, entries: &[f32], rate: f32) {
    let (len, (vectors, rest)) = (terms.len() + entries.len(), entries.as_chunks::<LANES>());
    let last = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0.0));
    for &vector in vectors.iter().chain([&last]) {
        let (low, high) = falloff(simd, f32x16::simd_from(simd, vector) * factor(rate)).widen();
        terms.extend_from_slice([*low, *high].as_flattened());
    }
    terms.truncate(len);
}

/// Turns an entry into a power of two. It is finite, so that 0 stays 0.
#[inline(always)]
fn factor(rate: f32) -> f32 {
    (-rate * LOG2_E).max(f32::MIN)
}

#[inline(always)]
fn sum_at<S: Simd>(simd: S, entries: &[f32], rate: f32) -> f64 {
    let factor = factor(rate);
    let (vectors, rest) = entries.as_chunks::<LANES>();
    // Zeros add nothing, so they stand in for the entries that are missing or were in a vector before.
    let last = match entries.last_chunk::<LANES>() {
        Some(&last) => mask32x16::from_bitmask(simd, u64::MAX << (LANES - rest.len()))
            .select(f32x16::simd_from(simd, last), f32x16::splat(simd, 0.0)),
        None => f32x16::from_fn(simd, |lane| rest.get(lane).copied().unwrap_or(0.0)),
    };
    let (low, high) = falloff(simd, last * factor).widen();
    let mut total: f64x8<S> = low + high;
    for group in vectors.chunks(GROUP_VECTORS) {
        let mut sum = f32x16::splat(simd, 0.0);
        for &vector in group {
            sum += falloff(simd, f32x16::simd_from(simd, vector) * factor);
        }
        let (low, high) = sum.widen();
        total += low + high;
    }
    total.reduce_sum()
}

/// 1 − 2ˣ for x of 0 or less, with all its digits also where it is small.
#[inline(always)]
fn falloff<S: Simd>(simd: S, powers: f32x16<S>) -> f32x16<S> {
    let powers = powers.max(LEAST_POWER);
    let rounded = powers + ROUNDER;
    let fraction = powers - (rounded - ROUNDER);
    let scale: f32x16<S> = (rounded.bitcast::<u32x16<S>>() << (f32::MANTISSA_DIGITS - 1)).bitcast();
    let mut series = f32x16::splat(simd, SERIES[0]);
    for &coefficient in &SERIES[1..] {
        series = series.mul_add(fraction, coefficient);
    }
    (-scale).mul_add(series * fraction, f32x16::splat(simd, 1.0) - scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_library_at_any_size_and_length() {
        let entries: Vec<_> = (0..300).map(|step| 1e-12 * 1.12f32.powi(step)).chain([0.0, 1e35]).collect();
        let singles = entries.chunks(1);
        for entries in singles.chain((0..entries.len()).map(|start| &entries[start..])) {
            let expected: f64 = entries.iter().map(|&entry| -(-0.5 * f64::from(entry)).exp_m1()).sum();
            let mut terms = Vec::new();
            extend(&mut terms, entries, 0.5);
            for found in [
                terms.iter().sum(),
                sum(entries, 0.5),
                dispatch!(Level::baseline(), simd => sum_at(simd, entries, 0.5)),
            ] {
                assert!((found - expected).abs() <= 3e-7 * expected, "{found} {expected}");
            }
        }
        assert_eq!(sum(&[0.0, 1.0], f32::MAX), 1.0);
    }
}
