//! Lower bounds on the distances between two clouds, from the boxes around them.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::Cloud;
use super::panels::{LANES, Line, Panels};
use crate::points::{Floats, Metric};

/// A gap is cut by this factor, which outweighs the rounding of it and of a distance at any dimension.
const SAFE_SHARE: f32 = 0.997;

/// The squares of smaller numbers lose their precision in `f32`.
const LEAST_GAP: f32 = 1e-18;

/// A stretch of the way from a point to any point of another cloud.
///
/// The square of a distance is at least the square of one point's [`Leg::Whole`] plus that of the other
/// point's [`Leg::Inside`]: on no axis do the two overlap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Leg {
    /// As far as the other cloud's box.
    Whole,
    /// The part of that which lies inside the point's own cloud's box.
    Inside,
}

/// A cloud's box, and the means of [`LANES`] runs of its points.
pub(super) struct Outline {
    /// The least and the greatest number on each axis.
    sides: Vec<[f32; 2]>,
    means: Panels,
    counts: [f32; LANES],
    /// How far rounding may have moved a mean.
    rounding: f32,
}

impl Outline {
    fn new(points: &Floats) -> Outline {
        let (mut lows, mut highs) = (points.point(0).to_vec(), points.point(0).to_vec());
        let (len, mut means, mut counts) = (points.point_count(), Vec::new(), [0.0; LANES]);
        let mut sums = vec![0.0; points.dimension()];
        for (run, count) in counts.iter_mut().enumerate() {
            let rows = run * len / LANES..(run + 1) * len / LANES;
            *count = rows.len() as f32;
            sums.fill(0.0);
            for point in rows.map(|row| points.point(row)) {
                sums.iter_mut().zip(point).for_each(|(sum, &number)| *sum += f64::from(number));
                lows.iter_mut().zip(point).for_each(|(low, &number)| *low = low.min(number));
                highs.iter_mut().zip(point).for_each(|(high, &number)| *high = high.max(number));
            }
            let share = f64::from(count.max(1.0)).recip();
            means.extend(sums.iter().map(|sum| (sum * share) as f32));
        }
        let sides: Vec<_> = lows.into_iter().zip(highs).map(<[f32; 2]>::from).collect();
        let size: f32 = sides.iter().map(|[low, high]| low.abs().max(high.abs())).sum();
        let means = Panels::new(&Floats::new(means, points.dimension()));
        Outline { sides, means, counts, rounding: size * f32::EPSILON + LEAST_GAP }
    }
}

impl Cloud {
    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(self.coordinates()))
    }

    /// For each point, a length that its `leg` towards `other` is not below.
    pub(crate) fn gaps(&self, leg: Leg, other: &Cloud) -> Vec<f32> {
        let mut gaps = Vec::with_capacity(self.len().next_multiple_of(LANES));
        for number in 0..self.len().div_ceil(LANES) {
            gaps.extend(self.panel_gaps(self.panels().panel(number), leg, other));
        }
        gaps.truncate(self.len());
        gaps
    }

    /// At most the sum of the [gaps](Cloud::gaps), at the cost of a few points: that of a run's mean is at
    /// most the mean of the run's.
    pub(crate) fn gap_sum(&self, leg: Leg, other: &Cloud) -> f64 {
        self.run_gaps(leg, other).map(|(count, gap)| count * gap).sum()
    }

    /// The same for the squares of the gaps.
    pub(crate) fn squared_gap_sum(&self, leg: Leg, other: &Cloud) -> f64 {
        self.run_gaps(leg, other).map(|(count, gap)| count * gap * gap).sum()
    }

    fn run_gaps(&self, leg: Leg, other: &Cloud) -> impl Iterator<Item = (f64, f64)> {
        let gaps = self.panel_gaps(self.outline().means.panel(0), leg, other);
        self.outline().counts.map(f64::from).into_iter().zip(gaps.map(f64::from))
    }

    fn panel_gaps(&self, panel: &[Line], leg: Leg, other: &Cloud) -> [f32; LANES] {
        if !self.is_normed() {
            return [0.0; LANES];
        }
        let (own, other, is_l1) = (self.outline(), other.outline(), self.metric == Metric::L1);
        dispatch!(Level::new(), simd => gaps(simd, panel, own, leg, other, is_l1))
    }
}

#[inline(always)]
fn gaps<S: Simd>(
    simd: S,
    panel: &[Line],
    own: &Outline,
    leg: Leg,
    other: &Outline,
    is_l1: bool,
) -> [f32; LANES] {
    let mut sum = f32x16::splat(simd, 0.0);
    for ((line, &[low, high]), &[own_low, own_high]) in panel.iter().zip(&other.sides).zip(&own.sides) {
        let numbers = f32x16::simd_from(simd, line.0);
        let mut nearest = numbers.max(low).min(high);
        if leg == Leg::Inside {
            nearest = nearest.max(own_low).min(own_high);
        }
        let gap = numbers - nearest;
        sum += if is_l1 { gap.abs() } else { gap * gap };
    }
    let gaps = if is_l1 { sum } else { sum.sqrt() };
    *(gaps * SAFE_SHARE - own.rounding).max(0.0)
}
