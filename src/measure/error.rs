//! Why two sets cannot be compared.

use super::Measure;

/// Why two sets cannot be compared in the way that was asked for.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum MeasureError {
    /// The measure needs more than points.
    #[error("`{0}` gives no plain distance between point sets; leave it out to get the default")]
    NotForSets(Measure),
    /// Sets are aligned by their times.
    #[error("`copy` aligns sets in time, and one has no times, or only one; give times, or another measure")]
    Untimed,
    /// The sets differ in their dimension.
    #[error("points of {first} numbers cannot be compared with points of {second}; give sets of one space")]
    Dimension { first: usize, second: usize },
    /// A video meets a point set, or a video of another descriptor.
    #[error("{first} cannot be compared with {second}; give two of one kind")]
    Unlike { first: String, second: String },
    /// Videos of the default descriptor have no plain points.
    #[error("only `copy` compares videos by their structure; for another measure, use a colour descriptor")]
    NoHistograms,
    /// The measure's cost grows too fast for a set of this size.
    #[error("`{measure}` takes sets of up to {limit} points, and one has {found}; sample {limit} or fewer")]
    TooManyPoints { measure: Measure, limit: usize, found: usize },
    /// The metric is not defined for the points.
    #[error(
        "the metric `l1-no-dominant` takes points of four histograms that each add up to 1, and these are \
         not; choose another metric, or do not normalise"
    )]
    NotHistograms,
    /// A setting was given that changes nothing; see [`Method::check_settings`](super::Method::check_settings).
    #[error("`{setting}` {reason}; leave it out")]
    Unused { setting: &'static str, reason: String },
    /// A setting makes no sense, or a caller's own measure refused a set.
    #[error("{0}")]
    Refused(String),
}

impl MeasureError {
    pub(super) fn check_size(measure: Measure, limit: usize, found: usize) -> Result<(), MeasureError> {
        if found > limit { Err(MeasureError::TooManyPoints { measure, limit, found }) } else { Ok(()) }
    }
}
