//! Precision against recall, a curve for each measure.

use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::canvas::{Axis, COLOURS, Canvas, Mark};
use crate::cli::exit::Result;

/// Once the colours run out, they come again with dashes of these lengths.
const DASHES_PX: [u32; 3] = [10, 3, 20];

pub struct Curve<'a> {
    pub name: &'a str,
    pub mean_average_precision: f64,
    /// Pairs of recall and precision.
    pub points: &'a [(f64, f64)],
}

/// The legend lists the best curve first.
pub fn precision_recall(mut curves: Vec<Curve>) -> Result<String> {
    curves.sort_by(|a, b| b.mean_average_precision.total_cmp(&a.mean_average_precision));
    let style = |place: usize| COLOURS[place % COLOURS.len()].stroke_width(2);
    let dash_px = |place: usize| Some(DASHES_PX[(place / COLOURS.len()).checked_sub(1)? % DASHES_PX.len()]);
    let entry = |(place, curve): (usize, &Curve)| {
        let mark =
            dash_px(place).map_or(Mark::Line(style(place)), |dash_px| Mark::Dashes(style(place), dash_px));
        (mark, format!("{}, MAP {:.3}", curve.name, curve.mean_average_precision))
    };
    let canvas = Canvas {
        title: "Precision and recall, leaving one out".into(),
        axes: [Axis::new("Recall", 0.0..1.0), Axis::new("Precision", 0.0..1.02)],
        legend: curves.iter().enumerate().map(entry).collect(),
        legend_columns: if curves.len() > COLOURS.len() { 3 } else { 1 },
    };
    canvas.render(|chart| {
        for (place, curve) in curves.iter().enumerate().rev() {
            let points = curve.points.to_vec();
            match dash_px(place) {
                None => chart.draw_series([PathElement::new(points, style(place))])?,
                Some(dash_px) => {
                    chart.draw_series([DashedPathElement::new(points, dash_px, 4, style(place))])?
                }
            };
        }
        Ok(())
    })
}
