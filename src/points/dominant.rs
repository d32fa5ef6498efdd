//! l1 between quadrant histograms, without the colour that dominates both.
//!
//! Two slides on one background are close in l1, whatever they say. Here only the rest counts.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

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

/// From 0 to 8 for quadrant histograms, and finite for any other points. `a` comes with its [`dominant_bins`].
#[inline(always)]
pub(super) fn distance<S: Simd>(simd: S, (a, dominant): (&[f32], &[usize]), b: &[f32]) -> f32 {
    let (mut sum, mut start) = (0.0, 0);
    for (a, b) in quadrants(a).zip(quadrants(b)) {
        let mut own = dominant.iter().filter_map(|at| at.checked_sub(start)).take_while(|&bin| bin < a.len());
        let common = own.find(|&bin| b.get(bin).is_some_and(|&share| share > DOMINANT_SHARE));
        start += a.len();
        sum += match common {
            None => f32::absolute_differences(simd, a, b),
            Some(bin) => {
                let scales = [a[bin], b[bin]].map(rest_scale);
                scaled_differences(simd, &a[..bin], &b[..bin], scales)
                    + scaled_differences(simd, &a[bin + 1..], &b[bin + 1..], scales)
            }
        };
    }
    sum
}

/// The places in a point of the shares that dominate their quadrants, in order.
pub(crate) fn dominant_bins(point: &[f32]) -> Vec<usize> {
    let (mut bins, whole) = (Vec::new(), point.len() / FLOAT_LANES * FLOAT_LANES);
    let mut look = |places: Range<usize>| bins.extend(places.filter(|&at| point[at] > DOMINANT_SHARE));
    dispatch!(Level::new(), simd => for (number, shares) in point.chunks_exact(FLOAT_LANES).enumerate() {
        if f32x16::from_slice(simd, shares).simd_gt(f32x16::splat(simd, DOMINANT_SHARE)).any_true() {
            look(number * FLOAT_LANES..(number + 1) * FLOAT_LANES);
        }
    });
    look(whole..point.len());
    bins
}

/// What the rest of a histogram is multiplied by when a bin with this share is dropped.
#[inline(always)]
pub(crate) fn rest_scale(share: f32) -> f32 {
    (1.0 - share).max(MIN_REST_SHARE).recip()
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
