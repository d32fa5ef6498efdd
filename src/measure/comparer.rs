//! A method that is fitted to a collection, and ready to compare its sets.

use std::fmt;

use super::collection::Collection;
use super::method::Choice;
use super::preparation::Preparation;
use super::set_measure::{AnyMeasure, AnySummary};
use super::{Measure, MeasureError, Method, Sketch, Test};
use crate::points::{Floats, Metric, PointSet, Rows, Space};
use crate::signature::Signature;

/// A method learns from at most this many sets. That fixes a deviation or a median to a few hundredths.
pub(crate) const SAMPLE_SETS: usize = 256;
/// With fewer points in a set, some tests cannot reject at the level 0.05, however far apart the sets are.
const MIN_TESTABLE_POINTS: usize = 8;

/// A method that has taken what it needs from a collection, such as a kernel's width or the seeds.
///
/// ```
/// use simdb::{Comparer, Measure, PointSet};
///
/// let sets = [0.0, 1.0, 5.0].map(|x| PointSet::from_rows(&[[x], [x + 0.5]]).unwrap());
/// let comparer = Comparer::new(Measure::Chamfer, &sets)?;
/// let prepared = sets.iter().map(|set| comparer.prepare(set)).collect::<Result<Vec<_>, _>>()?;
/// assert!(comparer.distance(&prepared[0], &prepared[1]) < comparer.distance(&prepared[0], &prepared[2]));
/// # Ok::<(), simdb::MeasureError>(())
/// ```
pub struct Comparer {
    dimension: usize,
    metric: Metric,
    preparation: Preparation,
    measure: AnyMeasure,
    is_fitted: bool,
}

/// A set as one [`Comparer`] has summarised it. Giving it to another is a bug, and may panic.
pub struct Prepared {
    summary: AnySummary,
    /// After sampling.
    pub(crate) point_count: usize,
}

/// How unlike two sets are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Lower is more alike.
    pub distance: f64,
    /// The statistic and its p-value, if the measure is a test.
    pub test: Option<Test>,
}

impl Comparer {
    /// Fits a method to a collection of one or more sets, in whatever order.
    pub fn new<'a>(
        method: impl Into<Method>,
        collection: impl IntoIterator<Item = &'a PointSet>,
    ) -> Result<Comparer, MeasureError> {
        let mut sets: Vec<_> = collection.into_iter().collect();
        let first =
            sets.first().ok_or(MeasureError::Refused("the collection has no sets".into()))?.dimension();
        if let Some(other) = sets.iter().find(|set| set.dimension() != first) {
            return Err(MeasureError::Dimension { first, second: other.dimension() });
        }
        sets.sort_by_cached_key(|set| set.hash());
        let sample: Vec<_> = sets.iter().take(SAMPLE_SETS).map(|set| set.rows()).collect();
        Comparer::fit(&method.into(), &Space::euclidean(first), &sample)
    }

    /// `sample` is the [`SAMPLE_SETS`] sets of `space` that have the least hashes, and is not empty.
    pub(crate) fn fit(method: &Method, space: &Space, sample: &[Rows<'_>]) -> Result<Comparer, MeasureError> {
        method.check()?;
        let metric = method.metric.unwrap_or(space.metric);
        let read = || sample.iter().map(|&rows| Floats::from(rows)).collect::<Vec<_>>();
        let raw = Collection::new(metric, space.dimension, &read);
        let preparation = Preparation::new(method.normalize, method.sampling, || raw.sets());
        let prepare = || sample.iter().map(|&rows| preparation.apply(rows.into())).collect();
        let collection = Collection::new(metric, space.dimension, &prepare);
        let measure = match &method.choice {
            Choice::Usual => Measure::Sliced.fit(method, &collection)?,
            Choice::Named(measure) => measure.fit(method, &collection)?,
            Choice::Custom(measure) => measure.clone(),
        };
        let is_fitted = raw.was_read() || collection.was_read();
        Ok(Comparer { dimension: space.dimension, metric, preparation, measure, is_fitted })
    }

    /// Normalises, samples and summarises a set, which need not be one of the collection.
    pub fn prepare(&self, set: &PointSet) -> Result<Prepared, MeasureError> {
        self.prepare_rows(set.rows())
    }

    pub(crate) fn prepare_rows(&self, rows: Rows<'_>) -> Result<Prepared, MeasureError> {
        let points = self.points_of(rows)?;
        Ok(Prepared { point_count: points.point_count(), summary: self.measure.0.summarize(points)? })
    }

    /// A set's points as the measure gets them: normalised and sampled.
    pub fn points(&self, set: &PointSet) -> Result<Floats, MeasureError> {
        self.points_of(set.rows())
    }

    fn points_of(&self, rows: Rows<'_>) -> Result<Floats, MeasureError> {
        if rows.dimension() != self.dimension {
            return Err(MeasureError::Dimension { first: self.dimension, second: rows.dimension() });
        }
        let points = self.preparation.apply(rows.into());
        if self.metric.accepts(points.rows()) { Ok(points) } else { Err(MeasureError::NotHistograms) }
    }

    /// Lower is more alike.
    pub fn distance(&self, a: &Prepared, b: &Prepared) -> f64 {
        self.measure.0.distance(&a.summary, &b.summary)
    }

    /// The distance, and for a test its statistic and p-value.
    pub fn compare(&self, a: &Prepared, b: &Prepared) -> Outcome {
        Outcome { distance: self.distance(a, b), test: self.test(a, b) }
    }

    /// The pairs of [points](Comparer::points) that the measure joins, such as DTW's path or the spanning
    /// tree of Friedman-Rafsky. Those of `b` are numbered after those of `a`.
    pub fn links(&self, a: &Prepared, b: &Prepared) -> Vec<[usize; 2]> {
        self.measure.0.links(&a.summary, &b.summary)
    }

    pub(crate) fn test(&self, a: &Prepared, b: &Prepared) -> Option<Test> {
        self.measure.0.test(&a.summary, &b.summary)
    }

    pub(crate) fn is_euclidean(&self) -> bool {
        self.measure.0.is_euclidean()
    }

    /// About how much memory a set takes that was prepared from `rows`.
    pub(crate) fn size_bytes(&self, set: &Prepared, rows: Rows<'_>) -> usize {
        self.measure
            .0
            .size_bytes(&set.summary)
            .unwrap_or(3 * rows.len() * rows.dimension() * size_of::<f32>())
    }

    pub(crate) fn is_metric(&self) -> bool {
        self.metric.obeys_triangle_inequality() && self.measure.0.is_metric()
    }

    /// Whether another collection could give other distances.
    pub(crate) fn is_fitted(&self) -> bool {
        self.is_fitted
    }

    pub(crate) fn lower_bound(&self, a: &Prepared, b: &Prepared) -> f64 {
        self.measure.0.lower_bound(&a.summary, &b.summary)
    }

    pub(crate) fn distance_within(&self, a: &Prepared, b: &Prepared, limit: f64) -> f64 {
        self.measure.0.distance_within(&a.summary, &b.summary, limit)
    }
}

impl Prepared {
    /// Whether the set is large enough that passing a test says something.
    pub(crate) fn is_testable(&self) -> bool {
        self.point_count >= MIN_TESTABLE_POINTS
    }

    pub(crate) fn signature(&self) -> Option<&Signature> {
        self.summary.downcast_ref::<(Signature, Floats)>().map(|(signature, _)| signature)
    }

    pub(crate) fn sketch(&self) -> Option<&Sketch> {
        self.summary.downcast_ref()
    }
}

impl fmt::Debug for Comparer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Comparer").field("dimension", &self.dimension).finish_non_exhaustive()
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared").finish_non_exhaustive()
    }
}
