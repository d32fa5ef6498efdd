//! l1 between quadrant histograms, without the colour that dominates both.
//!
//! Two slides on one background are close in l1, whatever they say. Here only the rest counts.

use fearless_simd::{f32x16, prelude::*};

use super::Row;
use super::kernel::{FLOAT_LANES, Number, float_sums};

/// A point is this many histograms end to end.
pub(crate) const QUADRANTS: usize = 4;

/// A colour dominates if it has more than this share, so at most one does.
const DOMINANT_SHARE: f32 = 0.5;

/// What is left beside one colour is noise below this share: 20 pixels of a 64×64 quadrant.
/// Less is scaled up only as far as this much would be, which also settles 0/0.
const MIN_REST_SHARE: f32 = 0.005;

/// How far from 1 a histogram may add up. Shares that were printed with three decimals fit.
const SUM_SLACK: f32 = 0.05;

/// From 0 to 8 for quadrant histograms, and finite for any other points.
#[inline(always)]
pub(super) fn distance<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let mut sum = 0.0;
    for (a, b) in quadrants(a).zip(quadrants(b)) {
        sum += match dominant_bin(simd, a, b) {
            None => f32::absolute_differences(simd, a, b),
            Some(bin) => {
                let scales = [a[bin], b[bin]].map(|share| (1.0 - share).max(MIN_REST_SHARE).recip());
                scaled_differences(simd, &a[..bin], &b[..bin], scales)
                    + scaled_differences(simd, &a[bin + 1..], &b[bin + 1..], scales)
            }
        };
    }
    sum
}

/// The most by which l1 can exceed the distance from `point` to any other.
///
/// Dropping a bin hides its own difference and that between the two rests, each at most a half.
pub(super) fn l1_excess(point: Row<'_>) -> f32 {
    let is_dominated = |shares: &&[f32]| shares.iter().any(|&share| share > DOMINANT_SHARE);
    quadrants(&point.widened()).filter(is_dominated).count() as f32 * (1.0 + 2.0 * SUM_SLACK)
}

/// Whether the histogram has nothing but one colour and noise.
pub(crate) fn is_solid(histogram: &[f32]) -> bool {
    histogram.iter().any(|&share| share > 1.0 - MIN_REST_SHARE)
}

pub(super) fn are_solid_quadrants(point: Row<'_>) -> bool {
    quadrants(&point.widened()).all(is_solid)
}

pub(super) fn are_quadrant_histograms(point: Row<'_>) -> bool {
    let is_histogram = |shares: &[f32]| {
        shares.iter().all(|&share| share >= 0.0) && (shares.iter().sum::<f32>() - 1.0).abs() <= SUM_SLACK
    };
    let point = point.widened();
    point.len().is_multiple_of(QUADRANTS) && quadrants(&point).all(is_histogram)
}

#[inline(always)]
fn quadrants(point: &[f32]) -> std::slice::Chunks<'_, f32> {
    point.chunks(point.len().div_ceil(QUADRANTS).max(1))
}

#[inline(always)]
fn dominant_bin<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> Option<usize> {
    let whole = a.len() / FLOAT_LANES * FLOAT_LANES;
    let mut highest = f32x16::splat(simd, 0.0);
    for (a, b) in a.chunks_exact(FLOAT_LANES).zip(b.chunks_exact(FLOAT_LANES)) {
        highest = highest.max(f32x16::from_slice(simd, a).min(f32x16::from_slice(simd, b)));
    }
    let first = if highest.simd_gt(f32x16::splat(simd, DOMINANT_SHARE)).any_true() { 0 } else { whole };
    (first..a.len().min(b.len())).find(|&bin| a[bin].min(b[bin]) > DOMINANT_SHARE)
}

#[inline(always)]
fn scaled_differences<S: Simd>(simd: S, a: &[f32], b: &[f32], scales: [f32; 2]) -> f32 {
    let [sum] = float_sums(
        simd,
        a,
        b,
        #[inline(always)]
        |a, b| [(a * scales[0] - b * scales[1]).abs()],
    );
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::{Metric, Random, fixtures};

    /// Between points whose four quadrants are alike, for one quadrant.
    fn between(metric: Metric, a: &[f32], b: &[f32]) -> f32 {
        metric.distance(Row::F32(&a.repeat(QUADRANTS)), Row::F32(&b.repeat(QUADRANTS))) / QUADRANTS as f32
    }

    fn twin(a: &[f32], b: &[f32]) -> f32 {
        let kept: Vec<_> = a.iter().zip(b).filter(|&(&a, &b)| a <= 0.5 || b <= 0.5).collect();
        let (a_sum, b_sum) = kept.iter().fold((0.0, 0.0), |sums, (a, b)| (sums.0 + *a, sums.1 + *b));
        kept.iter().map(|(a, b)| (*a / a_sum - *b / b_sum).abs()).sum()
    }

    #[test]
    fn it_agrees_with_the_definition() {
        let mut random = Random::new(1);
        for bins in (2..40).chain([178; 40]) {
            let peak = random.below(bins);
            let [a, b] = [(); 2].map(|()| {
                let mut counts =
                    Vec::from_iter(fixtures::noise(&mut random, bins).iter().map(|n| n.abs() + 0.1));
                counts[peak] += (random.below(4) * bins) as f32;
                let total: f32 = counts.iter().sum();
                Vec::from_iter(counts.iter().map(|count| count / total))
            });
            let found = between(Metric::L1NoDominant, &a, &b);
            assert!((found - twin(&a, &b)).abs() < 1e-4, "{found} for {a:?} and {b:?}");
            assert_eq!(between(Metric::L1NoDominant, &b, &a), found);
            assert_eq!(between(Metric::L1NoDominant, &a, &a), 0.0);
            let excess = l1_excess(Row::F32(&a.repeat(QUADRANTS))) / QUADRANTS as f32;
            assert!(between(Metric::L1, &a, &b) <= found + excess + 1e-5);
        }
    }

    #[test]
    fn it_can_be_below_l1_and_breaks_the_triangle_inequality() {
        let apart = |a, b| between(Metric::L1NoDominant, a, b);
        let (red, blue, neither) = (&[0.625, 0.375, 0.0], &[0.625, 0.0, 0.375], &[0.5, 0.25, 0.25]);
        assert!(apart(red, blue) > apart(red, neither) + apart(neither, blue));
        assert!(!Metric::L1NoDominant.obeys_triangle_inequality());
        let pale = &[0.875, 0.125, 0.0];
        assert!(apart(red, pale) < between(Metric::L1, red, pale) / 100.0);
    }

    #[test]
    fn solid_points_are_blank_and_finitely_far() {
        let apart = |a, b| between(Metric::L1NoDominant, a, b);
        assert_eq!(apart(&[1.0, 0.0], &[1.0, 0.0]), 0.0);
        assert_eq!(apart(&[1.0, 0.0], &[0.75, 0.25]), 1.0);
        assert_eq!(apart(&[1.0, 0.0], &[0.0, 1.0]), 2.0);
        assert!(Metric::L1NoDominant.is_blank(Row::F32(&[1.0, 0.0].repeat(QUADRANTS))));
        assert!(!Metric::L1NoDominant.is_blank(Row::F32(&[1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.9, 0.1])));
    }
}
