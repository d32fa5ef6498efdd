//! Where the points of two sets go in a plot.

use std::ops::Range;

use super::canvas::{Axis, PLOT_PX};
use crate::cli::exit::Result;
use crate::present::text;
use crate::{Floats, PrincipalPlane};

/// Keeps the outermost dots off the axes.
const ROOM: f64 = 1.08;

pub struct Layout {
    /// Those of the first set, then those of the second.
    pub points: Vec<(f64, f64)>,
    pub axes: [Axis; 2],
}

impl Layout {
    /// On the first two principal axes. Points on one line leave an axis free, for their row or their set.
    pub fn new(sets: &[Floats; 2], is_sequence: bool) -> Result<Layout> {
        let PrincipalPlane { points, shares, .. } = PrincipalPlane::of(&sets[0], &sets[1])?;
        let [first, second] = [("First", shares[0]), ("Second", shares[1])].map(|(place, share)| {
            format!("{place} principal axis ({} of the variance)", text::percent(share as f32))
        });
        if shares[1] > 0.0 {
            return Ok(Layout::plane(points, [first, second]));
        }
        let (name, values): (_, Vec<_>) = if sets[0].dimension() == 1 {
            ("Value".into(), sets.iter().flat_map(Floats::numbers).copied().map(f64::from).collect())
        } else {
            (first, points.iter().map(|point| point[0]).collect())
        };
        let along = Axis::new(name, range(extent(&values)));
        let lens = sets.each_ref().map(Floats::point_count);
        Ok(if is_sequence {
            let rows: Vec<_> = lens.into_iter().flat_map(|len| 1..=len).map(|row| row as f64).collect();
            let axes = [Axis::new("Row", range(extent(&rows))), along];
            Layout { points: rows.into_iter().zip(values).collect(), axes }
        } else {
            let across = Axis { categories: &["B", "A"], ..Axis::new("Set", -1.0..2.0) };
            let heights = (0..).map(|place| f64::from(place < lens[0]));
            Layout { points: values.into_iter().zip(heights).collect(), axes: [along, across] }
        })
    }

    /// With one scale for both axes, so that near points look near.
    fn plane(points: Vec<[f64; 2]>, [x_name, y_name]: [String; 2]) -> Layout {
        let [(x, width), (y, height)] =
            [0, 1].map(|axis| extent(&Vec::from_iter(points.iter().map(|it| it[axis]))));
        let aspect = f64::from(PLOT_PX[0]) / f64::from(PLOT_PX[1]);
        let width = width.max(height * aspect);
        let axes = [Axis::new(x_name, range((x, width))), Axis::new(y_name, range((y, width / aspect)))];
        Layout { points: points.into_iter().map(Into::into).collect(), axes }
    }
}

/// The middle of some numbers, and a size above 0 that holds them.
fn extent(numbers: &[f64]) -> (f64, f64) {
    let (least, most) = numbers.iter().fold((f64::MAX, f64::MIN), |(a, b), &it| (a.min(it), b.max(it)));
    (least.midpoint(most), if most > least { most - least } else { most.abs().max(1.0) })
}

fn range((middle, size): (f64, f64)) -> Range<f64> {
    middle - size * ROOM / 2.0..middle + size * ROOM / 2.0
}
