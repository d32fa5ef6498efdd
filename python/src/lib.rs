//! The extension module of the Python package: conversions around the library's public API.
//!
//! `options`, `given` and `values` bring arguments in, `call` runs the library without the GIL, and `records`
//! builds the dataclasses of `simdb.records`. Doc comments on what Python sees are its docstrings.

mod array;
mod batch;
mod call;
mod care;
mod compare;
mod draft;
mod error;
mod extract;
mod given;
mod ingest;
mod opening;
mod options;
mod process;
mod reader;
mod records;
mod search;
mod shares;
mod store;
mod values;
mod video;
mod view;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command line as the whole process, and gives its exit status.
#[pyfunction]
#[pyo3(name = "main")]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| simdb::cli::main(arguments))
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;
    use pyo3::types::PyTuple;

    #[pymodule_export]
    use crate::{
        batch::Batch,
        care::{repair, verify},
        compare::{compare, distance_matrix},
        ingest::ingest,
        opening::{create, open},
        process::set_threads,
        reader::Reader,
        run_command,
        shares::{ingest_in_shares, ingest_share},
        store::{Snapshot, Store},
        video::Video,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::process::note_import();
        let measures = simdb::Measure::ALL.iter().map(|measure| measure.name());
        module.add("MEASURES", PyTuple::new(module.py(), measures)?)?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
