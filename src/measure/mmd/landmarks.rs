//! A lower bound: two means in feature space are no nearer than their shadows on a few points' span.

use super::contrast::{Contrast, Points};
use crate::points::precise::squared_distance;
use crate::points::{Cloud, Floats, Metric};

/// Projecting a set on so many costs about as much as one comparison of small sets.
const MAX_LANDMARKS: usize = 64;

/// A point must have this much of its squared length outside the span of the landmarks before it.
/// One with less would add little, and magnify the rounding.
const MIN_NOVELTY: f64 = 0.01;

/// Well above the error of a mean of kernel values in `f32`.
const KERNEL_ROUNDING: f64 = 2e-6;

/// A bound is cut by this factor, which outweighs the rounding of the distance that it is held against.
const SAFE_SHARE: f64 = 0.99;

/// For a positive definite kernel that is 1 for equal points.
pub(super) struct Landmarks {
    contrast: Contrast,
    points: Points,
    /// An orthonormal basis of the span: for each vector, the weights of the landmarks up to its own.
    basis: Vec<Vec<f64>>,
    /// How far rounding may move two projections apart.
    rounding: f64,
}

impl Landmarks {
    /// Takes the first points of `sample` that are novel enough.
    pub(super) fn choose(contrast: Contrast, metric: Metric, sample: Cloud) -> Landmarks {
        let sample = contrast.points(sample);
        let (mut chosen, mut basis) = (Vec::new(), Vec::new());
        sample.cloud.for_each_half_row(contrast.entry(), |row, entries| {
            if chosen.len() < MAX_LANDMARKS {
                let kernel = |&it: &usize| 1.0 - contrast.of(entries[it].into(), &sample, row, &sample, it);
                if let Some(vector) = next_vector(&basis, &Vec::from_iter(chosen.iter().map(kernel))) {
                    basis.push(vector);
                    chosen.push(row);
                }
            }
        });
        let all = sample.cloud.points();
        let numbers = chosen.iter().flat_map(|&row| all.point(row)).copied().collect();
        let points = contrast.points(Cloud::new(metric, Floats::new(numbers, all.dimension())));
        let gain = basis.iter().flatten().map(|weight| weight * weight).sum::<f64>().sqrt();
        Landmarks { contrast, points, basis, rounding: 2.0 * KERNEL_ROUNDING * gain }
    }

    /// The coordinates of a set's mean in the basis.
    pub(super) fn project(&self, set: &Points) -> Vec<f32> {
        let mut kernels = Vec::with_capacity(self.basis.len());
        self.points.cloud.for_each_row(self.contrast.entry(), &set.cloud, |row, entries| {
            kernels.push(1.0 - self.contrast.sum(entries, &self.points, row, set) / entries.len() as f64);
        });
        coordinates(&self.basis, &kernels).map(|coordinate| coordinate as f32).collect()
    }

    /// The root of the biased estimate is not below this.
    pub(super) fn bound(&self, a: &[f32], b: &[f32]) -> f64 {
        (SAFE_SHARE * squared_distance(a, b).sqrt() - self.rounding).max(0.0)
    }
}

/// Of whatever has these kernel values with the landmarks.
fn coordinates(basis: &[Vec<f64>], kernels: &[f64]) -> impl Iterator<Item = f64> {
    basis.iter().map(move |weights| weights.iter().zip(kernels).map(|(weight, kernel)| weight * kernel).sum())
}

/// A step of Gram and Schmidt, for a point that has these kernel values with the landmarks.
fn next_vector(basis: &[Vec<f64>], kernels: &[f64]) -> Option<Vec<f64>> {
    let shadow: Vec<_> = coordinates(basis, kernels).collect();
    let novelty = 1.0 - shadow.iter().map(|coordinate| coordinate * coordinate).sum::<f64>();
    (novelty >= MIN_NOVELTY).then(|| {
        let mut weights = vec![0.0; basis.len()];
        for (vector, coordinate) in basis.iter().zip(shadow) {
            weights.iter_mut().zip(vector).for_each(|(weight, part)| *weight -= coordinate * part);
        }
        weights.into_iter().chain([1.0]).map(|weight| weight / novelty.sqrt()).collect()
    })
}
