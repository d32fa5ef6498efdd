//! What a store remembers of the tables that its sets came from.

use super::tables::COORDINATES;
use super::{Batch, Result, Snapshot};
use crate::points::Coordinates;

impl Snapshot {
    /// What the coordinates were called in the files that were ingested. Arrange a query by them.
    pub fn coordinates(&self) -> Result<Coordinates> {
        Ok(self.view.get(COORDINATES, &())?.unwrap_or_default())
    }

    /// The count of sets that a file of many had when it was last read.
    #[cfg(feature = "ffmpeg")]
    pub(crate) fn member_count(&self, file: &super::Name) -> Result<Option<usize>> {
        Ok(self.view.get(super::tables::MEMBER_COUNTS, file)?)
    }
}

impl Batch<'_> {
    /// Remembers what the coordinates are called, once new sets have been [arranged](Coordinates::arrange) by them.
    pub fn set_coordinates(&mut self, coordinates: &Coordinates) -> Result<()> {
        if *coordinates != self.coordinates()? {
            self.draft.view.put(COORDINATES, &(), coordinates)?;
        }
        Ok(())
    }

    #[cfg(feature = "ffmpeg")]
    pub(crate) fn set_member_count(&mut self, file: &super::Name, count: usize) -> Result<()> {
        Ok(self.draft.view.put(super::tables::MEMBER_COUNTS, file, &count)?)
    }
}
