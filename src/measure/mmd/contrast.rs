//! Half the squared distance of two points in a kernel's feature space: (k(a, a) + k(b, b)) / 2 − k(a, b).

use super::falloff;
use crate::measure::Kernel;
use crate::points::{Cloud, Entry, precise};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Contrast {
    /// 1 − exp(−rate × entry).
    Falloff {
        entry: Entry,
        rate: f32,
    },
    Poly,
}

/// A set, with what its contrasts need besides the distances.
pub(super) struct Points {
    pub(super) cloud: Cloud,
    /// Of each point, for the polynomial kernel only.
    squared_lengths: Vec<f64>,
}

impl Contrast {
    pub(super) fn new(kernel: Kernel, width: f32) -> Contrast {
        let (entry, unit) = match kernel {
            Kernel::Rbf => (Entry::Squared, f64::from(width).powi(2)),
            Kernel::Laplace => (Entry::Distance, f64::from(width)),
            Kernel::Poly => return Contrast::Poly,
        };
        Contrast::Falloff { entry, rate: (unit.recip() as f32).min(f32::MAX) }
    }

    pub(super) fn points(self, cloud: Cloud) -> Points {
        let squared_length = |point: &[f32]| precise::dot(point, point);
        let squared_lengths = match self {
            Contrast::Falloff { .. } => Vec::new(),
            Contrast::Poly => cloud.points().points().map(squared_length).collect(),
        };
        Points { cloud, squared_lengths }
    }

    /// What a table has to hold.
    pub(super) fn entry(self) -> Entry {
        match self {
            Contrast::Falloff { entry, .. } => entry,
            Contrast::Poly => Entry::Squared,
        }
    }

    /// Of one pair, from its entry.
    pub(super) fn of(self, entry: f64, a: &Points, row: usize, b: &Points, column: usize) -> f64 {
        match self {
            Contrast::Falloff { rate, .. } => -(-f64::from(rate) * entry).exp_m1(),
            Contrast::Poly => poly(entry, a.squared_lengths[row], b.squared_lengths[column]),
        }
    }

    /// Appends those of a point with all of its set, from their entries.
    pub(super) fn extend(self, contrasts: &mut Vec<f64>, entries: &[f32], set: &Points, row: usize) {
        match self {
            Contrast::Falloff { rate, .. } => falloff::extend(contrasts, entries, rate),
            Contrast::Poly => {
                let (own, pairs) = (set.squared_lengths[row], entries.iter().zip(&set.squared_lengths));
                contrasts.extend(pairs.map(|(&apart, &other)| poly(apart.into(), own, other)));
            }
        }
    }

    /// The sum for a point of `a` with the first points of `b`, from their entries.
    pub(super) fn sum(self, entries: &[f32], a: &Points, row: usize, b: &Points) -> f64 {
        match self {
            Contrast::Falloff { rate, .. } => falloff::sum(entries, rate),
            Contrast::Poly => {
                let (own, others) = (a.squared_lengths[row], &b.squared_lengths[..entries.len()]);
                precise::sum(entries, others, |apart, other| poly(apart, own, other))
            }
        }
    }

    pub(super) fn mean_between(self, a: &Points, b: &Points) -> f64 {
        let mut sum = 0.0;
        a.cloud.for_each_row(self.entry(), &b.cloud, |row, entries| sum += self.sum(entries, a, row, b));
        sum / (a.cloud.len() as f64 * b.cloud.len() as f64)
    }

    /// The same as between a set and itself, at half the cost.
    pub(super) fn mean_within(self, set: &Points) -> f64 {
        let mut sum = 0.0;
        set.cloud.for_each_half_row(self.entry(), |row, entries| sum += self.sum(entries, set, row, set));
        2.0 * sum / (set.cloud.len() as f64).powi(2)
    }
}

/// For (a·b + 1)², from |a − b|², |a|² and |b|². Written so, it loses nothing to an offset.
#[inline(always)]
fn poly(apart: f64, a: f64, b: f64) -> f64 {
    let together = 2.0 * (a + b) - apart;
    apart + 0.25 * (apart * together + (a - b) * (a - b))
}
