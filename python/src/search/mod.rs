//! Searches with one query or many.

mod queries;
mod settings;

use std::ffi::CString;
use std::path::PathBuf;

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use simdb::{Hit, Name, Stage};

pub use self::queries::Queries;
use self::settings::Settings;
use crate::call::run;
use crate::error::{BlankQueryError, DecodeError, MissingError, Result};
use crate::options::{Keywords, Options};
use crate::reader::Reader;
use crate::records::{self, Lazy};
use crate::values::{Object, text};

type Answer = Result<(Vec<Hit>, Vec<Stage>)>;

/// Runs the searches, and gives their `Hits`.
pub fn ask<'py>(
    py: Python<'py>,
    reader: &Reader,
    queries: Queries<'py>,
    options: Option<&Keywords<'py>>,
) -> Result<Object<'py>> {
    let (view, settings) = (reader.view()?, Options::parse(options, Settings::of)?);
    let stores =
        Vec::from_iter([&reader.path].into_iter().chain(settings.also.iter().map(|it| &it.path)).cloned());
    let Queries { keys, mut source, is_single } = queries;
    let (names, answers) = run(py, move |call| {
        call.takes_long_if(|| Ok(source.small_set().is_none()))?;
        view.read(|store| source.ask(store, &settings, call))
    })?;
    names.iter().try_for_each(|name: &Name| keys.append(text(py, name)?))?;
    hits(&keys, answers, stores, is_single)
}

fn hits<'py>(
    keys: &Bound<'py, PyList>,
    answers: Vec<Answer>,
    stores: Vec<PathBuf>,
    is_single: bool,
) -> Result<Object<'py>> {
    let py = keys.py();
    let (mut hits, failed, stages) = (Vec::new(), PyDict::new(py), PyList::empty(py));
    for (key, answer) in keys.iter().zip(answers) {
        match answer.map_err(PyErr::from) {
            Ok((found, explained)) => {
                explained.iter().try_for_each(|stage| stages.append(records::stage(&key, stage)?))?;
                hits.extend(found.into_iter().map(|hit| (key.clone().unbind(), hit)));
            }
            Err(error) if !is_single && is_of_one_query(py, &error) => {
                failed.set_item(key, error.value(py))?
            }
            Err(error) => return Err(error.into()),
        }
    }
    if !failed.is_empty() {
        let message =
            format!("{} of {} queries were blank or unreadable; see `failed`", failed.len(), keys.len());
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message).map_err(PyErr::from)?, 1)?;
    }
    let hits = Lazy::new(hits, move |py, (key, hit)| records::hit(key.bind(py), hit, &stores[hit.store]));
    Ok(records::container(py, "Hits")?.call1((hits, keys, failed, stages))?)
}

/// Whether the other queries can go on.
fn is_of_one_query(py: Python<'_>, error: &PyErr) -> bool {
    error.is_instance_of::<BlankQueryError>(py)
        || error.is_instance_of::<DecodeError>(py)
        || error.is_instance_of::<MissingError>(py)
}
