//! A timed set, in the order of its times.

use crate::align::{Span, Spans};
use crate::points::{Cloud, ContentHash, Metric, PointSet, Row, Rows, median};

/// A trace is sampled at most this many times for each point, however long its pauses are.
const MAX_SAMPLES_PER_POINT: f32 = 8.0;

/// A gap of more periods than this is a pause, as where blank frames were left out.
const PAUSE_PERIODS: f32 = 3.0;

/// Models give points at least this wide. A few of them tell a stretch, where narrow ones take dozens.
pub(crate) const EMBEDDING_DIMENSION: usize = 64;

/// So a long trace of embeddings asks with one point in this many, to be found by its shortest excerpts.
const POINTS_PER_PROBE: usize = 8;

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
        let (times_s, points) = (set.times()?, set.floats().into_coordinates(metric));
        let mut order: Vec<_> = (0..times_s.len()).collect();
        order.sort_by(|&a, &b| times_s[a].total_cmp(&times_s[b]));
        let points = points.select(order.iter().copied());
        let times_s: Vec<_> = order.iter().map(|&row| times_s[row]).collect();

        let mut gaps: Vec<_> = times_s.windows(2).map(|it| it[1] - it[0]).filter(|&gap| gap > 0.0).collect();
        // Times are often rounded, so the gaps near the median are averaged.
        let middle = median(&mut gaps)?;
        gaps.retain(|gap| (0.6 * middle..1.6 * middle).contains(gap));
        let usual = (gaps.iter().copied().map(f64::from).sum::<f64>() / gaps.len() as f64) as f32;
        let least = (times_s.last()? - times_s[0]) / (MAX_SAMPLES_PER_POINT * times_s.len() as f32);
        let mut moves: Vec<_> =
            points.points().zip(points.points().skip(1)).map(|(a, b)| square(a, b)).collect();
        let (cloud, usual_move) = (Cloud::new(Metric::L2, points), median(&mut moves)?);
        Some(Trace { cloud, times_s, period_s: usual.max(least), usual_move, hash: set.hash() })
            .filter(|trace| trace.period_s.is_normal())
    }

    pub(super) fn rows(&self) -> Rows<'_> {
        self.cloud.points().rows()
    }

    /// How many of its points are to ask for the sets that it may share a stretch with.
    pub(crate) fn probe_count(&self, least: usize) -> usize {
        let is_wide = self.rows().dimension() >= EMBEDDING_DIMENSION;
        if is_wide { least.max(self.times_s.len().div_ceil(POINTS_PER_PROBE)) } else { least }
    }

    /// The shorter trace comes first.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (self.span().seconds().to_bits(), self.hash)
    }

    pub(super) fn span(&self) -> Span {
        Span { start_s: self.times_s[0], end_s: self.times_s[self.times_s.len() - 1] + self.period_s }
    }

    /// Its span without the pauses.
    pub(crate) fn footage(&self) -> Spans {
        let runs = self.times_s.chunk_by(|a, b| b - a <= PAUSE_PERIODS * self.period_s);
        runs.map(|run| Span { start_s: run[0], end_s: run[run.len() - 1] + self.period_s }).collect()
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

pub(super) fn square(a: &[f32], b: &[f32]) -> f32 {
    Metric::L2.distance(Row::F32(a), Row::F32(b)).powi(2)
}
