//! How much pruning a stated recall allows, measured on the store's own points.
//!
//! Matches are of two kinds. Look-alikes crowd near the reach, and a sample has as many of them as the store does.
//! Copies of real clips lie evenly at all distances up to it, and a sample seldom holds both ends of one. So those
//! are made: each point is moved some way towards its nearest stranger. A limit has to serve both kinds.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::points::{Metric, Row, RowBuf, encode_code};

/// How the allowed loss is shared between the districts, the short keys and the long keys. The last few
/// districts cost the most.
const LOSS_SHARES: [f32; 3] = [0.7, 0.15, 0.15];

/// A curve keeps its widest values. A lower recall than they stand for would save little.
const CURVE_LEN: usize = 256;

/// Made pairs lie at this many distances in turn, the last at the reach itself.
const DISTANCE_STEPS: usize = 16;

/// The most real pairs of one point. A crowd of equal points would take their square in time.
const MAX_REAL_PAIRS: usize = 16;

/// Halvings that find a pair within a thousandth of the way to the stranger.
const HALVINGS: usize = 10;

/// What it takes to find one point from another: the districts to visit, the short gap and the long gap.
pub(super) type Needs = [u32; 3];

/// The curves of loss against each threshold, for searches up to one distance.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Calibration {
    pub(super) reach: f32,
    pair_count: usize,
    /// For each of the needs, the greatest among the pairs, falling.
    curves: [Vec<u32>; 3],
}

impl Calibration {
    /// `points` are of different items, none of which the districts were learned from. `needs` takes the query first.
    pub(super) fn measure(
        metric: Metric,
        points: &[Row<'_>],
        reaches: &[f32],
        needs: impl Fn(Row<'_>, Row<'_>) -> Needs,
    ) -> Vec<Calibration> {
        let (mut pairs, mut distances) = (vec![(Vec::new(), Vec::new()); reaches.len()], Vec::new());
        for (number, &point) in points.iter().enumerate() {
            metric.distances(point, points, &mut distances);
            let others = || distances.iter().copied().zip(points.iter().copied());
            let by_distance = |a: &(f32, _), b: &(f32, _)| a.0.total_cmp(&b.0);
            for (&reach, (made, real)) in reaches.iter().zip(&mut pairs) {
                if let Some((_, stranger)) = others().filter(|it| it.0 > reach).min_by(by_distance) {
                    let share = (number % DISTANCE_STEPS + 1) as f32 / DISTANCE_STEPS as f32;
                    let moved = towards(metric, point, stranger, share * reach);
                    made.extend([needs(point, moved.as_row()), needs(moved.as_row(), point)]);
                }
                // Nearer pairs are hardly ever lost, and a crowd of them would hide the others.
                let near = others().filter(|it| (reach / 2.0..=reach).contains(&it.0)).take(MAX_REAL_PAIRS);
                real.extend(near.map(|(_, other)| needs(point, other)));
            }
        }
        reaches.iter().zip(pairs).map(|(&reach, (made, real))| Calibration::of(reach, &made, &real)).collect()
    }

    fn of(reach: f32, made: &[Needs], real: &[Needs]) -> Calibration {
        let curve = |need: usize| {
            let [made, real] = [made, real].map(|pairs| {
                let mut falling: Vec<_> = pairs.iter().map(|needs| needs[need]).collect();
                falling.sort_unstable_by_key(|&value| Reverse(value));
                falling
            });
            let of_real = |place: usize| real.get(place * real.len() / made.len()).copied().unwrap_or(0);
            made.iter().enumerate().take(CURVE_LEN).map(|(place, &value)| value.max(of_real(place))).collect()
        };
        Calibration { reach, pair_count: made.len(), curves: std::array::from_fn(curve) }
    }

    /// The thresholds for a recall. One that the pairs are too few to vouch for is `u32::MAX`, as all are at 1.
    ///
    /// A new pair exceeds the k-th greatest of n with a probability of at most k / (n + 1).
    pub(super) fn limits(&self, recall: f32) -> Needs {
        std::array::from_fn(|need| {
            let places = ((1.0 - recall) * LOSS_SHARES[need] * (self.pair_count as f32 + 1.0)) as usize;
            self.curves[need].iter().take(places).next_back().copied().unwrap_or(u32::MAX)
        })
    }
}

/// The point on the way to `far` that is just within `reach`.
fn towards(metric: Metric, point: Row<'_>, far: Row<'_>, reach: f32) -> RowBuf {
    let (from, to) = (point.widened(), far.widened());
    let (mut within, mut share, mut step) = (RowBuf::from(point), 0.0, 1.0);
    for _ in 0..HALVINGS {
        step /= 2.0;
        let mixed: Vec<f32> =
            from.iter().zip(&*to).map(|(from, to)| from + (to - from) * (share + step)).collect();
        let mixed = if let Row::I8(code) = point {
            let mut code = code.to_vec();
            encode_code(&mixed, &mut code);
            RowBuf::I8(code)
        } else {
            RowBuf::F32(mixed)
        };
        if metric.distance(point, mixed.as_row()) <= reach {
            (within, share) = (mixed, share + step);
        }
    }
    within
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_widen_with_the_recall_until_the_pairs_are_too_few_to_tell() {
        let made: Vec<Needs> = (1..=1000).map(|value| [value; 3]).collect();
        let calibration = Calibration::of(1.0, &made, &[]);
        assert_eq!(calibration.limits(0.9), [931, 986, 986]);
        assert_eq!(calibration.limits(0.995), [998, u32::MAX, u32::MAX]);
        assert_eq!(calibration.limits(1.0), [u32::MAX; 3]);
        assert_eq!(Calibration::of(1.0, &made, &[[2000, 1, 1]]).limits(0.9), [2000, 986, 986]);
        assert_eq!(Calibration::of(1.0, &[], &made).limits(0.5), [u32::MAX; 3]);
    }

    #[test]
    fn a_made_pair_lies_just_within_the_reach() {
        let (point, far) = (Row::F32(&[1.0, 0.0]), Row::F32(&[-2.0, 4.0]));
        let distance = Metric::L2.distance(point, towards(Metric::L2, point, far, 3.0).as_row());
        assert!((2.99..=3.0).contains(&distance), "{distance}");
    }
}
