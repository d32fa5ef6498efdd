//! An open store, and its snapshots.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use simdb::{Db, RedundancyCheck, RelocateOptions};

use crate::batch::Batch;
use crate::call::{run, run_care, run_long};
use crate::draft::{Draft, Turn};
use crate::error::{Result, StateError};
use crate::ingest;
use crate::options::{Keywords, Options};
use crate::reader::{Kind, Reader};
use crate::records::{self, Progress, Record};
use crate::values::Object;
use crate::view::{Other, View};

/// A store of videos or of point sets, from `simdb.create` or `simdb.open`.
///
/// Any number of threads and processes can use it at once: readers never wait, and writers take turns. It can be
/// pickled, or used after a fork. `progress` is called with a `Progress` now and then, on the caller's thread.
#[pyclass(frozen, extends = Reader, module = "simdb")]
pub struct Store;

fn db(store: &Bound<'_, Store>) -> Result<Db> {
    match store.as_super().get().view()? {
        View::Latest(db) => Ok(db),
        _ => Err(StateError::new_err("this is no store").into()),
    }
}

/// The store, for a call that takes the turn to write.
pub fn writable(store: &Bound<'_, Store>) -> Result<Db> {
    Draft::refuse_second(&store.as_super().get().path)?;
    db(store)
}

#[pymethods]
impl Store {
    /// The store as of its last commit, for several calls that must agree.
    fn read<'py>(slf: &Bound<'py, Self>) -> Result<Bound<'py, Snapshot>> {
        let db = db(slf)?;
        let view = View::Fixed(slf.py().detach(|| db.read())?.into());
        let reader = slf.as_super().get().derive(Kind::Snapshot, view);
        Ok(Bound::new(slf.py(), PyClassInitializer::from(reader).add_subclass(Snapshot))?)
    }

    /// Waits for the turn to write, and begins a `Batch`. Use it in a `with` statement.
    ///
    /// With `defer`, its items can be searched at once, and join clusters at the next `maintain` or plain commit.
    #[pyo3(signature = (*, defer = false))]
    fn write<'py>(slf: &Bound<'py, Self>, defer: bool) -> Result<Bound<'py, Batch>> {
        let (db, store) = (writable(slf)?, slf.as_super().get());
        let turn = run(slf.py(), move |call| {
            if let Some(turn) = Turn::try_take(db.clone())? {
                return Ok(turn);
            }
            call.takes_long_if(|| Ok(true))?;
            Ok(Turn::take(db.clone())?)
        })?;
        let reader = store.derive(Kind::Batch, View::Draft(Draft::begin(&store.path, turn)));
        Ok(Bound::new(slf.py(), PyClassInitializer::from(reader).add_subclass(Batch { defer }))?)
    }

    /// Adds files, folders and archives, as `simdb.ingest` does.
    #[pyo3(signature = (paths, **options))]
    fn ingest<'py>(
        slf: &Bound<'py, Self>,
        paths: &Object<'py>,
        options: Option<&Keywords<'py>>,
    ) -> Result<Object<'py>> {
        let db = writable(slf)?;
        ingest::run(paths, options, move |ingest| ingest.run(&db))
    }

    /// For each lesser copy in `clusters`, whether the copy to keep makes it needless. It decodes both again,
    /// and deletes nothing. The options are those of `clusters` and of `Video.from_path`, and `progress`.
    #[pyo3(signature = (**options))]
    fn redundant<'py>(slf: &Bound<'py, Self>, options: Option<&Keywords<'py>>) -> Result<Object<'py>> {
        let parse = |it: &mut Options<'py>| Ok((it.clustering()?, it.extractor()?, it.object("progress")));
        let (db, (options, extractor, progress)) = (writable(slf)?, Options::parse(options, parse)?);
        let findings = run_long(slf.py(), progress.as_ref(), move |call| {
            let clusters = db.read()?.clusters_with(&options)?;
            let observe =
                |done, total| _ = call.observe(Progress::new("checking", done as u64, total as u64));
            let check = RedundancyCheck::new().extractor(extractor).on_progress(observe);
            Ok(check.cancel_when(call.cancellation()).run(&db, &clusters)?.files)
        })?;
        Ok(records::rows(slf.py(), "Finding", findings)?)
    }

    /// Matches, clusters and indexes the items that were deferred.
    #[pyo3(signature = (*, progress = None))]
    fn maintain(slf: &Bound<'_, Self>, progress: Option<&Object<'_>>) -> Result<()> {
        let db = writable(slf)?;
        run_care(slf.py(), progress, move |call| Ok(db.maintain_with(|it| call.observe(it))?))
    }

    /// Adds the items and verdicts of another store of the same space, which is only read.
    #[pyo3(signature = (source, *, progress = None))]
    fn merge<'py>(
        slf: &Bound<'py, Self>,
        source: &Object<'py>,
        progress: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        let (db, source) = (writable(slf)?, Other::of(source)?);
        let path = source.path.clone();
        let merger = run_care(slf.py(), progress, move |call| {
            Ok(db.merge_with(&*source.snapshot()?, |it| call.observe(it))?)
        })?;
        (path.as_path(), merger).record(slf.py())
    }

    /// Follows a folder or a file that was moved from `old` to `new`. Files are checked by size and time, and not read.
    ///
    /// partial: moves the files that are there, even if others are not.
    /// size_only: goes by size alone, for files that were copied without their times.
    /// drive: only the files of the drive with this id.
    /// dry_run: tells the outcome, and changes nothing.
    #[pyo3(signature = (old, new, *, partial = false, size_only = false, drive = None, dry_run = false))]
    fn relocate<'py>(
        slf: &Bound<'py, Self>,
        old: PathBuf,
        new: PathBuf,
        partial: bool,
        size_only: bool,
        drive: Option<String>,
        dry_run: bool,
    ) -> PyResult<Object<'py>> {
        let db = writable(slf)?;
        let options =
            RelocateOptions::new().partial(partial).size_only(size_only).drive(drive).dry_run(dry_run);
        run_care(slf.py(), None, move |_| Ok(db.relocate(old, new, &options)?))?.record(slf.py())
    }

    /// Writes the store afresh, so that removed items leave no bytes behind.
    #[pyo3(signature = (*, progress = None))]
    fn compact<'py>(slf: &Bound<'py, Self>, progress: Option<&Object<'py>>) -> PyResult<Object<'py>> {
        let db = writable(slf)?;
        run_care(slf.py(), progress, move |call| Ok(db.compact_with(|it| call.observe(it))?))?
            .record(slf.py())
    }

    /// Copies the store into a new or empty folder, and verifies the copy.
    #[pyo3(signature = (destination, *, progress = None))]
    fn backup<'py>(
        slf: &Bound<'py, Self>,
        destination: PathBuf,
        progress: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        let db = db(slf)?;
        run_care(slf.py(), progress, move |call| Ok(db.backup_with(destination, |it| call.observe(it))?))?
            .record(slf.py())
    }

    /// Waits for any maintenance that a commit has left to the background, and lets go of the store.
    fn close(slf: &Bound<'_, Self>) -> Result<()> {
        let Some(view) = slf.as_super().get().close() else { return Ok(()) };
        run_care(slf.py(), None, move |_| {
            drop(view);
            Ok(())
        })
    }

    fn __enter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(slf: &Bound<'_, Self>, _exception: &Bound<'_, PyTuple>) -> Result<()> {
        Store::close(slf)
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<(Object<'py>, (PathBuf, f64))> {
        let store = slf.as_super().get();
        Ok((slf.py().import("simdb")?.getattr("open")?, (store.path.clone(), store.timeout.as_secs_f64())))
    }
}

/// A store as of one commit, from `Store.read`. While it is open the store cannot reuse freed space.
#[pyclass(frozen, extends = Reader, module = "simdb")]
pub struct Snapshot;

#[pymethods]
impl Snapshot {
    /// Lets go of the store.
    fn close(slf: &Bound<'_, Self>) {
        slf.as_super().get().close();
    }

    fn __enter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(slf: &Bound<'_, Self>, _exception: &Bound<'_, PyTuple>) {
        Snapshot::close(slf);
    }
}
