//! The size and state of a store.

use super::records::COLUMNS;
use super::tables::REMATCH;
use super::{Result, Snapshot};
use crate::points::Space;
use crate::store::FileEntry;

/// The size and state of a store.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Info {
    /// The kind of point that it holds.
    pub space: Space,
    /// The number of names.
    pub items: u64,
    /// The number of different contents. Identical files count once, here and below.
    pub contents: u64,
    /// The number of points.
    pub points: u64,
    /// The length of all videos.
    pub seconds: f64,
    /// The size of the points, with names, metadata and verdicts.
    pub points_bytes: u64,
    /// The size of the thumbnails.
    pub thumbnails_bytes: u64,
    /// The size of the index and its model.
    pub index_bytes: u64,
    /// The size of the catalog, which has the matches and clusters.
    pub catalog_bytes: u64,
    /// The number of the index's segments.
    pub segments: usize,
    /// The newest contents, which no segment covers. A search scans them.
    pub unindexed: u64,
    /// The contents that wait for maintenance to match and cluster them.
    pub pending: u64,
}

impl Info {
    /// The size of the whole store.
    pub fn total_bytes(&self) -> u64 {
        self.points_bytes + self.thumbnails_bytes + self.index_bytes + self.catalog_bytes
    }
}

impl Snapshot {
    /// The size and state of the store.
    pub fn info(&self) -> Result<Info> {
        let (totals, index) = (self.totals()?, self.index_state()?);
        let [points_bytes, thumbnails_bytes] = COLUMNS.map(|stem| {
            let files = self.view.files().filter(|file| FileEntry::stem_of(&file.name) == Some(stem));
            files.map(|file| file.len_bytes).sum::<u64>()
        });
        let files_bytes: u64 = self.view.files().map(|file| file.len_bytes).sum();
        let unmatched = totals.next_content - index.matched;
        Ok(Info {
            space: self.space().clone(),
            items: totals.occurrences,
            contents: totals.contents,
            points: totals.points,
            seconds: totals.video_ms as f64 / 1000.0,
            points_bytes,
            thumbnails_bytes,
            index_bytes: files_bytes - points_bytes - thumbnails_bytes,
            catalog_bytes: self.shared.store.catalog_bytes()?,
            segments: index.segments.len(),
            unindexed: (totals.next_content - index.indexed()).into(),
            pending: u64::from(unmatched) + self.view.scan(REMATCH, &())?.len() as u64,
        })
    }
}
