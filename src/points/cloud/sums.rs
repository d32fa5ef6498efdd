//! The inner loop of every table: sums over the axes, for a tile of pairs that fills the registers.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::panels::{Line, Panels};
use super::table::Table;
use crate::points::Floats;

/// The axes that are summed in one go. Their panels stay in the cache, and short sums round less.
const SPAN_AXES: usize = 1024;

/// What each axis adds to a pair's sum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Term {
    AbsoluteDifference,
    SquaredDifference,
    Product,
}

pub(super) fn fill(level: Level, term: Term, points: &Floats, panels: &Panels, table: &mut Table) {
    match term {
        Term::AbsoluteDifference => fill_with::<AbsoluteDifference>(level, points, panels, table),
        Term::SquaredDifference => fill_with::<SquaredDifference>(level, points, panels, table),
        Term::Product => fill_with::<Product>(level, points, panels, table),
    }
}

/// A [`Term`] as a type, which gets a loop of its own.
trait Step {
    fn add<S: Simd>(sum: f32x16<S>, a: f32x16<S>, b: f32x16<S>) -> f32x16<S>;
}

struct AbsoluteDifference;
struct SquaredDifference;
struct Product;

impl Step for AbsoluteDifference {
    #[inline(always)]
    fn add<S: Simd>(sum: f32x16<S>, a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
        sum + (a - b).abs()
    }
}

impl Step for SquaredDifference {
    #[inline(always)]
    fn add<S: Simd>(sum: f32x16<S>, a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
        let difference = a - b;
        difference.mul_add(difference, sum)
    }
}

impl Step for Product {
    #[inline(always)]
    fn add<S: Simd>(sum: f32x16<S>, a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
        a.mul_add(b, sum)
    }
}

fn fill_with<T: Step>(level: Level, points: &Floats, panels: &Panels, table: &mut Table) {
    for start in (0..points.dimension()).step_by(SPAN_AXES) {
        let span = Span { points, panels, axes: start..points.dimension().min(start + SPAN_AXES) };
        dispatch!(level, simd => span.add::<_, T>(simd, table));
    }
}

/// Two clouds, on some of their axes.
struct Span<'a> {
    points: &'a Floats,
    panels: &'a Panels,
    axes: Range<usize>,
}

impl Span<'_> {
    #[inline(always)]
    fn add<S: Simd, T: Step>(&self, simd: S, table: &mut Table) {
        let Range { start: mut panel, end } = table.panels();
        while panel < end {
            // Only AVX-512 has the registers for more than one panel.
            panel += match end - panel {
                _ if S::f32s::LEN < 16 => self.add_panels::<S, T, 4, 1>(simd, panel, table),
                1 => self.add_panels::<S, T, 6, 1>(simd, panel, table),
                2 | 5 => self.add_panels::<S, T, 6, 2>(simd, panel, table),
                3 => self.add_panels::<S, T, 6, 3>(simd, panel, table),
                _ => self.add_panels::<S, T, 6, 4>(simd, panel, table),
            };
        }
    }

    /// Sums all rows against `PANELS` panels, and returns that count.
    #[inline(always)]
    fn add_panels<S: Simd, T: Step, const ROWS: usize, const PANELS: usize>(
        &self,
        simd: S,
        first_panel: usize,
        table: &mut Table,
    ) -> usize {
        let (rows, stride, skip) = (table.rows(), table.panels().len(), first_panel - table.panels().start);
        let mut panels = [&[][..]; PANELS];
        for (place, panel) in panels.iter_mut().enumerate() {
            *panel = &self.panels.panel(first_panel + place)[self.axes.clone()];
        }
        for first in rows.clone().step_by(ROWS) {
            let mut points = [&[][..]; ROWS];
            for (place, point) in points.iter_mut().enumerate() {
                *point = &self.points.point((first + place).min(rows.end - 1))[self.axes.clone()];
            }
            let sums = tile::<S, T, ROWS, PANELS>(simd, points, panels);
            for (place, sums) in sums.into_iter().enumerate() {
                if first + place < rows.end {
                    let lines = &mut table.lines_mut()[(first + place - rows.start) * stride + skip..];
                    for (line, sum) in lines[..PANELS].iter_mut().zip(sums) {
                        line.0 = if self.axes.start == 0 {
                            *sum
                        } else {
                            *(sum + f32x16::simd_from(simd, line.0))
                        };
                    }
                }
            }
        }
        PANELS
    }
}

#[inline(always)]
fn tile<S: Simd, T: Step, const ROWS: usize, const PANELS: usize>(
    simd: S,
    mut points: [&[f32]; ROWS],
    mut panels: [&[Line]; PANELS],
) -> [[f32x16<S>; PANELS]; ROWS] {
    // Slices of one known length spare the loop its bounds checks.
    let axes = points[0].len();
    points.iter_mut().for_each(|point| *point = &point[..axes]);
    panels.iter_mut().for_each(|panel| *panel = &panel[..axes]);
    let zero = f32x16::splat(simd, 0.0);
    let mut sums = [[zero; PANELS]; ROWS];
    for axis in 0..axes {
        let mut columns = [zero; PANELS];
        for panel in 0..PANELS {
            columns[panel] = panels[panel][axis].0.simd_into(simd);
        }
        for row in 0..ROWS {
            let number = f32x16::splat(simd, points[row][axis]);
            for panel in 0..PANELS {
                sums[row][panel] = T::add(sums[row][panel], number, columns[panel]);
            }
        }
    }
    sums
}
