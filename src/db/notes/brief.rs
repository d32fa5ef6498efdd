//! The least that an ingest has to read of a store, since it does so for every file that it meets.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::db::records::{self, ContentRecord, OccurrenceRecord, RootId};
use crate::db::schema::Records;
use crate::db::tables::{HASHES, NAMES};
use crate::db::{Content, Metadata, Name, Result, Root, Snapshot, Stamp};
use crate::points::ContentHash;

/// Part of an [`Item`](crate::db::Item), for one look-up in the catalog instead of four.
pub(crate) struct Brief {
    pub(crate) metadata: Metadata,
    pub(crate) stamp: Option<Stamp>,
    pub(crate) points: usize,
    pub(crate) seconds: f32,
}

/// Gives the briefs of many items, and reads each root once.
pub(crate) struct Briefer<'a> {
    snapshot: &'a Snapshot,
    roots: HashMap<RootId, Root>,
}

impl Snapshot {
    pub(crate) fn briefer(&self) -> Briefer<'_> {
        Briefer { snapshot: self, roots: HashMap::new() }
    }

    /// Live content, however many items have it.
    pub(crate) fn content_with(&self, hash: ContentHash) -> Result<Option<Content>> {
        self.view.get(HASHES, &hash)?.map(|id| self.load(id)).transpose()
    }
}

impl Briefer<'_> {
    /// The item of this name, if it is from the same drive as this root.
    pub(crate) fn item(&mut self, name: &Name, root: &Root) -> Result<Option<Brief>> {
        let view = &self.snapshot.view;
        let Some((at, content_at)) = view.get(NAMES, name)? else { return Ok(None) };
        let OccurrenceRecord { metadata, place, stamp, .. } = view.small(at, records::OCCURRENCE)?;
        let Some(place) = place else { return Ok(None) };
        let own = match self.roots.entry(place.root) {
            Entry::Occupied(own) => own.into_mut(),
            Entry::Vacant(own) => own.insert(self.snapshot.root(place.root)?),
        };
        if own.volume != root.volume {
            return Ok(None);
        }
        let content: ContentRecord = view.small(content_at, records::CONTENT)?;
        let seconds = content.video.facts().map_or(0.0, |facts| facts.seconds);
        Ok(Some(Brief { metadata, stamp, points: content.point_count, seconds }))
    }
}
