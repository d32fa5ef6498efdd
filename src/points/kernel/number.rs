//! Sums over the numbers of two points.

use fearless_simd::{Level, dispatch, f32x16, i8x32, i16x16, i32x8, prelude::*};

/// The floats in a vector, at every level.
pub(in crate::points) const FLOAT_LANES: usize = 16;

/// The sums that metrics are made of. Both points have one length.
pub(in crate::points) trait Number: Sized {
    fn absolute_differences<S: Simd>(simd: S, a: &[Self], b: &[Self]) -> f32;
    fn squared_differences<S: Simd>(simd: S, a: &[Self], b: &[Self]) -> f32;
    /// a·b, a·a and b·b.
    fn products<S: Simd>(simd: S, a: &[Self], b: &[Self]) -> [f32; 3];
}

/// Floats are summed in the same order at every level, with no fused multiply-add, so the rounding is
/// fixed. Points that do not fill one vector are quicker to sum a number at a time.
impl Number for f32 {
    #[inline(always)]
    fn absolute_differences<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
        if a.len() < FLOAT_LANES {
            return a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum();
        }
        let [sum] = float_sums(
            simd,
            a,
            b,
            #[inline(always)]
            |a, b| [(a - b).abs()],
        );
        sum
    }

    #[inline(always)]
    fn squared_differences<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
        if a.len() < FLOAT_LANES {
            return a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum();
        }
        let [sum] = float_sums(
            simd,
            a,
            b,
            #[inline(always)]
            |a, b| [(a - b) * (a - b)],
        );
        sum
    }

    #[inline(always)]
    fn products<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> [f32; 3] {
        if a.len() < FLOAT_LANES {
            return a
                .iter()
                .zip(b)
                .fold([0.0; 3], |[ab, aa, bb], (a, b)| [ab + a * b, aa + a * a, bb + b * b]);
        }
        float_sums(
            simd,
            a,
            b,
            #[inline(always)]
            |a, b| [a * b, a * a, b * b],
        )
    }
}

impl Number for i8 {
    #[inline(always)]
    fn absolute_differences<S: Simd>(simd: S, a: &[i8], b: &[i8]) -> f32 {
        let ones = i16x16::splat(simd, 1);
        let [sum] = integer_sums(
            simd,
            a,
            b,
            #[inline(always)]
            |a, b| [((a - b).max(b - a), ones)],
        );
        sum as f32
    }

    #[inline(always)]
    fn squared_differences<S: Simd>(simd: S, a: &[i8], b: &[i8]) -> f32 {
        let [sum] = integer_sums(
            simd,
            a,
            b,
            #[inline(always)]
            |a, b| [(a - b, a - b)],
        );
        sum as f32
    }

    #[inline(always)]
    fn products<S: Simd>(simd: S, a: &[i8], b: &[i8]) -> [f32; 3] {
        let [ab, aa, bb] = integer_sums(
            simd,
            a,
            b,
            #[inline(always)]
            |a, b| [(a, b), (a, a), (b, b)],
        );
        [ab as f32, aa as f32, bb as f32]
    }
}

/// The dot product of two codes of one length.
pub(crate) fn dot(a: &[i8], b: &[i8]) -> i32 {
    dispatch!(Level::new(), simd => dot_at(simd, a, b))
}

#[inline(always)]
fn dot_at<S: Simd>(simd: S, a: &[i8], b: &[i8]) -> i32 {
    let [sum] = integer_sums(
        simd,
        a,
        b,
        #[inline(always)]
        |a, b| [(a, b)],
    );
    sum
}

#[inline(always)]
pub(in crate::points) fn float_sums<S: Simd, const N: usize>(
    simd: S,
    a: &[f32],
    b: &[f32],
    terms: impl Fn(f32x16<S>, f32x16<S>) -> [f32x16<S>; N],
) -> [f32; N] {
    let mut sums = [f32x16::splat(simd, 0.0); N];
    for_each_chunk(
        simd,
        a,
        b,
        #[inline(always)]
        |a, b| {
            let terms = terms(a, b);
            for n in 0..N {
                sums[n] += terms[n];
            }
        },
    );
    let mut totals = [0.0; N];
    for n in 0..N {
        let (low, high) = sums[n].split();
        let (low, high) = (low + high).split();
        let lanes = low + high;
        totals[n] = (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
    }
    totals
}

/// Sums the products of each pair that `factors` gives.
#[inline(always)]
fn integer_sums<S: Simd, const N: usize>(
    simd: S,
    a: &[i8],
    b: &[i8],
    factors: impl Fn(i16x16<S>, i16x16<S>) -> [(i16x16<S>, i16x16<S>); N],
) -> [i32; N] {
    let mut sums = [i32x8::splat(simd, 0); N];
    for_each_chunk(
        simd,
        a,
        b,
        #[inline(always)]
        |a: i8x32<S>, b| {
            let (a, b) = (a.widen(), b.widen());
            let (low, high) = (factors(a.0, b.0), factors(a.1, b.1));
            for n in 0..N {
                sums[n] +=
                    low[n].0.pairwise_dot_product(low[n].1) + high[n].0.pairwise_dot_product(high[n].1);
            }
        },
    );
    let mut totals = [0; N];
    for n in 0..N {
        totals[n] = sums[n].reduce_sum();
    }
    totals
}

/// Visits both points a vector at a time. Zeros, which add nothing to any sum, fill the last vector.
#[inline(always)]
fn for_each_chunk<S: Simd, V: SimdBase<S>>(
    simd: S,
    a: &[V::Element],
    b: &[V::Element],
    mut visit: impl FnMut(V, V),
) {
    let len = a.len().min(b.len());
    let (a, b, zero) = (&a[..len], &b[..len], V::Element::default());
    if len < V::LEN {
        let number = |numbers: &[V::Element], lane: usize| numbers.get(lane).copied().unwrap_or(zero);
        return visit(V::from_fn(simd, |lane| number(a, lane)), V::from_fn(simd, |lane| number(b, lane)));
    }
    for (a, b) in a.chunks_exact(V::LEN).zip(b.chunks_exact(V::LEN)) {
        visit(V::from_slice(simd, a), V::from_slice(simd, b));
    }
    if !len.is_multiple_of(V::LEN) {
        // The last vector overlaps the one before, and the lanes that were already visited are cleared.
        let fresh = V::Mask::from_bitmask(simd, u64::MAX << (V::LEN - len % V::LEN));
        let (a, b) = (V::from_slice(simd, &a[len - V::LEN..]), V::from_slice(simd, &b[len - V::LEN..]));
        let zeros = V::simd_from(simd, zero);
        visit(fresh.select(a, zeros), fresh.select(b, zeros));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::{Random, fixtures, kernel::levels};

    #[test]
    fn dot_equals_its_scalar_twin_at_every_level() {
        let mut random = Random::new(1);
        for dimension in 0..140 {
            let [a, b] = [(); 2].map(|()| fixtures::bytes(&mut random, dimension));
            for level in levels() {
                assert_eq!(dispatch!(level, simd => dot_at(simd, &a, &b)), fixtures::plain_dot(&a, &b));
            }
        }
    }
}
