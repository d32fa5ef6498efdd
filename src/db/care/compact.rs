//! Writes a store afresh without what was removed, beside its readers and writers.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::ledger::Ledger;
use super::progress::{CareProgress, CareStage, Observer, go_on};
use super::rebuild::all_stems;
use super::survey::Survey;
use crate::db::records::{COLUMNS, Change, POINTS};
use crate::db::{Batch, Db, Error, Result, Snapshot};
use crate::store::{Aside, Offset, RebuildLock};

/// What [`Db::compact`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Compaction {
    /// The size of the store before.
    pub before_bytes: u64,
    /// The size of the store after.
    pub after_bytes: u64,
    /// What may still hold bytes of removed items: folders that a repair set aside, and old files that the
    /// system would not delete.
    pub left_behind: Vec<PathBuf>,
}

impl Db {
    /// Writes the store afresh: removed items leave no bytes behind, and the index is learned again.
    ///
    /// It needs room for a second copy of what is kept. Readers and writers go on meanwhile, in any process,
    /// and snapshots from before stay valid. Videos are not matched again, but deferred maintenance is done.
    /// If it is interrupted, the store is as it was.
    ///
    /// ```
    /// # use simdb::{Db, PointSet, Space};
    /// # let folder = tempfile::tempdir()?;
    /// # let db = Db::create(folder.path(), Space::euclidean(1))?;
    /// # let mut batch = db.write()?;
    /// # batch.insert("secret", PointSet::from_rows(&vec![[1.0]; 100_000])?)?;
    /// # batch.commit()?;
    /// let mut batch = db.write()?;
    /// batch.remove("secret")?;
    /// batch.commit()?;
    ///
    /// let compaction = db.compact()?;
    /// assert!(compaction.after_bytes < compaction.before_bytes);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn compact(&self) -> Result<Compaction> {
        self.compact_with(go_on)
    }

    /// Like [`Db::compact`], and calls `observe` often, from any thread. If that breaks before the new files
    /// take over, the compaction ends with [`Error::Cancelled`].
    pub fn compact_with(
        &self,
        observe: impl Fn(CareProgress) -> ControlFlow<()> + Sync,
    ) -> Result<Compaction> {
        let (observer, store) = (Observer(&observe), &self.shared.store);
        let lock = observer.wait_for(|| store.try_lock_rebuild())?;
        let before_bytes = self.read()?.info()?.total_bytes();
        let outcome = self.rewrite(&lock, observer);
        let removed = store.remove_stage(&lock);
        let mut left_behind = outcome?;
        removed?;
        left_behind.extend(store.aside_folders()?);
        Ok(Compaction { before_bytes, after_bytes: self.read()?.info()?.total_bytes(), left_behind })
    }

    /// Each round of catching up holds a stronger lock than the one before, and has less to do.
    fn rewrite(&self, lock: &RebuildLock, observer: Observer) -> Result<Vec<PathBuf>> {
        let store = &self.shared.store;
        let survey = Survey::take(store, observer)?;
        let unsound = |cause: String| Error::Unsound { path: self.path().to_owned(), cause };
        if let Some(damage) = survey.damage().first() {
            return Err(unsound(damage.to_string()));
        }
        // An interrupted compaction may have left a whole generation, which takes up room.
        if !store.unlisted(&COLUMNS)?.is_empty() {
            store.purge(&observer.wait_for(|| store.try_lock())?, &all_stems())?;
        }
        let (stage, renumbering, losses) = survey.rebuild(store, lock, observer)?;
        if let Some(loss) = losses.first() {
            return Err(unsound(format!("{} is damaged", loss.name)));
        }
        let mut copied = Copied { end: survey.salvage.columns[POINTS.0].end(), ledger: survey.ledger };
        if let Ok(view) = survey.catalog {
            stage.carry_edges(&self.snapshot_of(view), &renumbering)?;
        }
        drop((survey.salvage, renumbering));
        observer.maintain(&stage)?;
        stage.shared.store.shrink_catalog()?;

        copied.catch_up(&self.read()?, &stage, observer)?;
        observer.maintain(&stage)?;

        // From here on no one makes a match that the new generation would lack.
        let maintenance = observer.wait_for(|| store.try_lock())?;
        copied.catch_up(&self.read()?, &stage, observer)?;
        observer.maintain(&stage)?;

        let (turn, last) = self.take_turn()?;
        copied.catch_up(&last, &stage, observer)?;
        stage.close_stage(last.view.batch_number())?;
        store.adopt_stage((lock, &maintenance, turn.lock()), &Aside::default())?;
        drop((last, turn));
        // Lets go of the old files.
        self.read()?;
        Ok(store.purge(&maintenance, &all_stems())?)
    }
}

/// How much of the old generation the new one has.
struct Copied {
    ledger: Ledger,
    end: Offset,
}

impl Copied {
    /// Repeats in the new generation what was committed since.
    fn catch_up(&mut self, old: &Snapshot, stage: &Db, observer: Observer) -> Result<()> {
        let meter = observer.meter(CareStage::Copying, 0);
        let mut batch = stage.write()?;
        for record in old.view.records_from(POINTS, self.end) {
            let (at, kind, payload) = record?;
            if let Some(change) = Change::decode(kind, payload) {
                self.repeat(&change, old, &mut batch)?;
                self.ledger.apply(at, change);
            }
            meter.advance(0)?;
        }
        self.end = old.view.end(POINTS);
        // An ingest makes its other notes again, but without these a query's columns would go unchecked.
        batch.set_coordinates(&old.coordinates()?)?;
        batch.commit_deferred()
    }

    fn repeat(&self, change: &Change, old: &Snapshot, batch: &mut Batch) -> Result<()> {
        match change {
            Change::Occurrence(record) => {
                let hash = old.record(record.content)?.hash;
                batch.replace_lazily(old.resolve(record.clone())?, hash, || old.load(record.content))
            }
            Change::Removal(id) => self.ledger.items.get(id).map_or(Ok(()), |line| batch.remove(&line.name)),
            Change::Decision(decision) => batch.decide(decision.clone()),
            // These come with the first occurrence that needs them.
            Change::Content(_) | Change::Root(_) => Ok(()),
        }
    }
}
