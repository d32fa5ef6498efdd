//! The measures that a caller can choose by name, and how each is set up.

use super::chamfer::Chamfer;
use super::collection::Collection;
use super::covariance;
use super::dtw::Dtw;
use super::edits::Edits;
use super::epsilon::usual_epsilon;
use super::mean::Mean;
use super::medoid::Medoid;
use super::mmd::Mmd;
use super::pooled::{CrossMatch, Ivs, Runs};
use super::principal::{Bcs, Eros};
use super::seeded::{Ranked, Signer};
use super::set_measure::AnyMeasure;
use super::sketch::Sketched;
use super::{MeasureError, Method, Sliced};
use crate::points::named_choice;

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
        /// For point sets with times, whether they [share a stretch](crate::PointSet::align).
        Copy = "copy",
        /// How far points must move to turn one set into the other, as seen along fixed directions. It heeds
        /// place and shape, and not order. The default for point sets.
        Sliced = "sliced",
        /// How differently the columns vary together, wherever the sets lie.
        Covariance = "covariance",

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
        /// The divergence that the same tree estimates: about 0 for one distribution, and 1 for two apart.
        HenzePenrose = "hp",
        /// The runs test, along the first principal axis of both sets together.
        WaldWolfowitz = "ww",
        /// How well the sets mix when their points are paired at the least total distance.
        CrossMatch = "cross-match",

        // Summaries.
        /// The bounded coordinate system: how far apart the means and the scaled principal axes are.
        Bcs = "bcs",
        /// The extended Frobenius norm: how far the principal axes are turned against each other.
        Eros = "eros",
        /// Ideal video similarity: the share of the groups of alike points that only one set has.
        Ivs = "ivs",
        /// Voronoi video similarity: the share of the collection's points from which the sets look different.
        Vvs = "vvs",
        /// The basic signature: that share among 100 seeds, which are spread so that it estimates IVS.
        Signature = "signature",
        /// The median distance between the sets' nearest points to the six seeds that they are surest of.
        RankedSignature = "ranked-signature",
        /// The Chamfer distance between the six points of each set that are nearest to all of it.
        Medoid = "medoid",
    }
}

impl Measure {
    pub(super) fn fit(self, method: &Method, collection: &Collection) -> Result<AnyMeasure, MeasureError> {
        let metric = collection.metric();
        let epsilon = || method.epsilon.unwrap_or_else(|| usual_epsilon(metric, collection.sets()));
        Ok(match self {
            Measure::Copy => return Err(MeasureError::NotForSets(self)),
            Measure::Sliced => {
                let sliced = Sliced::new(metric, collection.dimension());
                AnyMeasure::new(Sketched(move |set| Ok(sliced.sketch(set))))
            }
            Measure::Covariance => AnyMeasure::new(Sketched(covariance::sketch)),

            // Distances between the points themselves.
            Measure::Chamfer => AnyMeasure::new(Chamfer { metric }),
            Measure::Mean => AnyMeasure::new(Mean { metric }),
            Measure::Dtw => AnyMeasure::new(Dtw { metric, band: method.band }),
            Measure::Ed | Measure::Edr | Measure::Lcss => {
                AnyMeasure::new(Edits::new(self, metric, method.epsilon))
            }
            Measure::Mmd => AnyMeasure::new(Mmd::fit(method, collection)),
            // Tests of whether two sets come from one distribution.
            Measure::FriedmanRafsky | Measure::HenzePenrose | Measure::WaldWolfowitz => {
                AnyMeasure::new(Runs { measure: self, metric, permutations: method.permutations })
            }
            Measure::CrossMatch => AnyMeasure::new(CrossMatch { metric, permutations: method.permutations }),

            // Summaries.
            Measure::Bcs => AnyMeasure::new(Bcs),
            Measure::Eros => AnyMeasure::new(Eros::fit(collection.sets())?),
            Measure::Ivs => AnyMeasure::new(Ivs { metric, epsilon: epsilon() }),
            Measure::Vvs => AnyMeasure::new(Signer::over_points(metric, epsilon(), collection.sets())),
            Measure::Signature => {
                AnyMeasure::new(Signer::over_clusters(metric, epsilon(), collection.sets()))
            }
            Measure::RankedSignature => AnyMeasure::new(Ranked::fit(metric, epsilon(), collection.sets())),
            Measure::Medoid => AnyMeasure::new(Medoid(Chamfer { metric })),
        })
    }
}
