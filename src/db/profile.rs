//! What a store's space says about how its point sets are compared.

use crate::copy::EMBEDDING_DIMENSION;
use crate::index::LINKS_PER_ITEM;
use crate::measure::{Measure, Method};
use crate::picture::{Descriptor, Radii};
use crate::points::{Metric, Rows, Space};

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
    /// Whether its points are a model's directions. Timed sets of those are recordings; see `graph/recordings.rs`.
    pub(super) has_embeddings: bool,
    descriptor: Option<Descriptor>,
}

/// How far one search reaches, and which of its hits match.
pub(super) struct Scope {
    pub(super) farthest: f32,
    /// Under a colour descriptor's own method: the distance up to which two videos match.
    pub(super) match_radius: Option<f32>,
    /// Whether it leaves out all else, as a search for other videos does.
    pub(super) lists_only_matches: bool,
    /// Whether the index of ranked signatures answers it.
    pub(super) is_by_signatures: bool,
}

impl Profile {
    pub(super) fn of(space: &Space) -> Profile {
        let descriptor = Descriptor::of(space);
        let method = descriptor.map_or(Measure::Sliced.into(), Descriptor::method);
        let has_embeddings =
            descriptor.is_none() && space.metric == Metric::Cosine && space.dimension >= EMBEDDING_DIMENSION;
        Profile { method, radii: descriptor.and_then(Descriptor::radii), has_embeddings, descriptor }
    }

    /// Whether its index is one of ranked signatures.
    pub(super) fn is_by_signatures(&self) -> bool {
        self.method.measure() == Some(Measure::RankedSignature)
    }

    /// The scope of a search by `method`, with these of its settings.
    pub(super) fn scope(&self, method: &Method, near_misses: bool, within: Option<f32>) -> Scope {
        let radii = self.radii.filter(|_| *method == self.method);
        let is_by_signatures = radii.is_some() && self.is_by_signatures();
        let usual = match radii {
            Some(radii) if !near_misses => radii.of_match,
            Some(radii) if is_by_signatures => radii.of_edge,
            _ => f32::INFINITY,
        };
        Scope {
            farthest: within.unwrap_or(usual),
            match_radius: radii.map(|radii| radii.of_match),
            lists_only_matches: radii.is_some() && !near_misses && within.is_none(),
            is_by_signatures,
        }
    }

    /// Without them, no item is blank and every one is telling, so its points need not be read to ask.
    pub(super) fn has_histograms(&self) -> bool {
        self.radii.is_some()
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
