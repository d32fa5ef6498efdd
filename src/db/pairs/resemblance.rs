//! Two videos or point sets, compared by any measure and without a store.

use crate::copy::Comparison;
use crate::db::{Content, Result};
use crate::measure::{Comparer, Measure, MeasureError, Method, Test};
use crate::picture::Descriptor;
use crate::points::{PointSet, Space};

/// What [`Content::compare`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resemblance {
    /// The measure, unless it was a caller's own.
    pub measure: Option<Measure>,
    /// Lower is more alike. Under [`Measure::Copy`] it is 1 less the score.
    pub distance: f64,
    /// Whether they are copies, under [`Measure::Copy`] or a descriptor's [own method](Descriptor::method).
    pub is_match: Option<bool>,
    /// Whether either is a blank video, so that the lack of a match says nothing.
    pub is_blank: bool,
    /// The statistic and its p-value, if the measure is a test.
    pub test: Option<Test>,
    /// What they share, under [`Measure::Copy`].
    pub comparison: Option<Comparison>,
    /// How many points of each were compared.
    pub point_counts: [usize; 2],
}

impl Content {
    /// Compares with another of its kind. [`Method::default`] is the one that a store of them would use.
    ///
    /// ```
    /// use simdb::{Content, Measure, PointSet};
    ///
    /// let a = Content::from(PointSet::from_rows(&[[0.0], [1.0]])?);
    /// let b = Content::from(PointSet::from_rows(&[[7.0], [8.0]])?);
    /// assert_eq!(a.compare(&b, Measure::Chamfer)?.distance, 6.5);
    /// # Ok::<(), simdb::Error>(())
    /// ```
    pub fn compare(&self, item: &Content, method: impl Into<Method>) -> Result<Resemblance> {
        let method = self.method_among(method.into(), [item])?;
        let is_blank = [self, item].iter().any(|it| matches!(it, Content::Video(video) if video.is_blank()));
        let measure = method.measure();
        if measure == Some(Measure::Copy) {
            let comparison = self.shared_with(item, &method)?;
            return Ok(Resemblance {
                measure,
                distance: (1.0 - comparison.score()).into(),
                is_match: Some(comparison.is_match()),
                is_blank,
                test: None,
                comparison: Some(comparison),
                point_counts: [self, item].map(Content::point_count),
            });
        }
        let sets = [self.plain_points()?, item.plain_points()?];
        let judge = self.descriptor().filter(|it| it.method().in_space(&it.space()) == method);
        let comparer = Comparer::new(method, sets)?;
        let (first, second) = (comparer.prepare(sets[0])?, comparer.prepare(sets[1])?);
        let outcome = comparer.compare(&first, &second);
        Ok(Resemblance {
            measure,
            distance: outcome.distance,
            is_match: judge.map(|it| it.is_match(sets, outcome.distance as f32)),
            is_blank,
            test: outcome.test,
            comparison: None,
            point_counts: [first.point_count, second.point_count],
        })
    }

    /// What made its points, if it is a video.
    pub fn descriptor(&self) -> Option<Descriptor> {
        match self {
            Content::Video(video) => Some(video.descriptor()),
            Content::Points(_) => None,
        }
    }

    /// The method with the defaults of this content's space, if all the others are of its kind.
    pub(in crate::db) fn method_among<'a>(
        &self,
        method: Method,
        others: impl IntoIterator<Item = &'a Content>,
    ) -> Result<Method, MeasureError> {
        if let Some(other) = others.into_iter().find(|other| other.descriptor() != self.descriptor()) {
            let kind =
                |it: &Content| it.descriptor().map_or("a point set".into(), |it| format!("a video as {it}"));
            return Err(MeasureError::Unlike { first: kind(self), second: kind(other) });
        }
        Ok(method.in_space(&match self {
            Content::Video(video) => video.descriptor().space(),
            Content::Points(set) => Space::euclidean(set.dimension()),
        }))
    }

    /// The comparison by [`Measure::Copy`]: of pictures where there are any, and else of timed points.
    pub(in crate::db) fn shared_with(
        &self,
        item: &Content,
        method: &Method,
    ) -> Result<Comparison, MeasureError> {
        match (self, item) {
            (Content::Video(query), Content::Video(item)) if query.histograms().is_none() => {
                Ok(query.compare(item))
            }
            _ => self.plain_points()?.align(item.plain_points()?, method.point_metric()),
        }
    }

    pub(in crate::db) fn plain_points(&self) -> Result<&PointSet, MeasureError> {
        self.points().ok_or(MeasureError::NoHistograms)
    }
}
