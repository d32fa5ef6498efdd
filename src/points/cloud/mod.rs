//! Points that are ready for many distances at once.
//!
//! Distances are summed from differences, never from |a|² + |b|² − 2ab. So an offset costs no precision,
//! equal points are exactly 0 apart, and a pair gets the same bits wherever it stands in a table and
//! either way round. The last bit may differ between CPUs with and without a fused multiply-add.

mod outline;
mod panels;
mod sums;
mod table;
#[cfg(test)]
mod tests;

use std::{ops::Range, sync::OnceLock};

use fearless_simd::Level;

pub(crate) use self::{outline::Leg, table::Table};
use self::{outline::Outline, panels::Panels, sums::Term};
use super::{Floats, Metric};

/// The rows of a table that are made together: enough to pay for fetching the other cloud from memory,
/// few enough to stay in the cache, and whole tiles at every level.
const BLOCK_ROWS: usize = 48;

/// What a table holds for each pair of points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Distance,
    /// The square of the distance, which under l2 and cosine is the cheaper of the two.
    Squared,
    /// The dot product of the [coordinates](Cloud::coordinates).
    Product,
}

impl Floats {
    /// The [coordinates](Cloud::coordinates) of the points under a metric.
    pub(crate) fn into_coordinates(self, metric: Metric) -> Floats {
        if metric == Metric::Cosine { directions(&self) } else { self }
    }
}

/// A set's points, with the metric that they are measured in.
pub(crate) struct Cloud {
    metric: Metric,
    points: Floats,
    /// Under cosine only.
    directions: Option<Floats>,
    /// Made when the cloud first gives the columns of a table.
    panels: OnceLock<Panels>,
    /// Made when a bound is first asked for.
    outline: OnceLock<Outline>,
}

impl Cloud {
    pub(crate) fn new(metric: Metric, points: Floats) -> Cloud {
        let directions = (metric == Metric::Cosine).then(|| directions(&points));
        Cloud { metric, points, directions, panels: OnceLock::new(), outline: OnceLock::new() }
    }

    pub(crate) fn points(&self) -> &Floats {
        &self.points
    }

    /// The points, or under cosine other points whose l2 distances are the chords.
    pub(crate) fn coordinates(&self) -> &Floats {
        self.directions.as_ref().unwrap_or(&self.points)
    }

    pub(crate) fn len(&self) -> usize {
        self.points.point_count()
    }

    /// Whether a distance is the l1 or l2 length of the difference of two points' coordinates.
    pub(crate) fn is_normed(&self) -> bool {
        matches!(self.metric, Metric::L1 | Metric::L2 | Metric::Cosine)
    }

    fn panels(&self) -> &Panels {
        self.panels.get_or_init(|| Panels::new(self.coordinates()))
    }

    /// The distance from each point to each of `other`'s: a row of `other.len()` for each point here.
    pub(crate) fn distances(&self, other: &Cloud) -> Vec<f32> {
        let mut distances = Vec::with_capacity(self.len() * other.len());
        self.for_each_row(Entry::Distance, other, |_, row| distances.extend_from_slice(row));
        distances
    }

    /// Visits each point's number, in order, and its entries for all of `other`'s points.
    #[inline(always)]
    pub(crate) fn for_each_row(&self, entry: Entry, other: &Cloud, mut visit: impl FnMut(usize, &[f32])) {
        let mut table = Table::default();
        for rows in self.blocks() {
            self.fill(entry, rows.clone(), other, 0..other.len(), &mut table);
            for row in rows {
                visit(row, table.row(row));
            }
        }
    }

    /// Visits each point's number, in order, and its entries for the points before it: each pair once.
    #[inline(always)]
    pub(crate) fn for_each_half_row(&self, entry: Entry, mut visit: impl FnMut(usize, &[f32])) {
        let mut table = Table::default();
        for rows in self.blocks() {
            self.fill(entry, rows.clone(), self, 0..rows.end, &mut table);
            for row in rows {
                visit(row, &table.row(row)[..row]);
            }
        }
    }

    /// The numbers of all points, in [`blocks`].
    pub(crate) fn blocks(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        blocks(0..self.len())
    }

    /// Makes `table` hold the entries between some points here and some of `other`'s.
    pub(crate) fn fill(
        &self,
        entry: Entry,
        rows: Range<usize>,
        other: &Cloud,
        columns: Range<usize>,
        table: &mut Table,
    ) {
        table.reshape(rows, columns);
        self.fill_at(Level::new(), entry, other, table);
    }

    fn fill_at(&self, level: Level, entry: Entry, other: &Cloud, table: &mut Table) {
        let term = match self.metric {
            _ if entry == Entry::Product => Some(Term::Product),
            Metric::L2 | Metric::Cosine => Some(Term::SquaredDifference),
            metric => (metric == Metric::L1).then_some(Term::AbsoluteDifference),
        };
        if let Some(term) = term {
            sums::fill(level, term, self.coordinates(), other.panels(), table);
        } else {
            self.fill_by_pairs(other, table);
        }
        match (entry, term == Some(Term::SquaredDifference)) {
            (Entry::Distance, true) => table.map(f32::sqrt),
            (Entry::Squared, false) => table.map(|distance| distance * distance),
            _ => {}
        }
    }

    /// For a metric that is no plain sum over the numbers.
    fn fill_by_pairs(&self, other: &Cloud, table: &mut Table) {
        let others: Vec<_> = table.columns().map(|column| other.points.rows().row(column)).collect();
        let mut distances = Vec::new();
        for row in table.rows() {
            self.metric.distances(self.points.rows().row(row), &others, &mut distances);
            table.row_mut(row).copy_from_slice(&distances);
        }
    }
}

/// Cuts rows into as many at a time as it pays to [fill](Cloud::fill) a table for.
pub(crate) fn blocks(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(BLOCK_ROWS).map(move |start| start..rows.end.min(start + BLOCK_ROWS))
}

/// The points at length 1. One more axis, at a right angle to the rest, takes the points of all zeros.
fn directions(points: &Floats) -> Floats {
    let mut numbers = Vec::with_capacity(points.numbers().len() + points.point_count());
    for point in points.points() {
        let length = point.iter().map(|&number| f64::from(number).powi(2)).sum::<f64>().sqrt();
        let divisor = if length > 0.0 { length } else { 1.0 };
        numbers.extend(point.iter().map(|&number| (f64::from(number) / divisor) as f32));
        numbers.push(f32::from(length == 0.0));
    }
    Floats::new(numbers, points.dimension() + 1)
}
