//! What a match means for clusters.

use serde::{Deserialize, Serialize};

use super::common::{Rest, Uncommon};
use super::comparison::{Comparison, Relation, Side, covers};
use crate::align::Spans;

/// How a match ties a query to an item.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Link {
    /// They are copies: an edge of the forest.
    Same { distance: f32 },
    /// The query lies within the item.
    PartOf(Inclusion),
    /// The item lies within the query.
    Contains(Inclusion),
}

impl Link {
    /// The same link, with the roles of query and item swapped.
    pub(crate) fn flipped(self) -> Link {
        match self {
            Link::Same { .. } => self,
            Link::PartOf(inclusion) => Link::Contains(inclusion),
            Link::Contains(inclusion) => Link::PartOf(inclusion),
        }
    }
}

/// How one video lies within another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inclusion {
    /// The length of the part's footage.
    pub(crate) part_s: f32,
    /// The length of the whole's footage.
    pub(crate) whole_s: f32,
    /// How much of the whole's time the part fills; 0 if it has the picture to share with other footage.
    pub(crate) share: f32,
}

/// The link that a comparison makes, given the common stretches of the two videos.
pub(crate) fn link(comparison: &Comparison, query_common: &Spans, item_common: &Spans) -> Option<Link> {
    let relation = comparison.relation()?;
    let same = Link::Same { distance: 1.0 - comparison.score };
    let uncommon = Uncommon::of(comparison, query_common, item_common);
    if !uncommon.is_shared() {
        // Copies of a video that is all common footage are still copies. But an intro on its own must not be
        // one with each video that is mostly that intro, or it would chain them.
        return comparison.is_whole_copy().then_some(same);
    }

    let Comparison { query, item, .. } = comparison;
    let is_within = |side: &Side, rest: &Rest| !side.shows_more && covers(&rest.shared, &rest.footage);
    let inclusion = |part: &Side, whole: &Side, coverage: f32| Inclusion {
        part_s: part.footage.seconds(),
        whole_s: whole.footage.seconds(),
        share: if whole.shows_more { 0.0 } else { coverage },
    };
    match relation {
        Relation::Same => Some(same),
        _ if is_within(query, &uncommon.query) && is_within(item, &uncommon.item) => Some(same),
        Relation::PartOf => Some(Link::PartOf(inclusion(query, item, comparison.item_coverage()))),
        Relation::Contains => Some(Link::Contains(inclusion(item, query, comparison.query_coverage()))),
        Relation::Overlaps => None,
    }
}

#[cfg(test)]
mod tests;
