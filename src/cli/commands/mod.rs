//! The commands, a file each.

mod care;
mod clusters;
mod common;
mod compare;
mod eval;
mod export;
mod extract;
mod failed;
mod groups;
mod info;
mod ingest;
mod list;
mod manual;
mod mark;
mod relocate;
mod remove;
mod roots;
mod search;
mod serve;

use crate::Snapshot;
use crate::cli::exit::{Exit, Result};
use crate::cli::output::{Output, note};
use crate::present::text;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add files and folders to a store, creating it if need be
    Ingest(ingest::Arguments),
    /// Find the videos that share footage with a query, or the nearest point sets
    Search(Box<search::Arguments>),
    /// List the groups of copies, each with the copy worth keeping
    Clusters(clusters::Arguments),
    /// Browse, search and review in a browser, and answer a JSON API
    Serve(serve::Arguments),
    /// Compare two files, without a store
    Compare(compare::Arguments),
    /// List footage that recurs in otherwise different videos, such as intros
    Common(common::Arguments),
    /// Overrule simdb on two items, choose the copy to keep, or retire one
    Mark(mark::Arguments),
    /// Judge how well measures rank labelled items
    Eval(eval::Arguments),
    /// List the stored items
    List(list::Arguments),
    /// Show the size and state of a store
    Info(info::Arguments),
    /// Write a store's points, signatures or edges as .npz or Parquet
    Export(export::Arguments),
    /// Get stored videos out of their archives
    Extract(extract::Arguments),
    /// Take items out of a store; their files stay as they are
    Remove(remove::Arguments),
    /// Follow a folder or drive that has moved, without reading any video
    Relocate(relocate::Arguments),
    /// Add the items and marks of other stores, and cluster across them
    Merge(care::merge::Arguments),
    /// Free the space of removed items, leaving none of their bytes, and learn the index again
    Compact(care::compact::Arguments),
    /// Check every checksum, and name what is damaged
    Verify(care::verify::Arguments),
    /// Make a damaged store sound, keeping all that can be kept
    Repair(care::repair::Arguments),
    /// Make a verified copy of a store, even while it is in use
    Backup(care::backup::Arguments),
    /// Print the script with which a shell completes simdb's commands
    Completions(manual::Completions),
    /// Print the manual page; `simdb man | man -l -` shows it
    Man,
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result<Exit> {
        output.needs_reader = self.only_prints();
        match self {
            Command::Ingest(arguments) => return ingest::run(arguments, output),
            Command::Search(arguments) => return search::run(&arguments, output),
            Command::Clusters(arguments) => return clusters::run(arguments, output),
            Command::Extract(arguments) => return extract::run(&arguments, output),
            Command::Merge(arguments) => return care::merge::run(&arguments, output),
            Command::Compact(arguments) => return care::compact::run(&arguments, output),
            Command::Verify(arguments) => return care::verify::run(&arguments, output),
            Command::Repair(arguments) => return care::repair::run(&arguments, output),
            Command::Backup(arguments) => return care::backup::run(&arguments, output),
            Command::Serve(arguments) => serve::run(arguments, output)?,
            Command::Remove(arguments) => remove::run(&arguments, output)?,
            Command::Relocate(arguments) => relocate::run(arguments, output)?,
            Command::Completions(arguments) => manual::completions(&arguments, output)?,
            Command::Man => manual::man(output)?,
            Command::Compare(arguments) => compare::run(&arguments, output)?,
            Command::Common(arguments) => common::run(&arguments, output)?,
            Command::Mark(arguments) => mark::run(&arguments, output)?,
            Command::Eval(arguments) => eval::run(&arguments, output)?,
            Command::Export(arguments) => export::run(&arguments, output)?,
            Command::List(arguments) => list::run(&arguments, output)?,
            Command::Info(arguments) => info::run(&arguments, output)?,
        }
        output.flush()?;
        Ok(Exit::Done)
    }

    fn only_prints(&self) -> bool {
        matches!(self, Command::Search(_) | Command::Clusters(_) | Command::Common(_) | Command::List(_))
    }
}

/// For results that come from maintenance, and so may lag behind.
fn warn_if_pending(snapshot: &Snapshot) -> Result {
    let pending = snapshot.info()?.pending as usize;
    if pending > 0 {
        let items = text::count(pending, "item");
        note(format_args!("warning: this leaves out {items} not matched yet; ingest again, without --defer"));
    }
    Ok(())
}
