//! Creating and opening stores.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use simdb::{Db, Descriptor, Space};

use crate::error::{Result, invalid};
use crate::process::Own;
use crate::reader::{Kind, Reader};
use crate::store::Store;
use crate::values::duration_of;
use crate::view::View;

/// Creates a store in a folder that is new or empty: of point sets if it is given a `dimension`, and else of videos.
///
/// metric: the distance between two points, "l2" (the default), "l1" or "cosine".
/// element: how numbers are stored, "f32" (the default), "f16" or "i8".
/// tag: what made the points, such as a model's name.
/// descriptor: for videos, "structure" (the default), "hsv712", or "rgb8" to "rgb64".
/// exist_ok: opens the store if it is there, and of this very kind.
/// timeout: the seconds to wait for the turn to write.
#[pyfunction]
#[pyo3(signature = (
    path, dimension = None, *, metric = None, element = None, tag = None, descriptor = None, exist_ok = false,
    timeout = 60.0
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn create<'py>(
    py: Python<'py>,
    path: PathBuf,
    dimension: Option<usize>,
    metric: Option<&str>,
    element: Option<&str>,
    tag: Option<&str>,
    descriptor: Option<&str>,
    exist_ok: bool,
    timeout: f64,
) -> Result<Bound<'py, Store>> {
    let descriptor: Option<Descriptor> = descriptor.map(str::parse).transpose()?;
    let space = match dimension {
        Some(dimension) => {
            let usual = Space::euclidean(dimension);
            Space {
                metric: metric.map_or(Ok(usual.metric), str::parse)?,
                element: element.map_or(Ok(usual.element), str::parse)?,
                tag: tag.unwrap_or_default().into(),
                dimension,
            }
        }
        None if metric.or(element).or(tag).is_none() => descriptor.unwrap_or_default().space(),
        None => return Err(invalid("metric, element and tag are for point sets; give their dimension too")),
    };
    if descriptor.is_some_and(|descriptor| descriptor.space() != space) {
        return Err(invalid("give a dimension for point sets or a descriptor for videos, not both"));
    }
    store(py, timeout, || if exist_ok { Db::open_or_create(path, space) } else { Db::create(path, space) })
}

/// Opens a store. `timeout` is the seconds to wait for the turn to write.
#[pyfunction]
#[pyo3(signature = (path, timeout = 60.0))]
pub fn open(py: Python<'_>, path: PathBuf, timeout: f64) -> Result<Bound<'_, Store>> {
    store(py, timeout, || Db::open(path))
}

fn store(
    py: Python<'_>,
    timeout_s: f64,
    open: impl FnOnce() -> simdb::Result<Db> + Send,
) -> Result<Bound<'_, Store>> {
    let timeout = duration_of("timeout", timeout_s)?;
    let db = py.detach(open)?.with_write_timeout(timeout);
    let (path, space) = (db.path().canonicalize().map_err(PyErr::from)?, db.space().clone());
    let reader = Reader {
        kind: Kind::Store,
        path,
        space,
        timeout,
        view: Mutex::new(Some(Own::new(View::Latest(db)))),
    };
    Ok(Bound::new(py, PyClassInitializer::from(reader).add_subclass(Store))?)
}
