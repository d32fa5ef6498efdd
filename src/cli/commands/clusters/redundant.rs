//! `simdb clusters --redundant`

use std::collections::BTreeMap;

use serde::Serialize;

use crate::cli::arguments::Decoding;
use crate::cli::exit::{Exit, Result};
use crate::cli::interrupt;
use crate::cli::output::{Output, note};
use crate::cli::progress::Bar;
use crate::present::text;
use crate::{Cluster, Db, Error, Finding, Name, RedundancyCheck, RedundancyError, Withheld};

#[derive(clap::Args)]
#[group(id = "listing")]
pub struct Arguments {
    /// List only the files that the kept copy makes needless, after comparing picture, sound and subtitles again
    #[arg(long)]
    pub redundant: bool,

    /// With --redundant: end each name with a zero byte, for `xargs -0`
    #[arg(short = '0', long, requires = "redundant", conflicts_with_all = ["json", "csv"])]
    null: bool,

    /// With --redundant: name each file that is withheld, on standard error
    #[arg(long, short, requires = "redundant")]
    verbose: bool,

    #[command(flatten)]
    decoding: Decoding,
}

#[derive(Serialize)]
struct Line {
    name: String,
    keep: String,
    size_bytes: u64,
}

/// Standard output gets the redundant files and nothing else, in every format: people delete what it says.
pub fn run(arguments: &Arguments, db: &Db, clusters: &[Cluster], output: &mut Output) -> Result<Exit> {
    let (bar, is_interrupted) = (Bar::new(), interrupt::catch_first());
    let findings = RedundancyCheck::new()
        .extractor(arguments.decoding.extractor())
        .cancel_when(&is_interrupted)
        .on_progress(|done, total| bar.show_checked(done, total))
        .run(db, clusters);
    drop(bar);
    if is_interrupted() || matches!(findings, Err(RedundancyError::Db(Error::Cancelled))) {
        note("Interrupted, and nothing is listed. The same command goes on from here.");
        return Ok(Exit::Interrupted);
    }
    let findings = findings?;

    if output.is_csv {
        output.csv(["name", "keep", "size_bytes"])?;
        output.flush()?;
    }
    let (mut listed, mut listed_bytes, mut failed) = (0, 0, 0);
    let mut withheld = BTreeMap::<String, usize>::new();
    for Finding { item, kept, outcome, .. } in findings.files {
        let is_failure = matches!(outcome, Err(Withheld::Unchecked(_)));
        let name = outcome.map(Name::from).map_err(|reason| text::plain(&reason));
        match name.and_then(|name| printable(name, arguments, output)) {
            Ok(name) => {
                let size_bytes = item.facts.map_or(0, |facts| facts.size_bytes);
                if output.is_json {
                    output.json(&Line { name: name.to_string(), keep: kept.to_string(), size_bytes })?;
                } else if output.is_csv {
                    output.csv([name.to_text(), kept.to_text(), size_bytes.to_string()])?;
                } else {
                    output.bytes(&[name.as_bytes(), if arguments.null { b"\0" } else { b"\n" }].concat())?;
                }
                // Half a name, left by a kill, could be the name of another file.
                output.flush()?;
                (listed, listed_bytes) = (listed + 1, listed_bytes + size_bytes);
            }
            Err(reason) => {
                if arguments.verbose || is_failure {
                    note(format_args!("withheld {}: {reason}", text::name(&item.name)));
                }
                failed += usize::from(is_failure);
                *withheld.entry(reason).or_default() += 1;
            }
        }
    }
    note(format_args!("{}, {} in all.", text::count(listed, "redundant file"), text::size(listed_bytes)));
    explain(withheld, arguments.verbose);
    if let Some(cause) = findings.not_remembered {
        note(format_args!("warning: the next run will have to decode again: {}", text::plain(cause)));
    }
    Ok(Exit::after(failed))
}

/// Refuses a name that would be read back as another.
fn printable(name: Name, arguments: &Arguments, output: &Output) -> std::result::Result<Name, String> {
    let is_safe = if output.is_json {
        str::from_utf8(name.as_bytes()).is_ok()
    } else if output.is_csv {
        text::name(&name).as_bytes() == name.as_bytes()
    } else {
        arguments.null || !name.to_string().contains(text::is_unprintable)
    };
    if is_safe { Ok(name) } else { Err("its name can only be listed with -0".into()) }
}

fn explain(withheld: BTreeMap<String, usize>, are_named: bool) {
    let mut reasons: Vec<_> = withheld.into_iter().collect();
    reasons.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let files = text::count(reasons.iter().map(|(_, count)| count).sum(), "file");
    if !reasons.is_empty() {
        note(format_args!("Withheld {files}{}:", if are_named { "" } else { " (--verbose names them)" }));
    }
    for (reason, count) in reasons {
        note(format_args!("{count:>6}  {reason}"));
    }
}
