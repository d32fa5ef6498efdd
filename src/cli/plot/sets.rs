//! Two sets on their principal axes, with the points that a measure joins.

use plotters::prelude::*;

use super::canvas::{COLOURS, Canvas, INK, Mark};
use super::layout::Layout;
use crate::cli::exit::Result;
use crate::present::text;
use crate::{Floats, Measure};

/// More dots of a set would only swell the file. No measure that joins points takes more.
const MAX_DOTS: usize = 50_000;

/// Above this many points, smaller dots and thinner lines keep them apart.
const CROWD: usize = 400;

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
        let is_sequence =
            matches!(self.measure, Measure::Mean | Measure::Dtw | Measure::Ed | Measure::Edr | Measure::Lcss);
        let Layout { points, axes } = Layout::new(self.sets, is_sequence)?;
        let (mixed, own): (Vec<_>, Vec<_>) =
            self.links.iter().partition(|[a, b]| (*a < lens[0]) != (*b < lens[0]));
        let (radius_px, stroke_px) = if points.len() > CROWD { (2, 1) } else { (3, 2) };
        let faint = INK.mix(0.3).stroke_width(1);
        // Where all links are mixed, as on a path, strong lines would only hide the points.
        let strong = if is_sequence { faint } else { INK.stroke_width(stroke_px) };
        // The second set is rings, through which equal points of the first still show.
        let dots = [COLOURS[0].filled(), COLOURS[1].stroke_width(stroke_px)];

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
            let points = &points;
            let lines = |links: Vec<[usize; 2]>, style| {
                links.into_iter().map(move |link| PathElement::new(link.map(|end| points[end]), style))
            };
            chart.draw_series(lines(own, faint))?;
            for (side, set) in [&points[..lens[0]], &points[lens[0]..]].into_iter().enumerate() {
                if is_sequence {
                    chart.draw_series([PathElement::new(set, COLOURS[side])])?;
                }
                let shown = set.iter().step_by(set.len().div_ceil(MAX_DOTS));
                chart.draw_series(
                    shown.map(|&point| Circle::new(point, radius_px + side as u32, dots[side])),
                )?;
            }
            // Last, so that no crowd of dots hides them.
            chart.draw_series(lines(mixed, strong))?;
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
}
