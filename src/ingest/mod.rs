//! The parallel, resumable pipeline from files into a database.
//!
//! `plan` lists the files and settles those that have not changed. `reader` hashes and decodes the others on
//! the threads of `queue`. `writer` commits what they find, in the order of the input.

mod builder;
mod claims;
mod error;
mod finding;
mod moves;
mod paths;
mod plan;
mod progress;
mod queue;
mod reader;
mod report;
mod target;
mod writer;

pub use self::{
    builder::Ingest,
    error::IngestError,
    progress::IngestProgress,
    report::{Report, Status, Summary},
};
