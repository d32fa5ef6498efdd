//! Coordinates from the distances to a few pivots, such that two items are at least as far apart as their
//! coordinates are.
//!
//! Under any metric the coordinates are those distances, and by the triangle inequality none differs by more
//! than the items do. If the items are points of a Euclidean space, the pivots span a part of it, and the
//! coordinates are an item's shadow there. That bound is far tighter, since all coordinates add to it.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

/// The coordinates of an item, and the most pivots.
pub(crate) const PLACE_LEN: usize = 32;
/// Pivots are chosen among this many items, which takes half their square in comparisons.
pub(crate) const CANDIDATES: usize = 128;
/// The share by which rounding may change a distance, or its square. Sums of `f32` stay well within it.
const ROUNDING: f64 = 1e-5;
/// A pivot lies at least this far from the span of the others, and at most this far from the first, in
/// median distances. Others would magnify rounding.
const MIN_HEIGHT: f64 = 0.03;
const MAX_LENGTH: f64 = 10.0;
/// Keeps a sum of squared coordinates finite. Clamping only brings two places closer.
const MAX_COORDINATE: f64 = 1e18;

/// An item's coordinates. Those that the frame does not use are 0.
pub(crate) type Place = [f32; PLACE_LEN];

/// How distances to the pivots become a [`Place`].
pub(crate) struct Frame {
    /// Each later pivot's distance from the first.
    lengths: Vec<f64>,
    /// For a Euclidean space: the map from products with those pivots to coordinates, row by row.
    unskew: Option<Vec<f64>>,
}

impl Frame {
    /// Chooses pivots among `0..count`, which is not empty: the most central, and then each time the one whose
    /// direction explains most of what is left.
    pub(crate) fn choose(
        count: usize,
        is_euclidean: bool,
        distance: impl Fn(usize, usize) -> f64 + Sync,
    ) -> (Vec<usize>, Frame) {
        let rows: Vec<Vec<_>> =
            (0..count).into_par_iter().map(|a| (0..a).map(|b| distance(a, b)).collect()).collect();
        let table =
            DMatrix::from_fn(count, count, |a, b| if a == b { 0.0 } else { rows[a.max(b)][a.min(b)] });
        let origin = table.row_sum_tr().argmin().0;
        let lengths = table.column(origin);
        let mut sorted: Vec<_> = lengths.iter().copied().filter(|&length| length > 0.0).collect();
        sorted.sort_by(f64::total_cmp);
        let median = sorted.get(sorted.len() / 2).copied().unwrap_or_default();

        let is_near = |item: usize| lengths[item] <= MAX_LENGTH * median;
        let mut left = DMatrix::from_fn(count, count, |a, b| {
            if is_near(a) && is_near(b) { product(lengths[a], lengths[b], table[(a, b)]) } else { 0.0 }
        });
        let (mut pivots, mut axes) = (Vec::new(), Vec::<DVector<f64>>::new());
        while pivots.len() + 1 < PLACE_LEN {
            let explained = |&item: &usize| left.column(item).norm_squared() / left[(item, item)];
            let fit = (0..count).filter(|&item| left[(item, item)] > (MIN_HEIGHT * median).powi(2));
            let Some(pivot) = fit.max_by(|a, b| explained(a).total_cmp(&explained(b))) else { break };
            let axis = left.column(pivot) / left[(pivot, pivot)].sqrt();
            left.ger(-1.0, &axis, &axis, 1.0);
            pivots.push(pivot);
            axes.push(axis);
        }

        let skew = DMatrix::from_fn(pivots.len(), pivots.len(), |row, axis| axes[axis][pivots[row]]);
        let unskew = skew.solve_lower_triangular(&DMatrix::identity(pivots.len(), pivots.len()));
        let frame = Frame {
            lengths: pivots.iter().map(|&pivot| lengths[pivot]).collect(),
            unskew: unskew.filter(|_| is_euclidean).map(|unskew| unskew.transpose().as_slice().to_vec()),
        };
        ([origin].into_iter().chain(pivots).collect(), frame)
    }

    /// `distances` are to the pivots, in the order that [`Frame::choose`] gave them.
    pub(crate) fn place(&self, distances: &[f64]) -> Place {
        let mut place = [0.0; PLACE_LEN];
        match (&self.unskew, distances) {
            (Some(unskew), [length, others @ ..]) if !others.is_empty() => {
                let pivots = self.lengths.iter().zip(others);
                let products: Vec<_> =
                    pivots.map(|(&pivot, &apart)| product(*length, pivot, apart)).collect();
                for (coordinate, weights) in place.iter_mut().zip(unskew.chunks(others.len())) {
                    *coordinate = weights.iter().zip(&products).map(|(a, b)| a * b).sum();
                }
            }
            _ => place.iter_mut().zip(distances).for_each(|(coordinate, &distance)| *coordinate = distance),
        }
        place.map(clamp)
    }

    /// A query that has these distances to the pivots.
    pub(crate) fn probe(&self, distances: &[f64]) -> Probe {
        let squares = |weights: &Vec<f64>| weights.iter().map(|weight| weight * weight).sum::<f64>();
        Probe {
            place: self.place(distances).to_vec(),
            is_euclidean: self.unskew.is_some(),
            farthest: distances.iter().copied().fold(0.0, f64::max),
            magnification: self.unskew.as_ref().map_or(0.0, squares).sqrt(),
        }
    }
}

pub(super) fn clamp(coordinate: f64) -> f32 {
    coordinate.clamp(-MAX_COORDINATE, MAX_COORDINATE) as f32
}

/// The dot product of two vectors from the origin, by their lengths and the distance of their ends.
fn product(a: f64, b: f64, apart: f64) -> f64 {
    (a * a + b * b - apart * apart) / 2.0
}

/// A query's place in a frame.
pub(crate) struct Probe {
    pub(super) place: Vec<f32>,
    /// Whether places are apart in a straight line, or by their greatest difference.
    pub(super) is_euclidean: bool,
    farthest: f64,
    magnification: f64,
}

impl Probe {
    /// A place along axes at right angles, of a query that lies at `length` from their origin.
    pub(super) fn in_line(place: Vec<f32>, length: f64) -> Probe {
        Probe { place, is_euclidean: true, farthest: length, magnification: 0.0 }
    }

    /// How far, with rounding, the place of an item can be whose distance is at most `limit`.
    pub(super) fn reach(&self, limit: f64) -> f64 {
        let extent = self.farthest + limit.max(0.0);
        let magnified = if self.magnification > 0.0 { extent * extent * self.magnification } else { 0.0 };
        limit + ROUNDING * (2.0 * extent + magnified)
    }
}
