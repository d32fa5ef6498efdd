//! Two sets on their principal axes, with the points that a measure joins.

use plotters::prelude::*;
use simdb::{Floats, Measure, PrincipalPlane};

use super::canvas::{Axis, COLOURS, Canvas, INK, Mark, PLOT_PX};
use crate::exit::Result;
use crate::text;

/// More dots of a set would only swell the file. No measure that joins points takes more.
const MAX_DOTS: usize = 50_000;

/// Keeps the outermost dots off the axes.
const ROOM: f64 = 1.08;

pub struct SetsPlot<'a> {
    pub title: String,
    pub measure: Measure,
    pub names: [String; 2],
    pub sets: &'a [Floats; 2],
    pub links: Vec<[usize; 2]>,
}

impl SetsPlot<'_> {
    pub fn svg(self) -> Result<String> {
        let lens = self.sets.each_ref().map(Floats::point_count);
        let (points, axes) = self.layout()?;
        let (mixed, own): (Vec<_>, Vec<_>) =
            self.links.iter().partition(|[a, b]| (*a < lens[0]) != (*b < lens[0]));
        // Where all links are mixed, as on a path, strong lines would only hide the points.
        let is_sequence = matches!(self.measure, Measure::Dtw | Measure::Ed | Measure::Edr | Measure::Lcss);
        let faint = INK.mix(0.28).stroke_width(1);
        let strong =
            if is_sequence { faint } else { INK.stroke_width(if lens[0] + lens[1] > 400 { 1 } else { 2 }) };
        // The second set is rings, through which equal points of the first still show.
        let dots = [COLOURS[0].filled(), COLOURS[1].stroke_width(2)];
        let radius_px = if lens[0] + lens[1] > 400 { 2 } else { 3 };

        let name = |side: usize| {
            format!("{}: {} ({})", ["A", "B"][side], self.names[side], text::count(lens[side], "point"))
        };
        let mut legend = vec![(Mark::Dot(dots[0]), name(0)), (Mark::Dot(dots[1]), name(1))];
        if let Some(noun) = self.link_noun() {
            legend.push((Mark::Line(strong), format!("{} between the sets", text::count(mixed.len(), noun))));
            let within = format!("{} within a set", text::count(own.len(), noun));
            legend.extend((!is_sequence).then_some((Mark::Line(faint), within)));
        }
        Canvas { title: self.title.clone(), axes, legend, legend_columns: 1 }.render(|chart| {
            for (links, style) in [(own, faint), (mixed, strong)] {
                chart.draw_series(
                    links
                        .iter()
                        .map(|link: &[usize; 2]| PathElement::new(link.map(|end| points[end]), style)),
                )?;
            }
            for (side, set) in [&points[..lens[0]], &points[lens[0]..]].into_iter().enumerate() {
                if is_sequence {
                    chart.draw_series([PathElement::new(set, COLOURS[side])])?;
                }
                let shown = set.iter().step_by(set.len().div_ceil(MAX_DOTS));
                chart.draw_series(
                    shown.map(|&point| Circle::new(point, radius_px + side as u32, dots[side])),
                )?;
            }
            Ok(())
        })
    }

    fn link_noun(&self) -> Option<&'static str> {
        (!self.links.is_empty()).then_some(match self.measure {
            Measure::Dtw => "warping step",
            Measure::FriedmanRafsky | Measure::HenzePenrose => "spanning tree edge",
            Measure::WaldWolfowitz => "step",
            _ => "pair",
        })
    }

    /// Where each point goes. Points on one line are drawn against their row, as a series is.
    fn layout(&self) -> Result<(Vec<(f64, f64)>, [Axis; 2])> {
        let PrincipalPlane { points, shares, .. } = PrincipalPlane::of(&self.sets[0], &self.sets[1])?;
        let name = |axis: usize| {
            format!(
                "{} principal axis ({} of the variance)",
                ["First", "Second"][axis],
                text::percent(shares[axis] as f32)
            )
        };
        let rows = self.sets.iter().flat_map(|set| 1..=set.point_count()).map(|row| row as f64);
        let is_line = shares[1] == 0.0;
        let (points, names): (Vec<_>, _) = if self.sets[0].dimension() == 1 {
            let values = self.sets.iter().flat_map(Floats::numbers).copied().map(f64::from);
            (rows.zip(values).collect(), ["Row".into(), "Value".into()])
        } else if is_line {
            (rows.zip(points.iter().map(|point| point[0])).collect(), ["Row".into(), name(0)])
        } else {
            (points.into_iter().map(Into::into).collect(), [name(0), name(1)])
        };

        let [(x, mut width), (y, mut height)] =
            [extent(points.iter().map(|it| it.0)), extent(points.iter().map(|it| it.1))];
        if !is_line {
            // One scale for both axes, so that near points look near.
            let aspect = f64::from(PLOT_PX[0]) / f64::from(PLOT_PX[1]);
            (width, height) = (width.max(height * aspect), height.max(width / aspect));
        }
        let axis =
            |name, middle: f64, size: f64| Axis { name, range: middle - size / 2.0..middle + size / 2.0 };
        let [x_name, y_name] = names;
        Ok((points, [axis(x_name, x, width * ROOM), axis(y_name, y, height * ROOM)]))
    }
}

/// The middle of some numbers, and a size above 0 that holds them.
fn extent(numbers: impl Iterator<Item = f64>) -> (f64, f64) {
    let (least, most) = numbers.fold((f64::INFINITY, f64::NEG_INFINITY), |(a, b), it| (a.min(it), b.max(it)));
    (least.midpoint(most), if most > least { most - least } else { most.abs().max(1.0) })
}
