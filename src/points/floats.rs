//! A set's numbers as `f32`, which is what measures work on.

use std::cmp::Ordering;

use super::set::MAX_MAGNITUDE;
use super::{PointSet, Row, Rows};

/// Owned points of `f32`, row after row. There is at least one, and every number is finite.
#[derive(Clone, Debug, PartialEq)]
pub struct Floats {
    numbers: Vec<f32>,
    dimension: usize,
}

impl Floats {
    /// The caller has checked that the numbers are one or more whole points.
    pub(crate) fn new(numbers: Vec<f32>, dimension: usize) -> Floats {
        debug_assert!(!numbers.is_empty() && numbers.len().is_multiple_of(dimension));
        Floats { numbers, dimension }
    }

    /// The nearest number that a point may have.
    pub(crate) fn clamp(number: f64) -> f32 {
        (number as f32).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    }

    /// The count of points.
    pub fn point_count(&self) -> usize {
        self.numbers.len() / self.dimension
    }

    /// The count of numbers in a point.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The numbers of all points end to end.
    pub fn numbers(&self) -> &[f32] {
        &self.numbers
    }

    /// The points in order.
    pub fn points(&self) -> std::slice::ChunksExact<'_, f32> {
        self.numbers.chunks_exact(self.dimension)
    }

    pub(crate) fn points_mut(&mut self) -> std::slice::ChunksExactMut<'_, f32> {
        self.numbers.chunks_exact_mut(self.dimension)
    }

    pub(crate) fn point(&self, row: usize) -> &[f32] {
        &self.numbers[row * self.dimension..][..self.dimension]
    }

    pub(crate) fn rows(&self) -> Rows<'_> {
        Rows::of_whole_points(Row::F32(&self.numbers), self.dimension)
    }

    /// The points of these rows, of which there is at least one.
    pub(crate) fn select(&self, rows: impl IntoIterator<Item = usize>) -> Floats {
        Floats::new(rows.into_iter().map(|row| self.point(row)).collect::<Vec<_>>().concat(), self.dimension)
    }

    /// Orders points by their first number that differs. Unlike `total_cmp`, it takes −0 for 0.
    pub(crate) fn order(a: &[f32], b: &[f32]) -> Ordering {
        a.partial_cmp(b).unwrap_or(Ordering::Equal)
    }

    /// The rows in the [order](Floats::order) of their points.
    pub(crate) fn sorted_rows(&self) -> Vec<usize> {
        let mut rows: Vec<_> = (0..self.point_count()).collect();
        rows.sort_by(|&a, &b| Floats::order(self.point(a), self.point(b)));
        rows
    }

    pub(crate) fn sorted(&self) -> Floats {
        self.select(self.sorted_rows())
    }

    /// The mean of each column.
    pub(crate) fn mean(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.dimension];
        for point in self.points() {
            sums.iter_mut().zip(point).for_each(|(sum, &number)| *sum += f64::from(number));
        }
        sums.iter().map(|sum| sum / self.point_count() as f64).collect()
    }
}

impl Rows<'_> {
    /// Up to `count` evenly spaced points, and at least one.
    pub(crate) fn spread(self, count: usize) -> Floats {
        let rows = evenly_spaced(self.len(), count.max(1));
        Floats::new(rows.flat_map(|row| Floats::from(self.only(row)).numbers).collect(), self.dimension())
    }
}

/// The middles of `count` equal parts of `0..len`, or all of it if that is less.
pub(crate) fn evenly_spaced(len: usize, count: usize) -> impl ExactSizeIterator<Item = usize> {
    let count = count.min(len);
    (0..count).map(move |part| (2 * part + 1) * len / (2 * count))
}

impl From<Rows<'_>> for Floats {
    fn from(rows: Rows<'_>) -> Floats {
        Floats::new(rows.numbers().widened().into_owned(), rows.dimension())
    }
}

impl PointSet {
    /// A copy of the numbers as `f32`, which holds those of every [`Element`](crate::Element) exactly.
    pub fn floats(&self) -> Floats {
        self.rows().into()
    }
}
