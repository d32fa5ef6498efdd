//! The measures that a caller can choose by name, and how each is set up.

use super::chamfer::Chamfer;
use super::collection::Collection;
use super::dtw::Dtw;
use super::edits::Edits;
use super::mean::Mean;
use super::mixing::FriedmanRafsky;
use super::mmd::Mmd;
use super::names::named_choice;
use super::set_measure::AnyMeasure;
use super::{MeasureError, Method};

named_choice! {
    /// How two items are compared. [`Method`] has the settings, and `docs/measures.md` the definitions.
    ///
    /// ```
    /// use simdb::Measure;
    ///
    /// assert_eq!("chamfer".parse(), Ok(Measure::Chamfer));
    /// assert_eq!(Measure::Copy.to_string(), "copy");
    /// assert!("chamfre".parse::<Measure>().is_err());
    /// ```
    pub enum Measure as "measure" {
        /// Whether two videos share footage, checked on their pictures. The default for video.
        Copy = "copy",

        // Distances between the points themselves.
        /// The mean distance from a point to the other set's nearest, averaged over both directions.
        Chamfer = "chamfer",
        /// The mean distance between points of the same number, where the shorter sequence fits best.
        Mean = "mean",
        /// Dynamic time warping: the least sum of squared distances along a path through both sequences.
        Dtw = "dtw",
        /// The edit distance: the points to insert, delete or replace. Those within epsilon are equal.
        Ed = "ed",
        /// The edit distance as a share of the longer sequence.
        Edr = "edr",
        /// The share of the shorter sequence that is not in the longest common subsequence.
        Lcss = "lcss",
        /// Maximum mean discrepancy: how far two distributions are apart under a kernel. Also a test.
        Mmd = "mmd",

        // Tests of whether two sets come from one distribution.
        /// How well the sets mix in the spanning tree of their points, as a standard score.
        FriedmanRafsky = "fr",

        // Summaries.
    }
}

impl Measure {
    pub(super) fn fit(self, method: &Method, collection: &Collection) -> Result<AnyMeasure, MeasureError> {
        Ok(match self {
            Measure::Copy => return Err(MeasureError::NotForSets(self)),

            // Distances between the points themselves.
            Measure::Chamfer => AnyMeasure::new(Chamfer { metric: collection.metric() }),
            Measure::Mean => AnyMeasure::new(Mean { metric: collection.metric() }),
            Measure::Dtw => AnyMeasure::new(Dtw { metric: collection.metric(), band: method.band }),
            Measure::Ed | Measure::Edr | Measure::Lcss => {
                AnyMeasure::new(Edits::new(self, collection.metric(), method.epsilon))
            }
            Measure::Mmd => AnyMeasure::new(Mmd::fit(method, collection)),
            // Tests of whether two sets come from one distribution.
            Measure::FriedmanRafsky => AnyMeasure::new(FriedmanRafsky {
                metric: collection.metric(),
                permutations: method.permutations,
            }), // Summaries.
        })
    }
}
