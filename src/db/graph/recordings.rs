//! Recordings: the timed sets in a store of embeddings. They are matched and clustered as videos are, by the
//! stretches that they share.

use std::ops::Range;

use crate::copy::{Background, Comparison, align, compare};
use crate::db::candidates::{Alignments, Compared};
use crate::db::content::ContentId;
use crate::db::{Result, Snapshot};
use crate::index::{DEFAULT_RECALL, LINKS_PER_ITEM, Stages};
use crate::measure::MeasureError;

/// An insertion aligns this many sets, so that look-alikes leave room for all the links that it may have.
const ALIGNED_SETS: usize = 2 * LINKS_PER_ITEM;

/// The sets that tell how far apart unrelated points lie. Until a store has so many, it is still finding out.
const BACKGROUND_SETS: u32 = 64;

/// Up to here each new set can change that picture, and from here on only a doubling does.
const FEW_SETS: u32 = 16;

/// How many of the first contents a content is judged by, once those before `mark` are matched. So the result
/// depends on the order of the items alone, and not on where batches end.
pub(in crate::db) fn horizon(id: ContentId, mark: u32) -> u32 {
    let count = (id.0 + 1).max(mark.min(BACKGROUND_SETS));
    if count <= FEW_SETS { count } else { 1 << count.ilog2() }
}

/// Whether moving the mark over these contents changes the horizon of those before them.
pub(in crate::db) fn widens_horizon(contents: &Range<u32>) -> bool {
    horizon(ContentId(0), contents.start) != horizon(ContentId(0), contents.end)
}

impl Snapshot {
    /// Whether maintenance stores matches: of videos, or of recordings.
    pub(in crate::db) fn keeps_matches(&self) -> bool {
        self.holds_video() || self.shared.profile.has_embeddings
    }

    pub(in crate::db) fn is_recording(&self, id: ContentId) -> Result<bool> {
        // Only a recording has a length among these.
        Ok(self.shared.profile.has_embeddings && self.entry(id)?.footage_s > 0.0)
    }

    /// Of the contents before `horizon`, which is not 0.
    pub(in crate::db) fn background(&self, horizon: u32) -> Result<Background> {
        let numbers = (0..horizon).step_by(horizon.div_ceil(BACKGROUND_SETS) as usize);
        let sets = numbers.map(|number| self.points_of(number)).collect::<Result<Vec<_>>>()?;
        Ok(Background::of(self.space().metric, sets))
    }

    /// The matches of a live recording with those before it. Other content has none.
    pub(in crate::db) fn earlier_alignments(
        &self,
        id: ContentId,
        background: Background,
    ) -> Result<Compared> {
        let is_live = |id| Ok(self.entry(id)?.is_live);
        let timed = if is_live(id)? { self.timed_set(id)? } else { None };
        let Some((set, trace)) = &timed else { return Ok(Compared::new()) };
        let (count, recall, stages) = (Some(ALIGNED_SETS), Some(DEFAULT_RECALL), &Stages::default());
        let alignments =
            Alignments { snapshot: self, set, trace, background, end: id, count, recall, stages };
        let mut compared = alignments.run(is_live)?;
        compared.retain(|_, comparison| comparison.is_match());
        Ok(compared)
    }

    /// Compares a video or a timed set of this store with one of `other`, which may be this store too.
    pub(in crate::db) fn compare_afresh(
        &self,
        query: ContentId,
        other: &Snapshot,
        item: ContentId,
    ) -> Result<Comparison> {
        if !self.shared.profile.has_embeddings {
            return Ok(compare(&self.footage(query)?, &other.footage(item)?));
        }
        let ((_, own), (_, theirs)) =
            self.timed_set(query)?.zip(other.timed_set(item)?).ok_or(MeasureError::Untimed)?;
        let (store, later) = if query > item { (self, query) } else { (other, item) };
        Ok(align(&own, &theirs, store.background(horizon(later, 0))?))
    }
}
