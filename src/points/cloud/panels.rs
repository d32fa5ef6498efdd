//! Points turned on their side, so that one vector holds the same number of 16 points.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use crate::points::Floats;

pub(super) const LANES: usize = 16;

/// A vector's numbers, in one cache line.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line(pub(super) [f32; LANES]);

/// For each [`LANES`] points a panel, which has a line for each axis. The last point fills the last panel.
pub(super) struct Panels {
    lines: Vec<Line>,
    dimension: usize,
}

impl Panels {
    pub(super) fn new(points: &Floats) -> Panels {
        let (len, dimension) = (points.point_count(), points.dimension());
        let mut lines = Vec::with_capacity(len.div_ceil(LANES) * dimension);
        for first in (0..len).step_by(LANES) {
            let points = std::array::from_fn(|lane| points.point((first + lane).min(len - 1)));
            dispatch!(Level::new(), simd => push_panel(simd, &points, &mut lines));
        }
        Panels { lines, dimension }
    }

    #[inline(always)]
    pub(super) fn panel(&self, number: usize) -> &[Line] {
        &self.lines[number * self.dimension..][..self.dimension]
    }
}

#[inline(always)]
fn push_panel<S: Simd>(simd: S, points: &[&[f32]; LANES], lines: &mut Vec<Line>) {
    let dimension = points[0].len();
    let whole = dimension - dimension % LANES;
    for axis in (0..whole).step_by(LANES) {
        let mut square = [f32x16::splat(simd, 0.0); LANES];
        for lane in 0..LANES {
            square[lane] = f32x16::from_slice(simd, &points[lane][axis..axis + LANES]);
        }
        // Four perfect shuffles transpose a square of 16.
        let square = shuffled(shuffled(shuffled(shuffled(square))));
        lines.extend_from_slice(&square.map(|vector| Line(*vector)));
    }
    lines.extend((whole..dimension).map(|axis| Line(points.map(|point| point[axis]))));
}

#[inline(always)]
fn shuffled<S: Simd>(square: [f32x16<S>; LANES]) -> [f32x16<S>; LANES] {
    let mut mixed = square;
    for row in 0..LANES / 2 {
        (mixed[2 * row], mixed[2 * row + 1]) = square[row].interleave(square[row + LANES / 2]);
    }
    mixed
}
