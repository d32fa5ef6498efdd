//! `simdb relocate`

use std::path::PathBuf;

use serde_json::json;

use crate::cli::exit::Result;
use crate::cli::output::{Output, note};
use crate::present::text;
use crate::{Db, RelocateOptions, Relocation};

#[derive(clap::Args)]
#[command(after_help = "Move the files yourself first. They are checked by size and time, and not read.\n\
                        For a new drive at the old path, give that path twice.")]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// Where the files were: a folder or a file
    old: PathBuf,

    /// Where they are now
    new: PathBuf,

    /// Move the files that are there, even if others are not
    #[arg(long)]
    partial: bool,

    /// Go by size alone, for files that were copied without their times
    #[arg(long)]
    size_only: bool,

    /// Only the files of this drive, as `simdb list --roots` calls it
    #[arg(long, value_name = "ID")]
    drive: Option<String>,

    /// Check the files and list the new names, and change nothing
    #[arg(long, short = 'n')]
    dry_run: bool,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result {
    let Arguments { store, old, new, partial, size_only, drive, dry_run } = arguments;
    let options = RelocateOptions::new().dry_run(dry_run).partial(partial).size_only(size_only).drive(drive);
    let Relocation { moved, left, .. } = Db::open(store)?.relocate(old, new, &options)?;
    let (status, verb) = if dry_run { ("would-move", "Would move") } else { ("moved", "Moved") };
    for (old, new) in &moved {
        if output.is_json {
            output.json(&json!({ "name": new.to_string(), "from": old.to_string(), "status": status }))?;
        } else if dry_run {
            output.line(format_args!("{} -> {}", text::name(old), text::name(new)))?;
        }
    }
    for (name, mismatch) in &left {
        let reason = format!("at the new place, its file {mismatch}");
        if output.is_json {
            output.json(&json!({ "name": name.to_string(), "status": "left", "reason": reason }))?;
        } else {
            output.line(format_args!("left {}: {reason}", text::name(name)))?;
        }
    }
    output.flush()?;
    let rest = if left.is_empty() {
        String::new()
    } else {
        format!(", and not {}", text::count(left.len(), "other"))
    };
    note(format_args!("{verb} {}{rest}.", text::count(moved.len(), "item")));
    Ok(())
}
