//! The library's results as the dataclasses of `simdb.records`, and lists of them as `simdb.rows`.

/// Sets keywords of a constructor.
macro_rules! fields {
    ($fields:expr, $($name:ident: $value:expr),* $(,)?) => {{
        let fields: pyo3::Bound<'_, pyo3::types::PyDict> = $fields;
        $(fields.set_item(pyo3::intern!(fields.py(), stringify!($name)), $value)?;)*
        fields
    }};
}

/// Builds a record, from these fields and any before the `;`.
macro_rules! record {
    ($py:expr, $class:ident { $($fields:tt)* }) => { record!($py, $class: pyo3::types::PyDict::new($py); $($fields)*) };
    ($py:expr, $class:ident: $base:expr; $($fields:tt)*) => {
        $crate::records::class(pyo3::intern!($py, stringify!($class)))?.call((), Some(&fields!($base, $($fields)*)))
    };
}

mod care;
mod items;
mod pairs;
mod progress;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;

pub use self::pairs::{comparison, hit, stage};
pub use self::progress::Progress;
use crate::values::Object;

pub trait Record {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>>;
}

pub fn class<'py>(name: &Bound<'py, PyString>) -> PyResult<Object<'py>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let py = name.py();
    MODULE.get_or_try_init(py, || py.import("simdb").map(Bound::unbind))?.bind(py).getattr(name)
}

pub fn container<'py>(py: Python<'py>, name: &str) -> PyResult<Object<'py>> {
    class(&PyString::new(py, name))
}

/// `Rows` of the class that these results become.
pub fn rows<'py>(
    py: Python<'py>,
    class: &str,
    results: Vec<impl Record + Send + Sync + 'static>,
) -> PyResult<Object<'py>> {
    container(py, "Rows")?.call1((container(py, class)?, lazy(results)))
}

pub fn lazy(results: Vec<impl Record + Send + Sync + 'static>) -> Lazy {
    Lazy::new(results, |py, result| result.record(py))
}

fn list<'py>(py: Python<'py>, results: &[impl Record]) -> PyResult<Vec<Object<'py>>> {
    results.iter().map(|result| result.record(py)).collect()
}

type Getter = dyn for<'py> Fn(Python<'py>, usize) -> PyResult<Object<'py>> + Send + Sync;

/// Results that become records only as they are asked for.
#[pyclass(frozen, module = "simdb._native")]
pub struct Lazy {
    len: usize,
    get: Box<Getter>,
}

impl Lazy {
    pub fn new<T: Send + Sync + 'static>(
        results: Vec<T>,
        convert: impl for<'py> Fn(Python<'py>, &T) -> PyResult<Object<'py>> + Send + Sync + 'static,
    ) -> Lazy {
        let len = results.len();
        Lazy {
            len,
            get: Box::new(move |py, row| {
                convert(py, results.get(row).ok_or_else(|| PyIndexError::new_err(row))?)
            }),
        }
    }
}

#[pymethods]
impl Lazy {
    fn __len__(&self) -> usize {
        self.len
    }

    fn __getitem__<'py>(&self, py: Python<'py>, row: usize) -> PyResult<Object<'py>> {
        (self.get)(py, row)
    }
}
