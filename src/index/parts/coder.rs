//! Codes for points of any kind, such as frame embeddings: their directions from the mean, in the principal axes.

use serde::{Deserialize, Serialize};

use crate::points::{Axes, CODE_LEN, Code, Floats, Metric, Rows, encode_code, evenly_spaced, vectorized};

/// The points that the axes are learned from. The time grows with the cube of this.
const SAMPLE_POINTS: usize = 768;

/// If points vary in fewer directions than this, too many unrelated ones point the same way for codes to tell them apart.
const MIN_DIRECTIONS: f64 = 14.0;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Coder {
    metric: Metric,
    mean: Vec<f32>,
    /// For each of a point's numbers, its weight in each of the code's.
    weights: Vec<f32>,
}

impl Coder {
    /// From one or more sets. `None` if codes would not serve.
    pub(super) fn learn(metric: Metric, sets: &[Rows<'_>]) -> Option<Coder> {
        let each = SAMPLE_POINTS.div_ceil(sets.len());
        let spread = evenly_spaced(sets.len(), SAMPLE_POINTS).map(|set| sets[set].spread(each));
        let points =
            Floats::new(spread.flat_map(|it| it.numbers().to_vec()).collect(), sets.first()?.dimension());
        let Axes { mean, mut axes } = Axes::of(&points.into_coordinates(metric));
        axes.truncate(CODE_LEN);

        let variances = axes.iter().map(|axis| axis.variance);
        let (sum, squares) = (variances.clone().sum::<f64>(), variances.map(|it| it * it).sum::<f64>());
        // Sums are scaled to about 1, so that neither large nor small numbers leave the range of an f32.
        let weight =
            |number: usize, axis: usize| axes.get(axis).map_or(0.0, |it| it.direction[number] / sum.sqrt());
        let weights = (0..mean.len() * CODE_LEN).map(|at| weight(at / CODE_LEN, at % CODE_LEN));
        let (weights, mean) =
            (weights.map(Floats::clamp).collect(), mean.into_iter().map(Floats::clamp).collect());
        (sum * sum / squares >= MIN_DIRECTIONS).then_some(Coder { metric, mean, weights })
    }

    pub(crate) fn codes(&self, points: Floats) -> Vec<Code> {
        let points = points.into_coordinates(self.metric);
        let mut codes = vec![[0; CODE_LEN]; points.point_count()];
        vectorized(
            #[inline(always)]
            || {
                for (point, code) in points.points().zip(&mut codes) {
                    let mut sums = [0.0; CODE_LEN];
                    let weights: &[[f32; CODE_LEN]] = self.weights.as_chunks().0;
                    for ((number, mean), weights) in point.iter().zip(&self.mean).zip(weights) {
                        sums.iter_mut()
                            .zip(weights)
                            .for_each(|(sum, weight)| *sum += (number - mean) * weight);
                    }
                    encode_code(&sums, code);
                }
            },
        );
        codes
    }
}
