//! What a store remembers of the tables that its sets came from.

use crate::db::tables::COORDINATES;
use crate::db::{Batch, Result, Snapshot};
use crate::points::Coordinates;

impl Snapshot {
    /// What the coordinates were called in the files that were ingested. Arrange a query by them.
    pub fn coordinates(&self) -> Result<Coordinates> {
        Ok(self.view.get(COORDINATES, &())?.unwrap_or_default())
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
}
