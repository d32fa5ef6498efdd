//! T* and T**: a point as its squared distances to the seeds, and those reduced by PCA to 8 bytes.
//!
//! The triangle inequality bounds d(x, y) below by |d(x, s) − d(y, s)| and above by d(x, s) + d(y, s).
//! Their product is the difference of the squares, so the distance between T* vectors weighs both bounds.

use std::array;

use serde::{Deserialize, Serialize};

use super::keys::{Gaps, Key, Keys};
use super::seeds::{SEED_COUNT, Seeds};
use crate::points::{Axes, CODE_LEN, Code, Metric, Row};

/// The most that the source tried, and one 64-bit word.
const PROJECTED_LEN: usize = 8;

/// The steps of the long gap in a chord of 1.
const CHORD_STEPS: f32 = 4096.0;

/// The map from T* to T**, which is the short key of a code under the cosine.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Projection {
    /// For each seed: the mean of its number in T*, and its weight on each principal axis.
    seeds: Vec<(f64, [f64; PROJECTED_LEN])>,
    /// Scales the sample's widest coordinate to ±127.
    steps_per_unit: f64,
}

impl Keys for Projection {
    type Short = [u8; PROJECTED_LEN];
    /// A video's code itself.
    type Long = Code;

    /// Every sum has a fixed order.
    fn learn(seeds: &Seeds, sample: &[Row<'_>]) -> Option<Projection> {
        if !matches!(sample.first()?, Row::I8(code) if code.len() == CODE_LEN) {
            return None;
        }
        let stars: Vec<_> = sample.iter().map(|&point| star(seeds, point)).collect();
        let Axes { mean, axes } = Axes::of_points(stars.iter().map(Vec::as_slice).collect());
        let weights = |seed| array::from_fn(|place| axes.get(place).map_or(0.0, |axis| axis.direction[seed]));
        let seeds = (0..SEED_COUNT).map(|seed| (mean[seed], weights(seed))).collect();
        let unscaled = Projection { seeds, steps_per_unit: 1.0 };
        let widest = stars.iter().flat_map(|star| unscaled.reduce(star)).map(f64::abs).fold(0.0, f64::max);
        let steps_per_unit = if widest > 0.0 { f64::from(i8::MAX) / widest } else { 1.0 };
        Some(Projection { steps_per_unit, ..unscaled })
    }

    /// A point beyond the sample's range is clamped, which only brings pairs closer and so loses none.
    fn key(&self, seeds: &Seeds, point: Row<'_>) -> Key<Projection> {
        let steps = |number: f64| (number * self.steps_per_unit - f64::from(i8::MIN)).round() as u8;
        let code = if let Row::I8(code) = point { code.try_into().ok() } else { None };
        (self.reduce(&star(seeds, point)).map(steps), code.unwrap_or([0; CODE_LEN]))
    }

    /// The square of the distance.
    #[inline(always)]
    fn short_gap(a: &Self::Short, b: &Self::Short) -> u32 {
        let mut sum = 0;
        for place in 0..PROJECTED_LEN {
            sum += (i32::from(a[place]) - i32::from(b[place])).pow(2);
        }
        sum.cast_unsigned()
    }

    fn long_gap(a: &Key<Projection>, _: &Self::Short, long: &Self::Long) -> u32 {
        (Metric::Cosine.distance(Row::I8(&a.1), Row::I8(long)) * CHORD_STEPS) as u32
    }

    /// T** bounds nothing.
    fn bounds(_: &Key<Projection>, reach: f32) -> Gaps {
        Gaps { short: u32::MAX, long: (reach * CHORD_STEPS) as u32 }
    }
}

impl Projection {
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

/// T*.
fn star(seeds: &Seeds, point: Row<'_>) -> Vec<f64> {
    let mut distances = Vec::new();
    seeds.metric.distances(point, &seeds.points(), &mut distances);
    distances.into_iter().map(f64::from).map(|distance| distance * distance).collect()
}
