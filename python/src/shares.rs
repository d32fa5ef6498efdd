//! An ingest in shares, for `simdb.ray`.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyList;
use simdb::Ingest;

use crate::call::run_long;
use crate::draft::Draft;
use crate::error::Result;
use crate::ingest;
use crate::options::{Keywords, Options};
use crate::values::Object;

/// Like `ingest`, but first has `work` see to the new files, in about `count` shares in the folder `scratch`.
///
/// `work` gets the paths of the shares, and gives the reason for each that it gave up. The paths and options are read
/// twice, so none may be an iterator.
#[pyfunction]
#[pyo3(signature = (store, paths, scratch, count, work, **options))]
pub fn ingest_in_shares<'py>(
    store: PathBuf,
    paths: &Object<'py>,
    scratch: PathBuf,
    count: usize,
    work: &Object<'py>,
    options: Option<&Keywords<'py>>,
) -> Result<Object<'py>> {
    store.canonicalize().map_or(Ok(()), |path| Draft::refuse_second(&path))?;
    let (settings, _) = Options::parse(options, |options| {
        Ok((ingest::settings(paths, options)?, ["progress", "on_report"].map(|it| options.object(it))))
    })?;
    let mut split = run_long(paths.py(), None, move |call| {
        let ingest: Ingest<'_> = settings;
        Ok(ingest.cancel_when(call.cancellation()).split(store, scratch, count)?)
    })?;
    let losses: HashMap<PathBuf, String> = work.call1((Vec::from_iter(split.shares()),))?.extract()?;
    losses.into_iter().for_each(|(share, reason)| split.give_up(share, reason));
    ingest::run(paths, options, move |ingest| ingest.join(split))
}

/// Reads one share into a store beside it, or goes on where an interrupted call stopped.
#[pyfunction]
#[pyo3(signature = (share, **options))]
pub fn ingest_share<'py>(py: Python<'py>, share: PathBuf, options: Option<&Keywords<'py>>) -> Result<()> {
    ingest::run(&PyList::empty(py), options, move |ingest| ingest.run_share(share)).map(drop)
}
