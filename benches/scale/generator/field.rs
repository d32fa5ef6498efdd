//! An endless random picture with the spectrum of real footage: a sum of products of waves across and waves down.
//!
//! Any crop of it at any moment is two small matrix products, with no resampling.

use std::array::from_fn;

use simdb::internals::{Grid, SIDE, product, vectorized};

use super::Random;
use super::edit::Extent;
use super::film::sine;

/// In cycles for each frame width. A thumbnail holds 16, and shrinking leaves little above this.
const MAX_CYCLES: f32 = 12.0;

/// Amplitude falls as 1 / (cycles + this).
const KNEE_CYCLES: f32 = 0.9;

/// Shrinking to a thumbnail blurs by about this many frame widths.
const THUMBNAIL_BLUR: f32 = 0.075;

/// Horizons and walls: stripes along an axis are this much stronger than the spectrum says, by this spread.
const STRIPE_GAIN: f32 = 1.8;
const STRIPE_SPREAD: f32 = 0.55;

/// Some scenes have finer detail than others, across or down.
const FINENESS_SPREAD: f32 = 0.4;

/// What a frame shows of a field along one axis.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub(super) extent: Extent,
    /// In frame widths.
    pub(super) blur: f32,
    /// How far the field moves between two of the frames that make a sample.
    pub(super) step: f32,
}

struct Waves {
    cycles: [f32; SIDE],
    phases: [f32; SIDE],
    /// Waves that move at different speeds change the picture as gestures and leaves do.
    speeds: [f32; SIDE],
}

pub(super) struct Field {
    /// Across and down.
    waves: [Waves; 2],
    weights: Grid,
}

impl Field {
    /// Its values have a deviation of about 1. At a `symmetry` of 1 an axis is its own mirror image about the
    /// frame's centre.
    pub(super) fn new(symmetry: [f32; 2], random: &mut Random) -> Field {
        let waves = symmetry.map(|symmetry| Waves::new(symmetry, random));
        let [across, down] = waves.each_ref().map(|waves| {
            let fineness = random.log_normal(1.0, FINENESS_SPREAD);
            // Waves lie closer at low frequencies, so each stands for less of the spectrum there.
            let mut gains = waves.cycles.map(|cycles| cycles.sqrt().sqrt());
            gains[0] = random.log_normal(STRIPE_GAIN, STRIPE_SPREAD);
            (waves.cycles.map(|cycles| (cycles / fineness).powi(2)), gains)
        });
        let mut weights: Grid = from_fn(|y| {
            from_fn(|x| {
                let cycles = (across.0[x] + down.0[y]).sqrt();
                random.normal() * across.1[x] * down.1[y] / (cycles + KNEE_CYCLES)
            })
        });
        weights[0][0] = 0.0;
        // A product of two waves has a variance of a quarter, and the blur takes away a third of that.
        let scale = (6.0 / weights.as_flattened().iter().map(|weight| weight * weight).sum::<f32>()).sqrt();
        weights.as_flattened_mut().iter_mut().for_each(|weight| *weight *= scale);
        Field { waves, weights }
    }

    /// Moves each wave that is finer than `cycles`, so that only the coarse layout stays.
    pub(super) fn with_other_detail(mut self, cycles: f32, random: &mut Random) -> Field {
        for waves in &mut self.waves {
            let fine = waves.phases.iter_mut().zip(waves.cycles).filter(|wave| wave.1 > cycles);
            fine.for_each(|(phase, _)| *phase = random.unit());
        }
        self
    }

    /// After the waves have moved by about `churn` frame widths.
    pub(super) fn picture(&self, [across, down]: [Sight; 2], churn: f32) -> Grid {
        let (mut left, mut right) = ([[0.0; SIDE]; SIDE], [[0.0; SIDE]; SIDE]);
        vectorized(
            #[inline(always)]
            || {
                let [starts, steps, gains] = self.waves[1].seen(down, churn);
                for (y, row) in left.iter_mut().enumerate() {
                    fill(row, |wave| gains[wave] * sine(starts[wave] + steps[wave] * y as f32));
                }
                let [starts, steps, gains] = self.waves[0].seen(across, churn);
                for (wave, row) in right.iter_mut().enumerate() {
                    fill(row, |x| gains[wave] * sine(starts[wave] + steps[wave] * x as f32));
                }
            },
        );
        product(&product(&left, &self.weights), &right)
    }
}

/// Finishes a whole row, or a loop over rows would be vectorised down the columns with slow gathers.
#[inline(always)]
pub(super) fn fill(row: &mut [f32; SIDE], value_at: impl Fn(usize) -> f32) {
    for (at, value) in row.iter_mut().enumerate() {
        *value = value_at(at);
    }
    std::hint::black_box(row);
}

impl Waves {
    /// The first is constant.
    fn new(symmetry: f32, random: &mut Random) -> Waves {
        let mut cycles = from_fn(|wave| MAX_CYCLES * ((wave as f32 + random.unit()) / SIDE as f32).powi(2));
        let mut phases = from_fn(|_| 0.25 + (1.0 - symmetry) * random.between(-0.25, 0.25));
        (cycles[0], phases[0]) = (0.0, 0.25);
        Waves { cycles, phases, speeds: from_fn(|_| random.normal()) }
    }

    /// For each wave, its phase at the first pixel, its phase from pixel to pixel, and what blur leaves of it.
    #[inline(always)]
    fn seen(&self, Sight { extent, blur, step }: Sight, churn: f32) -> [[f32; SIDE]; 3] {
        let pixel = extent.len / SIDE as f32;
        let (first, blur) = (extent.start + pixel / 2.0 - 0.5, (THUMBNAIL_BLUR + blur) * extent.len);
        let [mut starts, mut steps, mut gains] = [[0.0; SIDE]; 3];
        fill(&mut starts, |at| self.phases[at] + self.cycles[at] * (first + churn * self.speeds[at]));
        fill(&mut steps, |at| self.cycles[at] * pixel);
        fill(&mut gains, |at| {
            let (cycles, averaged) = (self.cycles[at], 0.5 + 0.5 * sine(0.25 + self.cycles[at] * step));
            averaged / (1.0 + (cycles * blur) * (cycles * blur))
        });
        [starts, steps, gains]
    }
}
