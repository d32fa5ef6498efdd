//! A measure with its settings.

use super::set_measure::AnyMeasure;
use super::{Comparer, Measure, MeasureError, Normalize, Outcome, Sampling, SetMeasure};
use crate::points::{Metric, PointSet, named_choice};

named_choice! {
    /// How MMD weighs a pair of points.
    #[derive(Default)]
    pub enum Kernel as "kernel" {
        /// Gaussian: exp(−d² / width²).
        #[default]
        Rbf = "rbf",
        /// exp(−d / width).
        Laplace = "laplace",
        /// (a·b + 1)².
        Poly = "poly",
    }
}

/// A measure with its settings. A [`Measure`] converts into it, with the defaults.
///
/// A measure ignores the settings that it has no use for, which [`Method::check_settings`] points out.
///
/// ```
/// use simdb::{Measure, Method, Normalize, PointSet};
///
/// let a = PointSet::from_rows(&[[0.0], [1.0]])?;
/// let b = PointSet::from_rows(&[[7.0], [8.0]])?;
/// assert_eq!(Method::new(Measure::Chamfer).compare(&a, &b)?.distance, 6.5);
/// assert_eq!(Method::new(Measure::Chamfer).normalize(Normalize::Center).compare(&a, &b)?.distance, 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Method {
    pub(super) choice: Choice,
    pub(super) metric: Option<Metric>,
    pub(super) normalize: Normalize,
    pub(super) sampling: Option<Sampling>,
    pub(super) kernel: Option<Kernel>,
    pub(super) width: Option<f32>,
    pub(super) is_unbiased: bool,
    pub(super) permutations: Option<usize>,
    pub(super) epsilon: Option<f32>,
    pub(super) band: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Choice {
    /// The one that goes with the space.
    #[default]
    Usual,
    Named(Measure),
    Custom(AnyMeasure),
}

impl From<Measure> for Method {
    fn from(measure: Measure) -> Method {
        Method::new(measure)
    }
}

impl Method {
    /// A measure with the default settings. [`Method::default`] leaves the measure to the space, too.
    pub fn new(measure: Measure) -> Method {
        Method { choice: Choice::Named(measure), ..Method::default() }
    }

    /// A measure of your own.
    pub fn custom(measure: impl SetMeasure) -> Method {
        Method { choice: Choice::Custom(AnyMeasure::new(measure)), ..Method::default() }
    }

    /// The measure, if one was named.
    pub fn measure(&self) -> Option<Measure> {
        if let Choice::Named(measure) = self.choice { Some(measure) } else { None }
    }

    /// The distance between two points. The default is the store's, or else [`Metric::L2`].
    pub fn metric(self, metric: Metric) -> Method {
        Method { metric: Some(metric), ..self }
    }

    /// How each set is shifted and scaled first.
    pub fn normalize(self, normalize: Normalize) -> Method {
        Method { normalize, ..self }
    }

    /// Compares only some of each set's points.
    pub fn sample(self, sampling: Sampling) -> Method {
        Method { sampling: Some(sampling), ..self }
    }

    /// The kernel of MMD.
    pub fn kernel(self, kernel: Kernel) -> Method {
        Method { kernel: Some(kernel), ..self }
    }

    /// The width of MMD's kernel. The default is the median distance between the collection's points.
    pub fn width(self, width: f32) -> Method {
        Method { width: Some(width), ..self }
    }

    /// Whether MMD is the unbiased estimate, which can be negative and is no metric.
    pub fn unbiased(self, is_unbiased: bool) -> Method {
        Method { is_unbiased, ..self }
    }

    /// Takes a test's p-value from this many random permutations, and not from a curve or a formula.
    pub fn permutations(self, count: usize) -> Method {
        Method { permutations: Some(count), ..self }
    }

    /// The distance up to which two points count as equal, for the measures that ask that.
    pub fn epsilon(self, epsilon: f32) -> Method {
        Method { epsilon: Some(epsilon), ..self }
    }

    /// Keeps DTW's path within this many points of the diagonal, besides the difference of the lengths.
    pub fn band(self, points: usize) -> Method {
        Method { band: Some(points), ..self }
    }

    /// Compares two sets, which are then the whole collection. For many, use a [`Comparer`].
    pub fn compare(&self, a: &PointSet, b: &PointSet) -> Result<Outcome, MeasureError> {
        let comparer = Comparer::new(self.clone(), [a, b])?;
        Ok(comparer.compare(&comparer.prepare(a)?, &comparer.prepare(b)?))
    }

    /// If no measure was chosen: `usual`'s, with its sampling unless another was given.
    pub(crate) fn or(self, usual: &Method) -> Method {
        match self.choice {
            Choice::Usual => {
                Method { choice: usual.choice.clone(), sampling: self.sampling.or(usual.sampling), ..self }
            }
            _ => self,
        }
    }

    pub(crate) fn point_metric(&self) -> Metric {
        self.metric.unwrap_or(Metric::L2)
    }

    pub(crate) fn or_metric(self, usual: Metric) -> Method {
        Method { metric: self.metric.or(Some(usual)), ..self }
    }

    pub(super) fn check(&self) -> Result<(), MeasureError> {
        let refuse = |message: &str| Err(MeasureError::Refused(message.into()));
        if self.width.is_some_and(|width| !(width > 0.0 && width.is_finite())) {
            return refuse("the kernel's width must be a number above 0");
        }
        if self.epsilon.is_some_and(|epsilon| !(epsilon >= 0.0 && epsilon.is_finite())) {
            return refuse("epsilon must be a number of 0 or more");
        }
        if self.permutations == Some(0) || matches!(self.sampling, Some(it) if it.is_empty()) {
            return refuse("a count of permutations or of sampled points must be 1 or more");
        }
        Ok(())
    }
}
