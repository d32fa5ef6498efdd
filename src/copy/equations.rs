//! One Gauss-Newton step towards the map and the line in time at which two videos agree best.

use std::array::from_fn;
use std::sync::LazyLock;

use nalgebra::{Matrix3, SMatrix, SVector, Vector2, Vector3};

use crate::picture::{Blur, Plane, mean, moments};

/// The shift across and the shift down, each by `[u, v, 1]`, then the line's offset and stretch.
const UNKNOWNS: usize = 8;

/// Holds still whatever the pictures say nothing about.
const DAMPING: f32 = 2e-3;

/// Slopes predict a picture no farther than this many pixels or samples.
const MAX_STEP: f32 = 1.5;

/// The normal equations. Only the lower triangle of `curvature` is used.
#[derive(Default)]
pub(super) struct Equations {
    curvature: SMatrix<f32, UNKNOWNS, UNKNOWNS>,
    pull: SVector<f32, UNKNOWNS>,
}

impl Equations {
    /// Asks that `moved` be moved onto `target`, and gives their correlation. `time` has what one
    /// more sample does to `moved`, and its place along the line, from -1 to 1.
    pub(super) fn add(&mut self, target: &Plane, moved: &Plane, time: Option<(&Plane, f32)>) -> f32 {
        static NEARBY: LazyLock<Blur> = LazyLock::new(|| Blur::new(2.0));
        // Captions and logos disagree wherever they are moved to, so they get little say.
        let error = target.zip(moved, |a, b| a - b);
        let mut weight = NEARBY.apply(&error.map(|error| error * error));
        let usual = weight.mean() + 1e-3;
        weight.update(|_, _, misfit| (usual / (usual + misfit)).powi(2));
        let product =
            |a: &Plane, b: &Plane| Matrix3::from(moments(|x, y| weight.0[y][x] * a.0[y][x] * b.0[y][x]));
        let linear = |a: &Plane, b: &Plane| -> Vector3<f32> { product(a, b).column(2).into() };

        let slopes = target.towards(moved, 0.5).slopes();
        for (axis, slope) in slopes.iter().enumerate() {
            let mut pull = self.pull.fixed_rows_mut::<3>(3 * axis);
            pull += linear(slope, &error);
            for (other, other_slope) in slopes[..=axis].iter().enumerate() {
                let mut block = self.curvature.fixed_view_mut::<3, 3>(3 * axis, 3 * other);
                block += product(slope, other_slope);
            }
        }
        if let Some((change, place)) = time {
            let terms = Vector2::new(1.0, place);
            let with_change = |other: &Plane| mean(|x, y| weight.0[y][x] * change.0[y][x] * other.0[y][x]);
            for (axis, slope) in slopes.iter().enumerate() {
                let mut block = self.curvature.fixed_view_mut::<2, 3>(6, 3 * axis);
                block += terms * linear(slope, change).transpose();
            }
            let (mut block, mut pull) =
                (self.curvature.fixed_view_mut::<2, 2>(6, 6), self.pull.fixed_rows_mut::<2>(6));
            block += terms * terms.transpose() * with_change(change);
            pull += terms * with_change(&error);
        }
        target.correlation(moved)
    }

    pub(super) fn solve(mut self) -> Option<[f32; UNKNOWNS]> {
        let damping = DAMPING * self.curvature.trace() / UNKNOWNS as f32;
        (0..UNKNOWNS).for_each(|i| self.curvature[(i, i)] += damping);
        let step = self.curvature.cholesky()?.solve(&self.pull);
        let shrink = (MAX_STEP / step.amax()).min(1.0);
        step.iter().all(|step| step.is_finite()).then(|| from_fn(|i| step[i] * shrink))
    }
}
