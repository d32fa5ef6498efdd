//! A caller's own points, checked once.

use std::sync::Arc;

use super::{ContentHash, Element, Numbers, Row, RowBuf, Rows, SharedNumbers, Space};

/// The largest size of a number. Sums of squares stay finite in `f32` at any dimension.
pub(super) const MAX_MAGNITUDE: f32 = 1e15;

/// Why some numbers are not a point set, or two sets cannot be compared. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum PointsError {
    /// There are no points.
    #[error("the set has no points; give at least one row")]
    Empty,
    /// The points have no numbers, or too many.
    #[error("a point has {found} numbers; give from 1 to {}", Space::MAX_DIMENSION)]
    Dimension { found: usize },
    /// The rows differ in length.
    #[error("row {row} has {found} numbers but a point has {expected}; give rows of one length")]
    Ragged { row: usize, found: usize, expected: usize },
    /// A number is NaN, infinite or huge.
    #[error("row {row}, column {column} is {value:e}; give finite numbers within ±{MAX_MAGNITUDE:e}")]
    OutOfRange { row: usize, column: usize, value: f32 },
    /// A smaller type of number would change the points too much.
    #[error("row {row} does not fit in {element}: {cause}; store the points as f32")]
    Unfit { row: usize, element: Element, cause: String },
    /// There are more or fewer times than points.
    #[error("there are {found} times for {expected} points; give one time for each point")]
    TimeCount { found: usize, expected: usize },
    /// A time is NaN or infinite.
    #[error("the time of row {row} is {value}; give a finite number of seconds")]
    Time { row: usize, value: f32 },
    /// Coordinates have some of the names of earlier ones, in other places.
    #[error(
        "the coordinates {given} share only some names with the earlier {known}; name them alike, or give \
         --columns by position"
    )]
    Names { known: String, given: String },
    /// Two stores have the same coordinates in different orders.
    #[error("one store has the coordinates {known} and the other {given}; export one, and use that file")]
    Order { known: String, given: String },
}

impl PointsError {
    /// Whether a point may be this row of a set of some dimension.
    pub(crate) fn check(point: &[f32], row: usize, dimension: usize) -> Result<(), PointsError> {
        if point.len() != dimension {
            return Err(PointsError::Ragged { row, found: point.len(), expected: dimension });
        }
        let column = point.iter().position(|value| value.is_nan() || value.abs() > MAX_MAGNITUDE);
        column.map_or(Ok(()), |column| Err(PointsError::OutOfRange { row, column, value: point[column] }))
    }
}

/// One or more points of one dimension, each with a time if the caller has them. Clones share the points.
///
/// ```
/// use simdb::PointSet;
///
/// let set = PointSet::from_rows(&[[0.0, 1.0], [0.5, 2.0]])?.with_times([0.0, 0.04])?;
/// assert_eq!((set.point_count(), set.dimension()), (2, 2));
/// assert!(PointSet::from_rows(&[[f32::NAN]]).is_err());
/// # Ok::<(), simdb::PointsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct PointSet {
    pub(super) numbers: Arc<dyn SharedNumbers>,
    dimension: usize,
    times_s: Option<Vec<f32>>,
}

impl PointSet {
    /// The largest size that a number may have.
    pub const MAX_MAGNITUDE: f32 = MAX_MAGNITUDE;

    /// A set with a point for each row. Refuses no rows, rows of unequal length, and NaN.
    pub fn from_rows(rows: &[impl AsRef<[f32]>]) -> Result<PointSet, PointsError> {
        let (numbers, dimension) = flatten(rows)?;
        PointSet::from_flat(numbers, dimension)
    }

    /// A set from its points end to end, which it keeps without a copy.
    pub fn from_flat(numbers: Vec<f32>, dimension: usize) -> Result<PointSet, PointsError> {
        PointSet::from_shared(RowBuf::F32(numbers), dimension)
    }

    /// A set from points that lie end to end in someone else's memory, which it keeps alive and does not copy.
    pub fn from_shared(numbers: impl SharedNumbers, dimension: usize) -> Result<PointSet, PointsError> {
        if !(1..=Space::MAX_DIMENSION).contains(&dimension) {
            return Err(PointsError::Dimension { found: dimension });
        }
        let len = Row::from(numbers.numbers()).len();
        match (len / dimension, len % dimension) {
            (0, 0) => return Err(PointsError::Empty),
            (row, found @ 1..) => return Err(PointsError::Ragged { row, found, expected: dimension }),
            _ => {}
        }
        let set = PointSet::of(numbers, dimension);
        for (row, point) in set.rows().iter().enumerate() {
            PointsError::check(&point.widened(), row, dimension)?;
        }
        Ok(set)
    }

    fn of(numbers: impl SharedNumbers, dimension: usize) -> PointSet {
        PointSet { numbers: Arc::new(numbers), dimension, times_s: None }
    }

    /// Like [`PointSet::from_rows`], for a space of [`Element::I8`].
    pub fn from_i8_rows(rows: &[impl AsRef<[i8]>]) -> Result<PointSet, PointsError> {
        let (numbers, dimension) = flatten(rows)?;
        Ok(PointSet::of(RowBuf::I8(numbers), dimension))
    }

    /// A copy of points that were a set before.
    pub(crate) fn from_stored(rows: Rows<'_>) -> PointSet {
        PointSet::of(RowBuf::from(rows.numbers()), rows.dimension())
    }

    /// Gives each point a time in seconds. The times need not be in order.
    pub fn with_times(self, times_s: impl Into<Vec<f32>>) -> Result<PointSet, PointsError> {
        let times_s = times_s.into();
        if times_s.len() != self.point_count() {
            return Err(PointsError::TimeCount { found: times_s.len(), expected: self.point_count() });
        }
        if let Some(row) = times_s.iter().position(|time_s| !time_s.is_finite()) {
            return Err(PointsError::Time { row, value: times_s[row] });
        }
        Ok(PointSet { times_s: Some(times_s), ..self })
    }

    /// The count of points, which is at least one.
    pub fn point_count(&self) -> usize {
        self.rows().len()
    }

    /// The count of numbers in a point.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The type of those numbers.
    pub fn element(&self) -> Element {
        self.rows().element()
    }

    /// Those numbers, point after point.
    pub fn numbers(&self) -> Numbers<'_> {
        self.numbers.numbers()
    }

    /// The time of each point in seconds, if it was given.
    pub fn times(&self) -> Option<&[f32]> {
        self.times_s.as_deref()
    }

    /// The hash of its points and times, by which a store knows it.
    pub fn hash(&self) -> ContentHash {
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.rows().as_bytes());
        hasher.update(bytemuck::cast_slice(self.times().unwrap_or_default()));
        hasher.update(&(self.point_count() as u64).to_le_bytes());
        ContentHash(hasher.finalize().into())
    }

    pub(crate) fn rows(&self) -> Rows<'_> {
        Rows::of_whole_points(self.numbers().into(), self.dimension)
    }
}

impl PartialEq for PointSet {
    fn eq(&self, other: &PointSet) -> bool {
        self.rows() == other.rows() && self.times_s == other.times_s
    }
}

/// The rows end to end, and their common length.
fn flatten<T: Copy>(rows: &[impl AsRef<[T]>]) -> Result<(Vec<T>, usize), PointsError> {
    let expected = rows.first().ok_or(PointsError::Empty)?.as_ref().len();
    if !(1..=Space::MAX_DIMENSION).contains(&expected) {
        return Err(PointsError::Dimension { found: expected });
    }
    let mut numbers = Vec::new();
    for (row, point) in rows.iter().map(AsRef::as_ref).enumerate() {
        if point.len() != expected {
            return Err(PointsError::Ragged { row, found: point.len(), expected });
        }
        numbers.extend_from_slice(point);
    }
    Ok((numbers, expected))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_rows_are_refused_by_place_and_cause() {
        let refusal = |rows: &[&[f32]]| PointSet::from_rows(rows).unwrap_err();
        assert_eq!(refusal(&[]), PointsError::Empty);
        assert_eq!(refusal(&[&[]]), PointsError::Dimension { found: 0 });
        assert_eq!(refusal(&[&[1.0, 2.0], &[3.0]]), PointsError::Ragged { row: 1, found: 1, expected: 2 });
        let short = PointSet::from_flat(vec![0.0; 5], 2);
        assert_eq!(short, Err(PointsError::Ragged { row: 2, found: 1, expected: 2 }));
        for bad in [f32::NAN, f32::NEG_INFINITY, 1e20] {
            let error = refusal(&[&[1.0, 2.0], &[bad, 4.0]]);
            assert!(matches!(error, PointsError::OutOfRange { row: 1, column: 0, .. }), "{error}");
        }
    }

    #[test]
    fn times_are_finite_and_one_for_each_point() {
        let set = PointSet::from_i8_rows(&[[1], [2]]).unwrap();
        assert_eq!(set.clone().with_times([0.0]), Err(PointsError::TimeCount { found: 1, expected: 2 }));
        assert!(matches!(set.clone().with_times([0.0, f32::NAN]), Err(PointsError::Time { row: 1, .. })));
        assert_eq!(set.with_times([2.0, 1.0]).unwrap().times(), Some(&[2.0, 1.0][..]));
    }
}
