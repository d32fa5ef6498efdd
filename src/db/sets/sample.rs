//! The sets that a measure learns from.

use crate::db::content::ContentId;
use crate::db::tables::HASHES;
use crate::db::{Result, Snapshot};
use crate::measure::SAMPLE_SETS;
use crate::points::{ContentHash, Rows};

/// The live contents with the least hashes: a fair sample, and the same in whatever order they came and however
/// they are spread over stores.
pub(in crate::db) struct Sample<'a>(Vec<(ContentHash, &'a Snapshot, ContentId)>);

impl<'a> Sample<'a> {
    pub(in crate::db) fn of(stores: &[&'a Snapshot]) -> Result<Sample<'a>> {
        let mut sets = Vec::new();
        for &store in stores {
            for entry in store.view.stream(HASHES, &()).take(SAMPLE_SETS) {
                let (hash, id) = entry?;
                sets.push((hash, store, id));
            }
        }
        sets.sort_by_key(|&(hash, ..)| hash);
        sets.dedup_by_key(|&mut (hash, ..)| hash);
        sets.truncate(SAMPLE_SETS);
        Ok(Sample(sets))
    }

    pub(super) fn hashes(&self) -> Vec<ContentHash> {
        self.0.iter().map(|&(hash, ..)| hash).collect()
    }

    /// Each in its own store.
    pub(super) fn ids(&self) -> impl Iterator<Item = ContentId> {
        self.0.iter().map(|&(.., id)| id)
    }

    pub(in crate::db) fn rows(&self) -> Result<Vec<Rows<'a>>> {
        self.0.iter().map(|&(_, store, id)| store.points_of(id.0)).collect()
    }
}
