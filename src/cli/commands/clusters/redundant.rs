//! `simdb clusters --redundant`

use std::collections::BTreeMap;

use crate::cli::arguments::Decoding;
use crate::cli::exit::{Exit, Result};
use crate::cli::interrupt;
use crate::cli::output::{Output, note};
use crate::cli::progress::Bar;
use crate::present::redundant::{Format, Unlisted, part};
use crate::present::text;
use crate::{Cluster, Db, Error, RedundancyCheck, RedundancyError};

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

    let format = match (output.is_json, output.is_csv, arguments.null) {
        (true, ..) => Format::Json,
        (_, true, _) => Format::Csv,
        (.., true) => Format::Null,
        _ => Format::Text,
    };
    let (listed, unlisted) = part(findings.files, &[format]);
    for row in format.rows(&listed) {
        output.bytes(&row?)?;
        // Half a name, left by a kill, could be the name of another file.
        output.flush()?;
    }
    for file in unlisted.iter().filter(|file| arguments.verbose || file.is_failure) {
        note(format_args!("withheld {}: {}", text::name(&file.name), file.reason));
    }
    let size = text::size(listed.iter().map(|file| file.size_bytes).sum());
    note(format_args!("{}, {size} in all.", text::count(listed.len(), "redundant file")));
    explain(&unlisted, arguments.verbose);
    if let Some(cause) = findings.not_remembered {
        note(format_args!("warning: the next run will have to decode again: {}", text::plain(cause)));
    }
    Ok(Exit::after(unlisted.iter().filter(|file| file.is_failure).count()))
}

fn explain(withheld: &[Unlisted], are_named: bool) {
    let mut counts = BTreeMap::<&str, usize>::new();
    withheld.iter().for_each(|file| *counts.entry(&file.reason).or_default() += 1);
    let mut reasons = Vec::from_iter(counts);
    reasons.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let files = text::count(withheld.len(), "file");
    if !reasons.is_empty() {
        note(format_args!("Withheld {files}{}:", if are_named { "" } else { " (--verbose names them)" }));
    }
    for (reason, count) in reasons {
        note(format_args!("{count:>6}  {reason}"));
    }
}
