//! The commands, a file each.

mod clusters;
mod common;
mod compare;
mod info;
mod ingest;
mod list;
mod mark;
mod search;

use simdb::Snapshot;

use crate::exit::{Exit, Result};
use crate::output::{Output, note};
use crate::text;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add files and folders to a store, creating it if need be
    Ingest(ingest::Arguments),
    /// Find the stored videos that share footage with a video or a still picture
    Search(search::Arguments),
    /// List the groups of copies, each with the copy worth keeping
    Clusters(clusters::Arguments),
    /// Compare two files, without a store
    Compare(compare::Arguments),
    /// List footage that recurs in otherwise different videos, such as intros
    Common(common::Arguments),
    /// Overrule simdb on two videos, or choose the copy to keep
    Mark(mark::Arguments),
    /// List the stored items
    List(list::Arguments),
    /// Show the size and state of a store
    Info(info::Arguments),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result<Exit> {
        match self {
            Command::Ingest(arguments) => return ingest::run(arguments, output),
            Command::Search(arguments) => return search::run(&arguments, output),
            Command::Clusters(arguments) => return clusters::run(arguments, output),
            Command::Compare(arguments) => compare::run(&arguments, output)?,
            Command::Common(arguments) => common::run(&arguments, output)?,
            Command::Mark(arguments) => mark::run(&arguments, output)?,
            Command::List(arguments) => list::run(&arguments, output)?,
            Command::Info(arguments) => info::run(&arguments, output)?,
        }
        output.flush()?;
        Ok(Exit::Done)
    }
}

/// For results that come from maintenance, and so may lag behind.
fn warn_if_pending(snapshot: &Snapshot) -> Result {
    let pending = snapshot.info()?.pending as usize;
    if pending > 0 {
        let videos = text::count(pending, "video");
        note(format_args!(
            "warning: this leaves out {videos} not matched yet; ingest again, without --defer"
        ));
    }
    Ok(())
}
