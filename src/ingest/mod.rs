//! The parallel, resumable pipeline from files into a database.
//!
//! `plan` lists the files and settles those that have not changed. `reader` hashes and decodes the others on
//! the threads of `queue`. `writer` commits what they find, in the order of the input. `pipeline` runs
//! those together, with maintenance following the commits.

mod builder;
mod bulk;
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
mod target;
mod writer;

pub use self::{
    builder::Ingest,
    error::IngestError,
    progress::IngestProgress,
    report::{Report, Status, Summary},
};
