//! A checked copy of one commit, in another folder.

use std::ops::ControlFlow;
use std::path::Path;

use super::progress::{CareProgress, CareStage, Observer, go_on};
use super::rebuild::check_room;
use super::verify::{Verification, verify};
use crate::db::{Db, Error, Result};
use crate::store::StoreCopy;

impl Db {
    /// Copies the store, as of its last commit, into a new or empty folder outside it, and verifies the copy.
    ///
    /// Writers go on meanwhile. The copy is a store like any other, but only once it has passed: an
    /// interrupted backup does not open, and can be run again.
    ///
    /// ```
    /// # use simdb::{Db, Space};
    /// # let folder = tempfile::tempdir()?;
    /// # let db = Db::create(folder.path().join("store"), Space::euclidean(2))?;
    /// let copy = folder.path().join("monday.simdb");
    /// db.backup(&copy)?;
    /// assert_eq!(Db::open(&copy)?.space(), db.space());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn backup(&self, destination: impl AsRef<Path>) -> Result<Verification> {
        self.backup_with(destination, go_on)
    }

    /// Like [`Db::backup`], and calls `observe` often, from any thread. If that breaks, the backup ends with
    /// [`Error::Cancelled`], and leaves the folder empty.
    pub fn backup_with(
        &self,
        destination: impl AsRef<Path>,
        observe: impl Fn(CareProgress) -> ControlFlow<()> + Sync,
    ) -> Result<Verification> {
        let copy = StoreCopy::begin(&self.shared.store, destination.as_ref())?;
        match self.fill(&copy, Observer(&observe)) {
            Ok(verification) => Ok(copy.finish().map(|()| verification)?),
            Err(error) => {
                // What stays is harmless, and the first error is the one to tell.
                copy.abandon().ok();
                Err(error)
            }
        }
    }

    fn fill(&self, copy: &StoreCopy, observer: Observer) -> Result<Verification> {
        let source = self.shared.store.inspect()?;
        let files_bytes = source.view.files().map(|file| file.len_bytes).sum();
        check_room(&copy.open()?, files_bytes + self.shared.store.catalog_bytes()?)?;
        let meter = observer.meter(CareStage::Copying, files_bytes);
        copy.write(&source, |bytes| meter.advance(bytes))?;
        drop(source);

        let verification = verify(copy.open()?, observer)?;
        match verification.damage.first() {
            Some(damage) => Err(Error::BadCopy { path: self.path().to_owned(), cause: damage.to_string() }),
            None => Ok(verification),
        }
    }
}
