//! What a store's space says about how its point sets are compared.

use crate::measure::{Measure, Method};
use crate::points::Space;

/// The defaults of one kind of store.
pub(super) struct Profile {
    /// For a search that names no measure, and for the edges of clusters. It must learn nothing from the
    /// collection, or edges that were measured at different times would not compare.
    pub(super) method: Method,
    /// Under that method, a hit is a match up to this distance.
    pub(super) match_distance: f32,
    /// ε₀, the longest edge within a cluster. `None` takes it from the data.
    pub(super) threshold: Option<f32>,
}

impl Profile {
    pub(super) fn of(space: &Space) -> Profile {
        let measure = if *space == Space::video() { Measure::Copy } else { Measure::Sliced };
        Profile { method: measure.into(), match_distance: 0.0, threshold: None }
    }
}

impl Method {
    /// Leaves the measure and the metric, unless they were chosen, to the defaults of a store of this space.
    pub fn in_space(self, space: &Space) -> Method {
        self.or(&Profile::of(space).method).or_metric(space.metric)
    }
}
