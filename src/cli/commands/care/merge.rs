//! `simdb merge`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Observer, shown, watched};
use crate::cli::exit::{Exit, Result};
use crate::cli::output::{Output, WriteError, note};
use crate::present::text;
use crate::{Coordinates, Db, Merger};

#[derive(clap::Args)]
#[command(after_help = "If a name stands for other content in DEST, the new item is stored as NAME@HASH. \
                        The sources are only read.")]
pub struct Arguments {
    /// The store to add to; it is created if need be
    dest: PathBuf,

    /// Stores of the same space
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result<Exit> {
    // Whatever can be refused is refused before anything is written.
    let sources = arguments.sources.iter().map(Db::open).collect::<crate::Result<Vec<_>>>()?;
    let (first, dest) = (&sources[0], arguments.dest.canonicalize().ok());
    let mut coordinates = Coordinates::default();
    for source in &sources {
        let path = shown(source.path());
        if source.space() != first.space() {
            let (first, space, other) = (shown(first.path()), first.space(), source.space());
            return Err(format!(
                "{first} holds {space}, and {path} holds {other}; merge only stores of one kind"
            )
            .into());
        }
        if dest.is_some() && source.path().canonicalize().ok() == dest {
            return Err(format!("{path} is the destination; leave it out of the sources").into());
        }
        coordinates.join(&source.read()?.coordinates()?).map_err(|cause| format!("{path}: {cause}"))?;
    }
    let db = Db::open_or_create(&arguments.dest, first.space().clone())?;
    for source in &sources {
        let merge = |observe: Observer| db.merge_with(&source.read()?, observe);
        let Some(merger) = watched("The same command does the rest.", merge)? else {
            return Ok(Exit::Interrupted);
        };
        report(source.path(), &merger, output)?;
    }
    Ok(Exit::Done)
}

fn report(source: &Path, merger: &Merger, output: &mut Output) -> std::result::Result<(), WriteError> {
    let Merger { added, unchanged, renamed, decisions, overruled, .. } = merger;
    for (name, new) in renamed {
        note(format_args!(
            "warning: {} is taken by other content or another drive; this one is {}",
            text::name(name),
            text::name(new)
        ));
    }
    if *overruled > 0 {
        let verdicts = text::count(*overruled as usize, "verdict");
        note(format_args!("warning: {verdicts} left out, where the destination has the opposite"));
    }
    if output.is_json {
        let renamed =
            renamed.iter().map(|(name, new)| json!({ "name": name.to_string(), "as": new.to_string() }));
        output.json(&json!({
            "source": source.display().to_string(),
            "added": added,
            "unchanged": unchanged,
            "renamed": renamed.collect::<Vec<_>>(),
            "marks": decisions,
            "overruled": overruled,
        }))?;
    } else {
        let (added, marks) = (text::count(*added as usize, "item"), text::count(*decisions as usize, "mark"));
        output
            .line(format_args!("{}: {added} and {marks} added, {unchanged} there already.", shown(source)))?;
    }
    output.flush()
}
