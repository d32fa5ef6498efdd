//! The edges that clusters are made from, as a caller sees them.

use std::collections::BTreeMap;

use crate::db::content::ContentId;
use crate::db::tables::MATCHES;
use crate::db::{Name, Result, Snapshot};

/// Two items that maintenance has compared and found near.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge {
    /// The item whose content was stored later.
    pub a: Name,
    /// The other.
    pub b: Name,
    /// As a search with the store's default measure gives it.
    pub distance: f32,
}

impl Snapshot {
    /// Every match between videos or timed embeddings, and each other point set's 16 nearest among those stored before it.
    ///
    /// Identical items are one content, which goes by its oldest name and has an edge of length 0 to each other.
    pub fn edges(&self) -> Result<Vec<Edge>> {
        let mut pairs = if self.holds_video() { Vec::new() } else { self.set_edges()? };
        let matches = self.view.scan(MATCHES, &())?.into_iter();
        pairs.extend(matches.filter_map(|((a, b), found)| Some(([a, b], 1.0 - found?.score()))));
        let (mut names, mut edges) = (BTreeMap::new(), Vec::new());
        for id in (0..self.totals()?.next_content).map(ContentId) {
            let mut occurrences = self.occurrences_of(id)?.into_iter();
            let Some(oldest) = occurrences.next() else { continue };
            edges.extend(occurrences.map(|it| Edge { a: it.name, b: oldest.name.clone(), distance: 0.0 }));
            names.insert(id, oldest.name);
        }
        let edge = |([a, b], distance): ([ContentId; 2], f32)| {
            Some(Edge { a: names.get(&a)?.clone(), b: names.get(&b)?.clone(), distance })
        };
        edges.extend(pairs.into_iter().filter_map(edge));
        Ok(edges)
    }
}
