//! From primary records back to content and occurrences, whether the columns are sound or salvaged.

use serde::de::DeserializeOwned;

use super::records::{
    self, ContentRecord, OccurrenceRecord, POINTS, PlaceRecord, RootRecord, THUMBNAILS, VideoRecord,
};
use crate::db::{Content, Occurrence, Place, Result};
use crate::picture::Video;
use crate::points::{PointSet, Rows, Space};
use crate::store::{ColumnId, Kind, Offset, View, decode};

/// The primary columns.
pub(in crate::db) trait Records {
    /// A record's payload, checked, as `parse` reads it. `None` from `parse` is damage.
    fn read<'a, T>(
        &'a self,
        column: ColumnId,
        at: Offset,
        kind: Kind,
        parse: impl FnOnce(&'a [u8]) -> Option<T>,
    ) -> Result<T>;

    fn small<T: DeserializeOwned>(&self, at: Offset, kind: Kind) -> Result<T> {
        self.read(POINTS, at, kind, decode)
    }

    fn rows(&self, space: &Space, record: &ContentRecord) -> Result<Rows<'_>> {
        self.read(POINTS, record.points_at, records::ROWS, |bytes| {
            Rows::from_bytes(space, bytes).filter(|rows| rows.len() > 0 && rows.len() == record.point_count)
        })
    }

    /// A video's points are computed from its thumbnails, and not read.
    fn content(&self, space: &Space, record: &ContentRecord) -> Result<Content> {
        if let VideoRecord::Pictures(thumbnails_at, facts) = &record.video {
            let parse = |thumbnails: &[u8]| Video::new(facts.clone(), thumbnails.to_vec());
            return Ok(self.read(THUMBNAILS, *thumbnails_at, records::PICTURES, parse)?.into());
        }
        let set = PointSet::from_stored(self.rows(space, record)?);
        let Some(times_at) = record.times_at else { return Ok(set.into()) };
        self.read(POINTS, times_at, records::TIMES, |times| {
            let set = set.with_times(bytemuck::try_cast_slice::<u8, f32>(times).ok()?).ok()?;
            match &record.video {
                VideoRecord::Histograms(facts) => {
                    Video::of_histograms(facts.clone(), space, set).map(Content::from)
                }
                _ => Some(set.into()),
            }
        })
    }

    /// `root_at` tells where a root's record is.
    fn occurrence(
        &self,
        record: OccurrenceRecord,
        root_at: impl FnOnce(records::RootId) -> Result<Offset>,
    ) -> Result<Occurrence> {
        let OccurrenceRecord { name, metadata, place, stamp, .. } = record;
        let resolve = |PlaceRecord { root, relative_path, inside }| -> Result<Place> {
            let RootRecord { root, .. } = self.small(root_at(root)?, records::ROOT)?;
            Ok(Place { root, relative_path, inside })
        };
        Ok(Occurrence { name, metadata, place: place.map(resolve).transpose()?, stamp })
    }
}

impl Records for View {
    fn read<'a, T>(
        &'a self,
        column: ColumnId,
        at: Offset,
        kind: Kind,
        parse: impl FnOnce(&'a [u8]) -> Option<T>,
    ) -> Result<T> {
        Ok(self.parse(column, at, kind, parse)?)
    }
}
