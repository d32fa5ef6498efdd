//! What a store's space says about how its point sets are compared.

use crate::index::LINKS_PER_ITEM;
use crate::measure::{Measure, Method};
use crate::picture::{Descriptor, Radii};
use crate::points::{Rows, Space};

/// Density is measured against the edges that could have been kept. ε₀ of `hsv712` reaches many unrelated videos,
/// so with few edges for each a sprawling component would pass for dense. Up to this size, density is the source's.
const SIGNATURE_LINKS_PER_ITEM: usize = 256;

/// The defaults of one kind of store.
pub(super) struct Profile {
    /// For a search that names no measure, and for the edges of clusters. It must learn nothing from the
    /// collection but the store's own seeds, or edges that were measured at different times would not compare.
    pub(super) method: Method,
    /// How far matches and edges reach under that method. Without them, ε₀ is taken from the data.
    pub(super) radii: Option<Radii>,
    descriptor: Option<Descriptor>,
}

impl Profile {
    pub(super) fn of(space: &Space) -> Profile {
        let descriptor = Descriptor::of(space);
        let method = descriptor.map_or(Measure::Sliced.into(), Descriptor::method);
        Profile { method, radii: descriptor.and_then(Descriptor::radii), descriptor }
    }

    /// Whether its index is one of ranked signatures.
    pub(super) fn is_by_signatures(&self) -> bool {
        self.method.measure() == Some(Measure::RankedSignature)
    }

    /// The most edges that an item keeps to earlier ones.
    pub(super) fn links_per_item(&self) -> usize {
        if self.is_by_signatures() { SIGNATURE_LINKS_PER_ITEM } else { LINKS_PER_ITEM }
    }

    /// Whether these are the histograms of a blank video, which is no hit under any measure.
    pub(super) fn is_blank(&self, points: Rows<'_>) -> bool {
        self.descriptor.is_some_and(|descriptor| descriptor.is_solid(points))
    }

    /// Whether a distance from these points can make a match or an edge.
    pub(super) fn is_telling(&self, points: Rows<'_>) -> bool {
        self.descriptor.is_none_or(|descriptor| descriptor.is_telling(points))
    }
}

impl Method {
    /// Leaves the measure and the metric, unless they were chosen, to the defaults of a store of this space.
    pub fn in_space(self, space: &Space) -> Method {
        self.or(&Profile::of(space).method).or_metric(space.metric)
    }
}
