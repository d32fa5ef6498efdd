//! A timed set, in the order of its times.

use crate::align::Span;
use crate::points::{Cloud, ContentHash, Floats, Metric, PointSet, Row, Rows};

/// A trace is sampled at most this many times for each point, however long its pauses are.
const MAX_SAMPLES_PER_POINT: f32 = 8.0;

/// Two or more points at different times.
pub(crate) struct Trace {
    /// Under l2, whatever the metric, since stretches are judged by sums of squares.
    pub(super) cloud: Cloud,
    /// In order.
    pub(super) times_s: Vec<f32>,
    /// The usual time from point to point.
    pub(super) period_s: f32,
    /// The median squared distance from point to point.
    pub(super) usual_move: f32,
    hash: ContentHash,
}

impl Trace {
    /// `None` unless the set has two different times.
    pub(crate) fn new(metric: Metric, set: &PointSet) -> Option<Trace> {
        let (times_s, points) = (set.times()?, coordinates(metric, set.rows()));
        let mut order: Vec<_> = (0..times_s.len()).collect();
        order.sort_by(|&a, &b| times_s[a].total_cmp(&times_s[b]));
        let numbers = order.iter().flat_map(|&row| points.point(row)).copied().collect();
        let times_s: Vec<_> = order.iter().map(|&row| times_s[row]).collect();

        let mut gaps: Vec<_> = times_s.windows(2).map(|it| it[1] - it[0]).filter(|&gap| gap > 0.0).collect();
        gaps.sort_by(f32::total_cmp);
        // Times are often rounded, so the gaps near the median are averaged.
        let median = *gaps.get(gaps.len() / 2)?;
        gaps.retain(|gap| (0.6 * median..1.6 * median).contains(gap));
        let usual = (gaps.iter().copied().map(f64::from).sum::<f64>() / gaps.len() as f64) as f32;
        let least = (times_s.last()? - times_s[0]) / (MAX_SAMPLES_PER_POINT * times_s.len() as f32);
        let points = Floats::new(numbers, points.dimension());
        let mut moves: Vec<_> =
            points.points().zip(points.points().skip(1)).map(|(a, b)| square(a, b)).collect();
        moves.sort_by(f32::total_cmp);
        let (cloud, usual_move) = (Cloud::new(Metric::L2, points), moves[moves.len() / 2]);
        Some(Trace { cloud, times_s, period_s: usual.max(least), usual_move, hash: set.hash() })
            .filter(|trace| trace.period_s.is_normal())
    }

    pub(super) fn rows(&self) -> Rows<'_> {
        self.cloud.points().rows()
    }

    /// The shorter trace comes first.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (self.span().seconds().to_bits(), self.hash)
    }

    pub(super) fn span(&self) -> Span {
        Span { start_s: self.times_s[0], end_s: self.times_s[self.times_s.len() - 1] + self.period_s }
    }

    /// The nearest point to each of evenly spaced moments, or `None` in a pause.
    pub(super) fn sampled(&self, step_s: f32) -> Vec<Option<usize>> {
        let (first, last) = (self.times_s[0], self.times_s.len() - 1);
        let nearest = |sample: usize| {
            let moment_s = first + sample as f32 * step_s;
            let after = self.times_s.partition_point(|&time_s| time_s < moment_s).min(last);
            let off_s = |row: usize| (self.times_s[row] - moment_s).abs();
            let before = after.saturating_sub(1);
            let row = if off_s(before) <= off_s(after) { before } else { after };
            (off_s(row) <= self.period_s.max(step_s)).then_some(row)
        };
        (0..=((self.times_s[last] - first) / step_s).round() as usize).map(nearest).collect()
    }
}

/// Points whose l2 distances stand for the metric's.
pub(super) fn coordinates(metric: Metric, rows: Rows<'_>) -> Floats {
    if metric == Metric::Cosine { Cloud::new(metric, rows.into()).coordinates().clone() } else { rows.into() }
}

pub(super) fn square(a: &[f32], b: &[f32]) -> f32 {
    Metric::L2.distance(Row::F32(a), Row::F32(b)).powi(2)
}
