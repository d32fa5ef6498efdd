//! `simdb mark`

use std::path::PathBuf;

use serde_json::json;

use crate::cli::arguments::item_name;
use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::present::{json, text};
use crate::{Db, Verdict};

#[derive(clap::Args)]
#[command(
    override_usage = "simdb mark <STORE> <A> <B> --same|--different\n       simdb mark <STORE> <A> --keep|--retire|--unretire",
    after_help = "A mark refers to the files' content, so it outlasts moves. A later mark replaces it.",
    group = clap::ArgGroup::new("mark").required(true),
)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// A stored video, by name or path
    a: PathBuf,

    /// Another
    b: Option<PathBuf>,

    /// A and B are copies, and always share a cluster
    #[arg(long, group = "mark", requires = "b")]
    same: bool,

    /// A and B are not copies, and share no cluster
    #[arg(long, group = "mark", requires = "b")]
    different: bool,

    /// A is the copy to keep in its cluster
    #[arg(long, group = "mark", conflicts_with = "b")]
    keep: bool,

    /// A is still found, but is not the copy to keep while its cluster has another
    #[arg(long, group = "mark", conflicts_with = "b")]
    retire: bool,

    /// A is no longer retired
    #[arg(long, group = "mark", conflicts_with = "b")]
    unretire: bool,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result {
    let db = Db::open(&arguments.store)?;
    let mut batch = db.write()?;
    let a = item_name(&batch, &arguments.a)?;
    let (line, sentence) = if let Some(b) = &arguments.b {
        let b = item_name(&batch, b)?;
        let verdict = if arguments.same { Verdict::Same } else { Verdict::Different };
        batch.mark(&a, &b, verdict)?;
        let mark = json::verdict(verdict);
        let sentence = format!("Marked as {mark}:\n  {}\n  {}", text::name(&a), text::name(&b));
        (json!({ "mark": mark, "items": [a.to_string(), b.to_string()] }), sentence)
    } else {
        let (mark, words, outcome) = match (arguments.keep, arguments.retire) {
            (true, _) => ("keep", "the copy to keep", batch.keep(&a)),
            (_, true) => ("retire", "retired", batch.set_retired(&a, true)),
            _ => ("unretire", "no longer retired", batch.set_retired(&a, false)),
        };
        outcome?;
        let sentence = format!("Marked as {words}:\n  {}", text::name(&a));
        (json!({ "mark": mark, "items": [a.to_string()] }), sentence)
    };
    // The commit itself regroups. Matching what an ingest has deferred could take hours.
    batch.commit_deferred()?;
    Ok(if output.is_json { output.json(&line) } else { output.line(sentence) }?)
}
