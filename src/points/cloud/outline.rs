//! Lower bounds on the distances between two clouds, from the boxes around them.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::panels::{LANES, Line, Panels};
use super::{Cloud, Entry};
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
        let mut gaps = vec![0.0; self.len().next_multiple_of(LANES)];
        if let Some(way) = self.way(leg, other) {
            let (panels, lines) = (self.panels(), gaps.as_chunks_mut().0);
            dispatch!(Level::new(), simd => for (number, line) in lines.iter_mut().enumerate() {
                *line = *way.gaps(simd, panels.panel(number));
            });
        }
        gaps.truncate(self.len());
        gaps
    }

    /// At most the sum of the [gaps](Cloud::gaps) or of their squares, at the cost of a few points: that of
    /// a run's mean is at most the mean of the run's.
    pub(crate) fn gap_sum(&self, entry: Entry, leg: Leg, other: &Cloud) -> f64 {
        self.way(leg, other).map_or(0.0, |way| dispatch!(Level::new(), simd => way.sum(simd, entry)))
    }

    /// For each point and one more, at most the sum of the squared gaps from it on. It counts whole runs only,
    /// and so reads none of the points.
    pub(crate) fn squared_gap_rests(&self, leg: Leg, other: &Cloud) -> Vec<f64> {
        let (mut rests, mut end, mut sum) = (vec![0.0; self.len() + 1], self.len(), 0.0);
        let Some(way) = self.way(leg, other) else { return rests };
        let gaps = dispatch!(Level::new(), simd => *way.gaps(simd, way.own.means.panel(0)));
        for (gap, count) in gaps.into_iter().zip(way.own.counts).rev() {
            let start = end - count as usize;
            rests[start + 1..end + 1].fill(sum);
            sum += f64::from(count) * f64::from(gap).powi(2);
            end = start;
        }
        rests[0] = sum;
        rests
    }

    /// `None` if the metric knows no boxes.
    fn way<'a>(&'a self, leg: Leg, other: &'a Cloud) -> Option<Way<'a>> {
        let is_l1 = self.metric == Metric::L1;
        self.is_normed().then(|| Way { own: self.outline(), other: other.outline(), leg, is_l1 })
    }
}

/// From one cloud towards another.
struct Way<'a> {
    own: &'a Outline,
    other: &'a Outline,
    leg: Leg,
    is_l1: bool,
}

impl Way<'_> {
    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S, entry: Entry) -> f64 {
        let gaps = self.gaps(simd, self.own.means.panel(0));
        let factors = if entry == Entry::Squared { gaps } else { f32x16::splat(simd, 1.0) };
        let (sums, factors) = ((gaps * f32x16::simd_from(simd, self.own.counts)).widen(), factors.widen());
        (sums.0 * factors.0 + sums.1 * factors.1).reduce_sum()
    }

    #[inline(always)]
    fn gaps<S: Simd>(&self, simd: S, panel: &[Line]) -> f32x16<S> {
        let gaps = match (self.is_l1, self.leg) {
            (true, Leg::Whole) => self.axis_sums::<S, true, false>(simd, panel),
            (true, Leg::Inside) => self.axis_sums::<S, true, true>(simd, panel),
            (false, Leg::Whole) => self.axis_sums::<S, false, false>(simd, panel).sqrt(),
            (false, Leg::Inside) => self.axis_sums::<S, false, true>(simd, panel).sqrt(),
        };
        (gaps * SAFE_SHARE - self.own.rounding).max(0.0)
    }

    #[inline(always)]
    fn axis_sums<S: Simd, const IS_L1: bool, const IS_INSIDE: bool>(
        &self,
        simd: S,
        panel: &[Line],
    ) -> f32x16<S> {
        let mut sums = f32x16::splat(simd, 0.0);
        for ((line, other), own) in panel.iter().zip(&self.other.sides).zip(&self.own.sides) {
            let numbers = f32x16::simd_from(simd, line.0);
            let nearest = numbers.max(other[0]).min(other[1]);
            let gap = numbers - if IS_INSIDE { nearest.max(own[0]).min(own[1]) } else { nearest };
            sums += if IS_L1 { gap.abs() } else { gap * gap };
        }
        sums
    }
}
