//! Makes a damaged store sound, with all that is left of it.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::damage::{Damage, Loss};
use super::progress::{CareProgress, Observer, go_on};
use super::rebuild::all_stems;
use super::survey::Survey;
use super::verify::verify;
use crate::db::handle::DEFAULT_WRITE_TIMEOUT;
use crate::db::records::COLUMNS;
use crate::db::{Db, Error, Result};
use crate::store::{Aside, Disk, OsDisk, RebuildLock, Store};

/// What [`Db::repair`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repair {
    /// What was damaged. If this is empty, the store was sound.
    pub damage: Vec<Damage>,
    /// The number of items that the store has now.
    pub items: u64,
    /// The items that are gone or not whole, by name.
    pub losses: Vec<Loss>,
    /// Whether records are lost of which nothing is known. They may have been items, removals or verdicts.
    pub has_unknown_losses: bool,
    /// The folders with the damaged files of this repair and of earlier ones.
    pub set_aside: Vec<PathBuf>,
    /// Whether it was cancelled with the store sound again, and only [`Db::maintain`] left to do.
    pub is_cancelled: bool,
}

impl Db {
    /// Makes the store at `path` sound, and leaves one that is sound alone.
    ///
    /// It writes the store afresh with every item that can be read, which needs room for a second copy.
    /// Damaged files are moved into a subfolder. Writers wait meanwhile. If the catalog is lost, all videos
    /// are matched again. It can be interrupted and run again. [`Db::verify`] has an example.
    pub fn repair(path: impl AsRef<Path>) -> Result<Repair> {
        Db::repair_with(path, go_on)
    }

    /// Like [`Db::repair`], and calls `observe` often, from any thread. If that breaks before the store is
    /// sound, the repair ends with [`Error::Cancelled`].
    pub fn repair_with(
        path: impl AsRef<Path>,
        observe: impl Fn(CareProgress) -> ControlFlow<()> + Sync,
    ) -> Result<Repair> {
        Db::repair_on(Arc::new(OsDisk), path.as_ref(), observe)
    }

    pub(in crate::db) fn repair_on(
        disk: Arc<dyn Disk>,
        path: &Path,
        observe: impl Fn(CareProgress) -> ControlFlow<()> + Sync,
    ) -> Result<Repair> {
        let (observer, open) = (Observer(&observe), || Store::open_damaged(disk.clone(), path, &COLUMNS));
        let store = open()?;
        let generations = store.generations(&COLUMNS)?;
        let mut found = verify(open()?, observer)?;
        if found.is_sound() && !store.has_stage()? {
            return Ok(Repair { items: found.items, set_aside: store.aside_folders()?, ..Repair::default() });
        }
        let lock = observer.wait_for(|| store.try_lock_rebuild())?;
        if store.generations(&COLUMNS)? != generations {
            found = verify(open()?, observer)?;
        }
        let mut repair = Repair { damage: found.damage, ..Repair::default() };
        if !repair.damage.is_empty() {
            repair.rewrite(&store, &lock, observer)?;
        }

        // The stage's folder stays to the end, so that a second run knows to come this far.
        let db = Db::open_on(disk.clone(), path)?;
        store.purge(&observer.wait_for(|| store.try_lock())?, &all_stems())?;
        match observer.maintain(&db) {
            Err(Error::Cancelled) => repair.is_cancelled = true,
            outcome => outcome.and_then(|()| Ok(store.remove_stage(&lock)?))?,
        }
        Ok(Repair { items: db.read()?.totals()?.occurrences, set_aside: store.aside_folders()?, ..repair })
    }
}

impl Repair {
    fn rewrite(&mut self, store: &Store, lock: &RebuildLock, observer: Observer) -> Result<()> {
        let maintenance = observer.wait_for(|| store.try_lock())?;
        let writers = store.lock_writers(DEFAULT_WRITE_TIMEOUT)?;
        let survey = match self.damage.iter().find(|damage| damage.path == store.catalog_path()) {
            Some(damage) => Survey::by_records(store, damage.clone(), observer)?,
            None => Survey::take(store, observer)?,
        };
        let staged = survey.rebuild(store, lock, observer).and_then(|(stage, _, losses)| {
            self.losses = losses;
            let listed = survey.catalog.as_ref().map_or(0, |view| view.batch_number());
            stage.shared.store.shrink_catalog()?;
            stage.close_stage(survey.salvage.batch_number.max(listed))
        });
        staged.inspect_err(|_| _ = store.remove_stage(lock))?;
        self.has_unknown_losses = survey.catalog.is_err() && survey.salvage.has_gaps();
        let aside = self.aside(store, survey)?;
        Ok(store.adopt_stage((lock, &maintenance, &writers), &aside)?)
    }

    /// The damaged files. The primary columns go together, since each is of little use alone.
    fn aside(&self, store: &Store, survey: Survey) -> Result<Aside> {
        let own: Vec<_> = survey.salvage.columns.iter().map(|column| column.path().to_owned()).collect();
        let is_own_damaged = !self.losses.is_empty() || self.damage.iter().any(|it| own.contains(&it.path));
        let mut files = if is_own_damaged { own.clone() } else { Vec::new() };
        files.extend(self.damage.iter().map(|it| it.path.clone()).filter(|path| !own.contains(path)));
        if survey.catalog.is_err() {
            // With no catalog to say so, it is only likely that other generations are leftovers.
            let others = store.own_files(&COLUMNS)?.into_iter().map(|name| store.path().join(name));
            files.extend(others.filter(|path| !own.contains(path)));
        }
        files.dedup();
        let line = |loss: &Loss| format!("{:?}\t{}\n", loss.name, loss.kind);
        Ok(Aside { files, losses: self.losses.iter().map(line).collect() })
    }
}
