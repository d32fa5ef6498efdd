//! T* and T**: a point as its squared distances to the seeds, and those reduced by PCA to 8 bytes.
//!
//! The triangle inequality bounds d(x, y) below by |d(x, s) − d(y, s)| and above by d(x, s) + d(y, s).
//! Their product is the difference of the squares, so the distance between T* vectors weighs both bounds.

use std::array;

use serde::{Deserialize, Serialize};

use super::seeds::{SEED_COUNT, Seeds};
use crate::points::{Axes, Metric, Row, vectorized};

/// The most that the source tried, and one 64-bit word.
pub(crate) const PROJECTED_LEN: usize = 8;

/// The share of the pairs a whole radius apart that pruning lets through. Closer pairs fare better.
pub(super) const NEAR_PAIR_RECALL: f64 = 0.99;

/// Added to λ for rounding both sides to whole steps, which moves them 1.2 steps apart on average.
const ROUNDING_STEPS: f64 = 2.0;

/// A T** vector.
pub(crate) type Projected = [i8; PROJECTED_LEN];

/// The map from T* to T**, and λ, the distance in T** beyond which two points are taken to differ.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Projection {
    /// For each seed: the mean of its number in T*, and its weight on each principal axis.
    seeds: Vec<(f64, [f64; PROJECTED_LEN])>,
    /// Scales the sample's widest coordinate to ±127.
    steps_per_unit: f64,
    pub(super) lambda_squared_steps: i32,
}

impl Projection {
    /// `None` if the sample's numbers are not finite. Every sum has a fixed order.
    pub(super) fn learn(seeds: &Seeds, sample: &[Row<'_>]) -> Option<Projection> {
        let points = seeds.points();
        let stars: Vec<_> = sample.iter().map(|&point| star(seeds.metric, &points, point)).collect();
        let mut projection =
            Projection { seeds: principal_axes(&stars)?, steps_per_unit: 1.0, lambda_squared_steps: 0 };
        let reduced: Vec<_> = stars.iter().map(|star| projection.reduce(star)).collect();
        let widest = reduced.as_flattened().iter().fold(0.0, |widest, number| number.abs().max(widest));
        if widest > 0.0 {
            projection.steps_per_unit = f64::from(i8::MAX) / widest;
        }
        let lambda = stretch(seeds.metric, sample, &reduced) * f64::from(seeds.radius);
        let lambda_steps = lambda * projection.steps_per_unit + ROUNDING_STEPS;
        projection.lambda_squared_steps = (lambda_steps * lambda_steps) as i32;
        Some(projection)
    }

    /// A point beyond the sample's range is clamped, which only brings pairs closer and so loses none.
    pub(super) fn project(&self, metric: Metric, seeds: &[Row<'_>], point: Row<'_>) -> Projected {
        self.reduce(&star(metric, seeds, point)).map(|number| (number * self.steps_per_unit).round() as i8)
    }

    fn reduce(&self, star: &[f64]) -> [f64; PROJECTED_LEN] {
        let mut reduced = [0.0; PROJECTED_LEN];
        for (number, (mean, weights)) in star.iter().zip(&self.seeds) {
            for (sum, weight) in reduced.iter_mut().zip(weights) {
                *sum += (number - mean) * weight;
            }
        }
        reduced
    }
}

/// The squared distance between two T** vectors.
#[inline(always)]
pub(super) fn squared_steps(a: Projected, b: Projected) -> i32 {
    a.into_iter().zip(b).map(|(a, b)| (i32::from(a) - i32::from(b)).pow(2)).sum()
}

/// Sets `passed` for each of `others` that is within λ of `query`.
pub(crate) fn mark_near(
    query: Projected,
    lambda_squared_steps: i32,
    others: &[Projected],
    passed: &mut [bool],
) {
    vectorized(
        #[inline(always)]
        || {
            for (passed, &other) in passed.iter_mut().zip(others) {
                *passed |= squared_steps(query, other) <= lambda_squared_steps;
            }
        },
    );
}

/// T*.
fn star(metric: Metric, seeds: &[Row<'_>], point: Row<'_>) -> Vec<f64> {
    let mut distances = Vec::new();
    metric.for_bounds().distances(point, seeds, &mut distances);
    distances.into_iter().map(f64::from).map(|distance| distance * distance).collect()
}

/// For each seed, its mean and its weights, on the widest axis first.
fn principal_axes(stars: &[Vec<f64>]) -> Option<Vec<(f64, [f64; PROJECTED_LEN])>> {
    if !stars.iter().flatten().all(|number| number.is_finite()) {
        return None;
    }
    let Axes { mean, axes } = Axes::of_points(stars.iter().map(Vec::as_slice).collect());
    let weights = |seed| array::from_fn(|place| axes.get(place).map_or(0.0, |axis| axis.direction[seed]));
    Some((0..SEED_COUNT).map(|seed| (mean[seed], weights(seed))).collect())
}

/// The distance in T** per unit of real distance that [`NEAR_PAIR_RECALL`] of the sample's points keep
/// to with their nearest neighbour.
///
/// A ratio, because the near pairs of a sample are mostly consecutive frames, far closer than copies are.
/// Under l1 the ratio shrinks with distance, so a sample without near pairs gives too low a value. If all
/// points are equal it is infinite, and nothing is pruned.
fn stretch(metric: Metric, sample: &[Row<'_>], reduced: &[[f64; PROJECTED_LEN]]) -> f64 {
    let (mut ratios, mut distances) = (Vec::new(), Vec::new());
    for (&point, here) in sample.iter().zip(reduced) {
        metric.distances(point, sample, &mut distances);
        let others = distances.iter().zip(reduced).filter(|&(&distance, _)| distance > 0.0);
        if let Some((&distance, there)) = others.min_by(|a, b| a.0.total_cmp(b.0)) {
            let apart = here.iter().zip(there).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt();
            ratios.push(apart / f64::from(distance));
        }
    }
    ratios.sort_by(f64::total_cmp);
    ratios.get((ratios.len() as f64 * NEAR_PAIR_RECALL) as usize).copied().unwrap_or(f64::INFINITY)
}
