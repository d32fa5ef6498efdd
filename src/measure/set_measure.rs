//! What a measure has to provide.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::MeasureError;
use crate::points::Floats;

/// A way to measure how unlike two sets of points are. [`Method::custom`](crate::Method::custom) takes yours.
///
/// ```
/// use simdb::{Floats, MeasureError, Method, PointSet, SetMeasure};
///
/// /// How much the sets differ in size.
/// struct Size;
///
/// impl SetMeasure for Size {
///     type Summary = usize;
///
///     fn summarize(&self, set: Floats) -> Result<usize, MeasureError> {
///         Ok(set.point_count())
///     }
///
///     fn distance(&self, a: &usize, b: &usize) -> f64 {
///         a.abs_diff(*b) as f64
///     }
///
///     fn is_metric(&self) -> bool {
///         true
///     }
/// }
///
/// let (a, b) = (PointSet::from_rows(&[[1.0]])?, PointSet::from_rows(&[[1.0], [2.0], [3.0]])?);
/// assert_eq!(Method::custom(Size).compare(&a, &b)?.distance, 2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait SetMeasure: Send + Sync + 'static {
    /// What is worked out once for a set, however many others it is compared with.
    type Summary: Send + Sync + 'static;

    /// Takes a set that is already normalised and sampled. All sets have one dimension.
    fn summarize(&self, set: Floats) -> Result<Self::Summary, MeasureError>;

    /// Lower is more alike. It is finite, may be negative, and is the same either way round.
    fn distance(&self, a: &Self::Summary, b: &Self::Summary) -> f64;

    /// Whether the distance obeys the triangle inequality, by which a search then skips comparisons.
    fn is_metric(&self) -> bool {
        false
    }

    /// Whether this metric is the straight line between points of some Euclidean space, in however many
    /// dimensions. A search then skips many more.
    fn is_euclidean(&self) -> bool {
        false
    }

    /// The memory that a summary takes, so that a store knows how many to keep. The default is three times
    /// that of the set's points.
    fn size_bytes(&self, _summary: &Self::Summary) -> Option<usize> {
        None
    }

    /// A value that the distance is never below, rounding included. It should cost far less than the
    /// distance: a search asks it of every set, and compares those with the lowest first.
    fn lower_bound(&self, _a: &Self::Summary, _b: &Self::Summary) -> f64 {
        f64::NEG_INFINITY
    }

    /// Exactly the distance if that is at most `limit`. Otherwise it may give up, with any value above `limit`.
    fn distance_within(&self, a: &Self::Summary, b: &Self::Summary, _limit: f64) -> f64 {
        self.distance(a, b)
    }

    /// For a statistical test, whether the sets come from one distribution.
    fn test(&self, _a: &Self::Summary, _b: &Self::Summary) -> Option<Test> {
        None
    }

    /// The pairs of points that the measure joins, for a plot. The points of `b` are numbered after those of `a`.
    fn links(&self, _a: &Self::Summary, _b: &Self::Summary) -> Vec<[usize; 2]> {
        Vec::new()
    }
}

/// The result of a test of whether two sets come from one distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    /// The test's own statistic.
    pub statistic: f64,
    /// The chance of sets at least this far apart, if they do.
    pub p_value: f64,
}

impl Test {
    /// The customary level of significance.
    pub const LEVEL: f64 = 0.05;

    /// Whether the distributions differ at that level.
    pub fn is_significant(self) -> bool {
        self.p_value < Test::LEVEL
    }
}

pub(super) type AnySummary = Box<dyn Any + Send + Sync>;

/// A measure of any type. Clones are equal.
#[derive(Clone)]
pub(super) struct AnyMeasure(pub(super) Arc<dyn SetMeasure<Summary = AnySummary>>);

impl AnyMeasure {
    pub(super) fn new(measure: impl SetMeasure) -> AnyMeasure {
        AnyMeasure(Arc::new(Erased(measure)))
    }
}

impl PartialEq for AnyMeasure {
    fn eq(&self, other: &AnyMeasure) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for AnyMeasure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SetMeasure").finish_non_exhaustive()
    }
}

/// Summaries that another measure made are infinitely far apart.
struct Erased<M>(M);

impl<M: SetMeasure> Erased<M> {
    fn own<'a>(a: &'a AnySummary, b: &'a AnySummary) -> Option<(&'a M::Summary, &'a M::Summary)> {
        a.downcast_ref().zip(b.downcast_ref())
    }
}

impl<M: SetMeasure> SetMeasure for Erased<M> {
    type Summary = AnySummary;

    fn summarize(&self, set: Floats) -> Result<AnySummary, MeasureError> {
        Ok(Box::new(self.0.summarize(set)?))
    }

    fn distance(&self, a: &AnySummary, b: &AnySummary) -> f64 {
        Self::own(a, b).map_or(f64::INFINITY, |(a, b)| self.0.distance(a, b))
    }

    fn is_metric(&self) -> bool {
        self.0.is_metric()
    }

    fn is_euclidean(&self) -> bool {
        self.0.is_euclidean()
    }

    fn size_bytes(&self, summary: &AnySummary) -> Option<usize> {
        self.0.size_bytes(summary.downcast_ref()?)
    }

    fn lower_bound(&self, a: &AnySummary, b: &AnySummary) -> f64 {
        Self::own(a, b).map_or(f64::INFINITY, |(a, b)| self.0.lower_bound(a, b))
    }

    fn distance_within(&self, a: &AnySummary, b: &AnySummary, limit: f64) -> f64 {
        Self::own(a, b).map_or(f64::INFINITY, |(a, b)| self.0.distance_within(a, b, limit))
    }

    fn test(&self, a: &AnySummary, b: &AnySummary) -> Option<Test> {
        Self::own(a, b).and_then(|(a, b)| self.0.test(a, b))
    }

    fn links(&self, a: &AnySummary, b: &AnySummary) -> Vec<[usize; 2]> {
        Self::own(a, b).map_or(Vec::new(), |(a, b)| self.0.links(a, b))
    }
}
