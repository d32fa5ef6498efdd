//! Maximum mean discrepancy: the distance between the means of two sets in a kernel's feature space.
//!
//! It is worked out from each pair's *contrast*, half the squared distance of the two points in that
//! space. Unlike the kernel's own value that is small for near points, so less of it cancels.

mod contrast;
mod falloff;
mod landmarks;
mod moments;
mod null;
mod precise;
#[cfg(test)]
mod tests;
mod width;

use std::{cmp::Ordering, sync::OnceLock};

use self::{
    contrast::{Contrast, Points},
    landmarks::Landmarks,
    moments::Moments,
};
use super::collection::Collection;
use super::{Kernel, Measure, MeasureError, Method, SetMeasure, Test, pairwise};
use crate::points::{Floats, Metric};

/// Two samples of one distribution seldom come this much closer than they do on average. Sets that do are
/// near copies, whose sums cancel, and are compared again in `f64`.
const NEAR_COPY_SHARE: f64 = 0.02;

/// A smaller collection is searched sooner than its landmarks are set up.
const MIN_SETS_FOR_LANDMARKS: usize = 16;

pub(super) struct Mmd {
    metric: Metric,
    contrast: Contrast,
    /// Whether the kernel has a feature space at all. With other metrics it is not positive definite.
    is_definite: bool,
    is_unbiased: bool,
    permutations: Option<usize>,
    landmarks: Option<Landmarks>,
}

pub(super) struct Summary {
    points: Points,
    /// The mean contrast of two of the points, drawn with replacement: their variance in feature space.
    spread: f64,
    moments: Option<Moments>,
    /// On the landmarks. Made when a bound is first asked for.
    projection: OnceLock<Vec<f32>>,
}

impl Mmd {
    pub(super) fn fit(method: &Method, collection: &Collection) -> Mmd {
        let kernel = method.kernel.unwrap_or_default();
        let metric = if kernel == Kernel::Poly { Metric::L2 } else { collection.metric() };
        let is_definite = matches!(metric, Metric::L2 | Metric::Cosine)
            || (metric, kernel) == (Metric::L1, Kernel::Laplace);
        let (contrast, landmarks) = if kernel == Kernel::Poly || method.width.is_some() {
            (Contrast::new(kernel, method.width.unwrap_or(1.0)), None)
        } else {
            let sample = width::sample(metric, collection.sets());
            let contrast = Contrast::new(kernel, width::median_distance(&sample));
            let has_landmarks = is_definite && collection.sets().len() >= MIN_SETS_FOR_LANDMARKS;
            (contrast, has_landmarks.then(|| Landmarks::choose(contrast, metric, sample)))
        };
        let (is_unbiased, permutations) = (method.is_unbiased, method.permutations);
        Mmd { metric, contrast, is_definite, is_unbiased, permutations, landmarks }
    }

    /// The square of the biased estimate.
    fn squared(&self, a: &Summary, b: &Summary) -> f64 {
        if let (Some(a), Some(b)) = (&a.moments, &b.moments) {
            return a.squared_distance(b);
        }
        let Some((a, b)) = in_order(a, b) else { return 0.0 };
        let between = self.contrast.mean_between(&a.points, &b.points);
        let squared = 2.0 * between - a.spread - b.spread;
        let by_chance = between / a.points.cloud.len() as f64;
        if squared.abs() <= NEAR_COPY_SHARE * by_chance && a.points.cloud.is_normed() {
            return precise::squared(self.contrast, self.metric, &a.points, &b.points);
        }
        squared
    }

    fn estimate(&self, squared: f64, a: &Summary, b: &Summary) -> f64 {
        if self.is_unbiased { squared - (a.bias() + b.bias()) } else { squared.max(0.0).sqrt() }
    }
}

impl Summary {
    /// What the set adds to the square of the biased estimate by being a sample. One point tells nothing of that.
    fn bias(&self) -> f64 {
        self.spread / (self.points.cloud.len() - 1).max(1) as f64
    }
}

/// The smaller set first, in an order that makes the rounding the same either way round. `None` for equal sets.
fn in_order<'a>(a: &'a Summary, b: &'a Summary) -> Option<(&'a Summary, &'a Summary)> {
    let key = |set: &'a Summary| (set.points.cloud.len(), set.points.cloud.points().numbers());
    match key(a).partial_cmp(&key(b))? {
        Ordering::Less => Some((a, b)),
        Ordering::Equal => None,
        Ordering::Greater => Some((b, a)),
    }
}

impl SetMeasure for Mmd {
    type Summary = Summary;

    fn summarize(&self, set: Floats) -> Result<Summary, MeasureError> {
        let points = self.contrast.points(pairwise::cloud(Measure::Mmd, self.metric, set)?);
        let moments = if self.contrast == Contrast::Poly { Moments::of(points.cloud.points()) } else { None };
        let spread = moments.as_ref().map_or_else(|| self.contrast.mean_within(&points), Moments::spread);
        Ok(Summary { points, spread, moments, projection: OnceLock::new() })
    }

    fn distance(&self, a: &Summary, b: &Summary) -> f64 {
        self.estimate(self.squared(a, b), a, b)
    }

    fn is_euclidean(&self) -> bool {
        self.is_metric()
    }

    fn is_metric(&self) -> bool {
        self.is_definite && !self.is_unbiased
    }

    fn lower_bound(&self, a: &Summary, b: &Summary) -> f64 {
        let Some(landmarks) = &self.landmarks else { return f64::NEG_INFINITY };
        let [first, second] = [a, b].map(|set| set.projection.get_or_init(|| landmarks.project(&set.points)));
        self.estimate(landmarks.bound(first, second).powi(2), a, b)
    }

    /// A search that has pivots comes here without asking for the bound.
    fn distance_within(&self, a: &Summary, b: &Summary, limit: f64) -> f64 {
        Some(self.lower_bound(a, b)).filter(|&bound| bound > limit).unwrap_or_else(|| self.distance(a, b))
    }

    fn test(&self, a: &Summary, b: &Summary) -> Option<Test> {
        let (a, b) = in_order(a, b).unwrap_or((a, b));
        let sets = [a, b].map(|set| set.points.cloud.points());
        Some(Test {
            statistic: self.squared(a, b) - (a.bias() + b.bias()),
            p_value: null::p_value(self.contrast, self.metric, sets, self.permutations),
        })
    }
}
