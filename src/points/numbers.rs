//! The memory that a set's numbers lie in.

use std::fmt;

use half::f16;

use super::{Row, RowBuf};

/// The numbers of a set as it holds them, point after point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Numbers<'a> {
    /// Of [`Element::F32`](super::Element::F32).
    F32(&'a [f32]),
    /// Of [`Element::F16`](super::Element::F16).
    F16(&'a [f16]),
    /// Of [`Element::I8`](super::Element::I8).
    I8(&'a [i8]),
}

/// Memory that a [`PointSet`](super::PointSet) can use without a copy, such as a tensor or a mapped file.
///
/// ```
/// use simdb::{Numbers, PointSet, SharedNumbers};
///
/// struct Table(&'static [f32]);
///
/// impl SharedNumbers for Table {
///     fn numbers(&self) -> Numbers<'_> {
///         Numbers::F32(self.0)
///     }
/// }
///
/// assert_eq!(PointSet::from_shared(Table(&[0.0, 1.0, 2.0, 3.0]), 2)?.point_count(), 2);
/// # Ok::<(), simdb::PointsError>(())
/// ```
pub trait SharedNumbers: Send + Sync + 'static {
    /// The same numbers at every call: they are checked only once.
    fn numbers(&self) -> Numbers<'_>;
}

impl SharedNumbers for RowBuf {
    fn numbers(&self) -> Numbers<'_> {
        match self {
            RowBuf::F32(numbers) => Numbers::F32(numbers),
            RowBuf::F16(numbers) => Numbers::F16(numbers),
            RowBuf::I8(numbers) => Numbers::I8(numbers),
        }
    }
}

impl fmt::Debug for dyn SharedNumbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.numbers().fmt(f)
    }
}

impl<'a> From<Numbers<'a>> for Row<'a> {
    fn from(numbers: Numbers<'a>) -> Row<'a> {
        match numbers {
            Numbers::F32(numbers) => Row::F32(numbers),
            Numbers::F16(numbers) => Row::F16(numbers),
            Numbers::I8(numbers) => Row::I8(numbers),
        }
    }
}
