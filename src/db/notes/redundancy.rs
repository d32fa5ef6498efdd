//! The remembered results of checking a copy closely against the kept one.

use serde::{Deserialize, Serialize};

use crate::db::tables::REDUNDANCY;
use crate::db::{Batch, Result, Snapshot};
use crate::points::ContentHash;

/// Whether the kept file makes a copy needless, or what the copy has that the kept file lacks.
// The order of the variants is part of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Redundancy {
    Redundant,
    OtherSound,
    OtherColour,
    OtherPicture,
    HasSubtitles,
    Longer,
    Wider,
    MoreVideoTracks,
}

impl Snapshot {
    /// What this revision of the check found. Hashes name the files, so nothing else can outdate it.
    pub(crate) fn redundancy(
        &self,
        [copy, kept]: [ContentHash; 2],
        revision: u32,
    ) -> Result<Option<Redundancy>> {
        let remembered = self.view.get(REDUNDANCY, &(copy, kept))?;
        Ok(remembered.filter(|&(by, _)| by == revision).map(|(_, found)| found))
    }
}

impl Batch<'_> {
    pub(crate) fn set_redundancy(
        &mut self,
        [copy, kept]: [ContentHash; 2],
        revision: u32,
        found: Redundancy,
    ) -> Result<()> {
        Ok(self.draft.view.put(REDUNDANCY, &(copy, kept), &(revision, found))?)
    }
}
