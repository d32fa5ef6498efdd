//! The ranked signature, as a measure.

use super::even_seeds;
use crate::measure::{MeasureError, SetMeasure};
use crate::points::{Floats, Metric};
use crate::signature::{Seeds, Signature, ranked_distance};

/// The median distance between the points that two sets choose for the seeds that each is surest of.
pub(crate) struct Ranked(pub(crate) Seeds);

impl Ranked {
    pub(crate) fn fit(metric: Metric, epsilon: f32, sets: &[Floats]) -> Ranked {
        Ranked(even_seeds(metric, epsilon, sets))
    }
}

impl SetMeasure for Ranked {
    type Summary = (Signature, Floats);

    fn summarize(&self, set: Floats) -> Result<(Signature, Floats), MeasureError> {
        Ok((Signature::new(&self.0, set.rows()).unwrap_or(Signature::FIRST_ROW), set))
    }

    fn distance(&self, a: &(Signature, Floats), b: &(Signature, Floats)) -> f64 {
        ranked_distance(self.0.metric, (&a.0, a.1.rows()), (&b.0, b.1.rows()))
            .map_or(f64::INFINITY, f64::from)
    }
}
