//! The state of a store that a call reads.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use simdb::{Db, Snapshot};

use crate::draft::Draft;
use crate::error::Result;
use crate::reader::Reader;
use crate::values::Object;

#[derive(Clone)]
pub enum View {
    Latest(Db),
    Fixed(Arc<Snapshot>),
    Draft(Arc<Draft>),
}

impl View {
    /// Call it without the GIL, since another thread may be using the batch.
    pub fn read<T>(&self, read: impl FnOnce(&Snapshot) -> Result<T>) -> Result<T> {
        match self {
            View::Latest(db) => read(&db.read()?),
            View::Fixed(snapshot) => read(snapshot),
            View::Draft(draft) => draft.change(|batch| read(batch)),
        }
    }
}

/// Another store that is given as an argument: open, or by its path.
pub struct Other {
    pub path: PathBuf,
    view: Option<View>,
}

impl Other {
    pub fn of(given: &Object<'_>) -> PyResult<Other> {
        let Ok(reader) = given.cast::<Reader>().map(Bound::get) else {
            return Ok(Other { path: std::path::absolute(given.extract::<PathBuf>()?)?, view: None });
        };
        match reader.view()? {
            View::Draft(_) => Err(PyTypeError::new_err("give a store, a snapshot or a path, not a batch")),
            view => Ok(Other { path: reader.path.clone(), view: Some(view) }),
        }
    }

    pub fn snapshot(&self) -> Result<Arc<Snapshot>> {
        Ok(match &self.view {
            Some(View::Fixed(snapshot)) => snapshot.clone(),
            Some(View::Latest(db)) => db.read()?.into(),
            _ => Db::open(&self.path)?.read()?.into(),
        })
    }
}
