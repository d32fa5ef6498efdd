//! Borrowed views of points, in memory or in a mapped file.

use std::borrow::Cow;
use std::ops::Range;

use half::f16;
use half::slice::HalfFloatSliceExt;
use serde::{Deserialize, Serialize};

use super::{Element, Space};

#[cfg(target_endian = "big")]
compile_error!("simdb reads little-endian numbers straight from its files");

/// Borrowed numbers of one type: a point, or several end to end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Row<'a> {
    F32(&'a [f32]),
    F16(&'a [f16]),
    I8(&'a [i8]),
}

impl<'a> Row<'a> {
    /// The same numbers exactly, as `f32`.
    pub(crate) fn widened(self) -> Cow<'a, [f32]> {
        match self {
            Row::F32(numbers) => numbers.into(),
            Row::F16(numbers) => numbers.to_f32_vec().into(),
            Row::I8(numbers) => numbers.iter().copied().map(f32::from).collect(),
        }
    }

    pub(super) fn len(self) -> usize {
        match self {
            Row::F32(numbers) => numbers.len(),
            Row::F16(numbers) => numbers.len(),
            Row::I8(numbers) => numbers.len(),
        }
    }

    fn slice(self, range: Range<usize>) -> Row<'a> {
        match self {
            Row::F32(numbers) => Row::F32(&numbers[range]),
            Row::F16(numbers) => Row::F16(&numbers[range]),
            Row::I8(numbers) => Row::I8(&numbers[range]),
        }
    }
}

/// Borrowed points of one dimension, which is never zero. There may be no points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rows<'a> {
    numbers: Row<'a>,
    dimension: usize,
}

impl<'a> Rows<'a> {
    fn new(numbers: Row<'a>, dimension: usize) -> Option<Rows<'a>> {
        let fits = (1..=Space::MAX_DIMENSION).contains(&dimension) && numbers.len().is_multiple_of(dimension);
        fits.then_some(Rows { numbers, dimension })
    }

    /// `None` unless the bytes are whole points of `space`. Floats must start at a multiple of their size.
    pub(crate) fn from_bytes(space: &Space, bytes: &'a [u8]) -> Option<Rows<'a>> {
        let numbers = match space.element {
            Element::F32 => Row::F32(bytemuck::try_cast_slice(bytes).ok()?),
            Element::I8 => Row::I8(bytemuck::cast_slice(bytes)),
            Element::F16 => Row::F16(bytemuck::try_cast_slice(bytes).ok()?),
        };
        Rows::new(numbers, space.dimension)
    }

    /// `None` unless the numbers are whole points.
    pub(crate) fn from_codes(codes: &'a [i8], dimension: usize) -> Option<Rows<'a>> {
        Rows::new(Row::I8(codes), dimension)
    }

    /// The caller has checked that the numbers are whole points.
    pub(super) fn of_whole_points(numbers: Row<'a>, dimension: usize) -> Rows<'a> {
        Rows { numbers, dimension }
    }

    /// The numbers of all points end to end.
    pub(super) fn numbers(self) -> Row<'a> {
        self.numbers
    }

    pub(crate) fn as_bytes(self) -> &'a [u8] {
        match self.numbers {
            Row::F32(numbers) => bytemuck::cast_slice(numbers),
            Row::F16(numbers) => bytemuck::cast_slice(numbers),
            Row::I8(numbers) => bytemuck::cast_slice(numbers),
        }
    }

    /// The numbers of all points end to end, if they are `i8`.
    pub(crate) fn codes(self) -> Option<&'a [i8]> {
        match self.numbers {
            Row::I8(numbers) => Some(numbers),
            Row::F32(_) | Row::F16(_) => None,
        }
    }

    pub(crate) fn element(self) -> Element {
        match self.numbers {
            Row::F32(_) => Element::F32,
            Row::F16(_) => Element::F16,
            Row::I8(_) => Element::I8,
        }
    }

    pub(crate) fn dimension(self) -> usize {
        self.dimension
    }

    pub(crate) fn len(self) -> usize {
        self.numbers.len() / self.dimension
    }

    pub(crate) fn get(self, row: usize) -> Option<Row<'a>> {
        (row < self.len()).then(|| self.row(row))
    }

    /// Panics past the end; use [`Rows::get`] for a number that was read from a file.
    #[inline(always)]
    pub(crate) fn row(self, row: usize) -> Row<'a> {
        self.numbers.slice(row * self.dimension..(row + 1) * self.dimension)
    }

    /// One point as a set of its own.
    pub(super) fn only(self, row: usize) -> Rows<'a> {
        Rows { numbers: self.row(row), ..self }
    }

    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = Row<'a>> + Clone {
        (0..self.len()).map(move |row| self.row(row))
    }
}

/// The owned form of [`Row`]. The order of the variants is part of the file format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum RowBuf {
    F32(Vec<f32>),
    I8(Vec<i8>),
    F16(Vec<f16>),
}

impl RowBuf {
    pub(crate) fn as_row(&self) -> Row<'_> {
        match self {
            RowBuf::F32(numbers) => Row::F32(numbers),
            RowBuf::F16(numbers) => Row::F16(numbers),
            RowBuf::I8(numbers) => Row::I8(numbers),
        }
    }
}

impl From<Row<'_>> for RowBuf {
    fn from(row: Row<'_>) -> RowBuf {
        match row {
            Row::F32(numbers) => RowBuf::F32(numbers.to_vec()),
            Row::F16(numbers) => RowBuf::F16(numbers.to_vec()),
            Row::I8(numbers) => RowBuf::I8(numbers.to_vec()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PointSet;

    #[test]
    fn bytes_give_the_same_rows_back() {
        let set = PointSet::from_rows(&[[1.0, 2.0], [3.0, -4.5]]).unwrap();
        let rows = Rows::from_bytes(&Space::euclidean(2), set.rows().as_bytes()).unwrap();
        assert_eq!(rows, set.rows());
        assert_eq!(rows.get(1), Some(Row::F32(&[3.0, -4.5])));
        assert_eq!(rows.get(2), None);
    }

    #[test]
    fn bytes_that_are_not_whole_points_are_refused() {
        let bytes: &[u8] = bytemuck::cast_slice(&[0f32; 4]);
        assert_eq!(Rows::from_bytes(&Space::euclidean(3), bytes), None);
        assert_eq!(Rows::from_bytes(&Space::euclidean(0), &bytes[..0]), None);
        assert_eq!(Rows::from_bytes(&Space::euclidean(1), &bytes[1..5]), None);
    }
}
