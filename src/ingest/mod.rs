//! The parallel, resumable pipeline from files into a database.
//!
//! `listing` finds the files, and `plan` settles those that have not changed. `scanner` reads the others in order and
//! makes a `job` of each few, which `reader` decodes on the threads of `queue`, or parses through `tables`. `writer`
//! commits the `changes` that follow, in the order of the input. `pipeline` runs those together, with maintenance
//! following the commits. That is one `round`, and a `watch` is many. `shares` spreads one over many machines.

#[cfg(feature = "archives")]
mod archives;
mod builder;
mod changes;
mod claims;
mod error;
mod exclusions;
mod failed;
mod finding;
mod forgetting;
mod input;
mod job;
mod listing;
mod moves;
mod pipeline;
mod plan;
mod progress;
mod queue;
mod reader;
mod report;
mod round;
mod scanner;
mod shares;
#[cfg(feature = "tables")]
mod tables;
mod tally;
mod target;
mod walk;
mod watch;
mod writer;

pub use self::{
    builder::Ingest,
    error::IngestError,
    progress::IngestProgress,
    report::{Report, Status, Summary},
    shares::Split,
};
