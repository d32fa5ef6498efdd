//! Checking and repairing a store, which need not open.

use std::path::PathBuf;

use pyo3::prelude::*;
use simdb::Db;

use crate::call::run_care;
use crate::draft::Draft;
use crate::records::Record;
use crate::values::Object;

/// Checks every checksum of a store, and changes nothing. Damage is a finding, not an exception.
#[pyfunction]
#[pyo3(signature = (path, *, progress = None))]
pub fn verify<'py>(py: Python<'py>, path: PathBuf, progress: Option<&Object<'py>>) -> PyResult<Object<'py>> {
    run_care(py, progress, move |call| Ok(Db::verify_with(path, |it| call.observe(it))?))?.record(py)
}

/// Makes a damaged store sound, with every item that can be read. Damaged files are set aside, not deleted.
#[pyfunction]
#[pyo3(signature = (path, *, progress = None))]
pub fn repair<'py>(py: Python<'py>, path: PathBuf, progress: Option<&Object<'py>>) -> PyResult<Object<'py>> {
    path.canonicalize().map_or(Ok(()), |path| Draft::refuse_second(&path))?;
    run_care(py, progress, move |call| Ok(Db::repair_with(path, |it| call.observe(it))?))?.record(py)
}
