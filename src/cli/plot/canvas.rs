//! The look that all plots share: a title, a chart with two axes, and a legend outside it.

use std::ops::Range;

use plotters::coord::{Shift, types::RangedCoordf64};
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::cli::exit::Result;
use crate::present::text;

/// Okabe and Ito's colours, which the colour-blind tell apart too.
pub const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(34, 34, 34),
];
pub const INK: RGBColor = COLOURS[6];
const GRID: RGBColor = RGBColor(236, 236, 236);

/// The area within the axes, and the space around it for their numbers and names.
pub const PLOT_PX: [u32; 2] = [760, 540];
const LEFT_PX: u32 = 96;
const RIGHT_PX: u32 = 30;
const TITLE_PX: u32 = 54;
const AXIS_PX: u32 = 64;
const MARGIN_PX: u32 = 14;
const LEGEND_ROW_PX: u32 = 22;

/// What fits across the plot at the legend's size.
const LABEL_CHARS: usize = 90;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

pub struct Axis {
    pub name: String,
    pub range: Range<f64>,
    /// What stands at 0, 1 and so on in place of all numbers, if anything.
    pub categories: &'static [&'static str],
}

/// What stands for an entry of the legend.
#[derive(Clone, Copy)]
pub enum Mark {
    Dot(ShapeStyle),
    Line(ShapeStyle),
    Dashes(ShapeStyle, u32),
}

pub struct Canvas {
    pub title: String,
    pub axes: [Axis; 2],
    pub legend: Vec<(Mark, String)>,
    pub legend_columns: usize,
}

impl Canvas {
    /// The SVG, with whatever `draw` puts in the chart.
    pub fn render(self, draw: impl FnOnce(&mut Chart) -> Result) -> Result<String> {
        let chart_px = TITLE_PX + PLOT_PX[1] + AXIS_PX;
        let legend_px = LEGEND_ROW_PX * (self.legend.len().div_ceil(self.legend_columns) as u32 + 1);
        let mut svg = String::new();
        {
            let size_px = (LEFT_PX + PLOT_PX[0] + RIGHT_PX, chart_px + legend_px);
            let root = SVGBackend::with_string(&mut svg, size_px).into_drawing_area();
            root.fill(&WHITE)?;
            root.draw_text(&self.title, &font(22), (LEFT_PX as i32, TITLE_PX as i32 / 2))?;
            let (above, below) = root.split_vertically(chart_px);
            self.draw_legend(&below)?;
            draw(&mut self.chart(&above)?)?;
            root.present()?;
        }
        Ok(svg)
    }

    fn chart<'a, 'b>(&self, area: &'a Area<'b>) -> Result<Chart<'a, 'b>> {
        let [x, y] = &self.axes;
        let mut chart = ChartBuilder::on(area)
            .margin_top(TITLE_PX)
            .margin_right(RIGHT_PX)
            .margin_bottom(MARGIN_PX)
            .margin_left(MARGIN_PX)
            .x_label_area_size(AXIS_PX - MARGIN_PX)
            .y_label_area_size(LEFT_PX - MARGIN_PX)
            .build_cartesian_2d(x.range.clone(), y.range.clone())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .label_style(("sans-serif", 16, &INK))
            .x_desc(&x.name)
            .y_desc(&y.name)
            .x_label_formatter(&|&tick| x.label(tick))
            .y_label_formatter(&|&tick| y.label(tick))
            .draw()?;
        Ok(chart)
    }

    fn draw_legend(&self, area: &Area) -> Result {
        let rows = self.legend.len().div_ceil(self.legend_columns);
        for (place, (mark, label)) in self.legend.iter().enumerate() {
            let x = LEFT_PX as i32 + (place / rows * PLOT_PX[0] as usize / self.legend_columns) as i32;
            let y = (place % rows * LEGEND_ROW_PX as usize) as i32 + LEGEND_ROW_PX as i32 / 2;
            let line = [(x, y), (x + 30, y)];
            match *mark {
                Mark::Dot(style) => area.draw(&Circle::new((x + 15, y), 5, style))?,
                Mark::Line(style) => area.draw(&PathElement::new(line, style))?,
                Mark::Dashes(style, dash_px) => {
                    area.draw(&DashedPathElement::new(line, dash_px, 4, style))?
                }
            }
            area.draw_text(&shortened(label), &font(17), (x + 40, y))?;
        }
        Ok(())
    }
}

impl Axis {
    pub fn new(name: impl Into<String>, range: Range<f64>) -> Axis {
        Axis { name: name.into(), range, categories: &[] }
    }

    /// With no more digits than the range calls for, whatever its size.
    fn label(&self, tick: f64) -> String {
        if !self.categories.is_empty() {
            let category =
                (0..).zip(self.categories).find(|&(place, _)| (tick - f64::from(place)).abs() < 1e-6);
            return category.map_or("", |(_, category)| category).into();
        }
        let size = (self.range.end - self.range.start).log10().floor() as i32;
        let unit = 10f64.powi(size - 2);
        // Adding zero turns -0 into 0.
        let tick = ((tick / unit).round() * unit) as f32 + 0.0;
        if (-3..6).contains(&size) || tick == 0.0 { tick.to_string() } else { format!("{tick:e}") }
    }
}

fn font(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK).pos(Pos::new(HPos::Left, VPos::Center))
}

/// Text that XML allows, without the middle of a long path.
fn shortened(label: &str) -> String {
    let mut characters: Vec<_> =
        text::plain(label).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}").chars().collect();
    if characters.len() > LABEL_CHARS {
        characters.splice(LABEL_CHARS / 4..characters.len() - LABEL_CHARS * 3 / 4, ['…']);
    }
    characters.into_iter().collect()
}
