//! The parallel, resumable pipeline from files into a database.
//!
//! `plan` lists the files and settles those that have not changed. `reader` turns each of the others into
//! contents, on the threads of `queue`: by decoding it, or through `tables`. `writer` commits the `changes` that
//! follow, in the order of the input. `pipeline` runs those together, with maintenance following the commits.

mod builder;
mod bulk;
mod changes;
mod claims;
mod error;
mod finding;
mod listing;
mod moves;
mod pipeline;
mod plan;
mod progress;
mod queue;
mod reader;
mod report;
#[cfg(feature = "tables")]
mod tables;
mod target;
mod writer;

pub use self::{
    builder::Ingest,
    error::IngestError,
    progress::IngestProgress,
    report::{Report, Status, Summary},
};
