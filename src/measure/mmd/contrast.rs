//! Half the squared distance of two points in a kernel's feature space: (k(a, a) + k(b, b)) / 2 − k(a, b).

use super::falloff;
use crate::measure::Kernel;
use crate::points::{Cloud, Entry, vectorized};

/// The sums that run side by side, to fill a vector of `f64`.
pub(super) const SUMS: usize = 8;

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
        let squared_length = |point: &[f32]| point.iter().map(|&number| f64::from(number).powi(2)).sum();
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

    /// Of a point of `a` with the first points of `b`, from their entries.
    pub(super) fn sum(self, entries: &[f32], a: &Points, row: usize, b: &Points) -> f64 {
        match self {
            Contrast::Falloff { rate, .. } => falloff::sum(entries, rate),
            Contrast::Poly => poly_sum(entries, a.squared_lengths[row], &b.squared_lengths[..entries.len()]),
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

fn poly_sum(entries: &[f32], squared_length: f64, others: &[f64]) -> f64 {
    let ((entries, last_entries), (others, last_others)) =
        (entries.as_chunks::<SUMS>(), others.as_chunks::<SUMS>());
    let mut sums = [0.0; SUMS];
    vectorized(
        #[inline(always)]
        || {
            for (entries, others) in entries.iter().zip(others) {
                for lane in 0..SUMS {
                    sums[lane] += poly(entries[lane].into(), squared_length, others[lane]);
                }
            }
        },
    );
    let last = last_entries.iter().zip(last_others);
    last.map(|(&entry, &other)| poly(entry.into(), squared_length, other)).chain(sums).sum()
}
