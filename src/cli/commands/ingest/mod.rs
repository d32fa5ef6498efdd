//! `simdb ingest`

mod paths;
mod totals;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;

use self::totals::totals;
use crate::cli::arguments::timeout;
use crate::cli::exit::{Exit, Result};
use crate::cli::input::Input;
use crate::cli::interrupt;
use crate::cli::output::{Output, WriteError, note};
use crate::cli::progress::Bar;
use crate::present::json::rounded;
use crate::present::options::{key_value, one_of};
use crate::present::text;
use crate::{Cause, Element, Ingest, Metric, Report, Status, Value};

/// Files of another kind are named up to this many, so that a folder of photographs does not bury the rest.
const NAMED_SKIPS: usize = 10;

/// A file with one of these endings that is no video is a failed download, and is always named.
const VIDEO_EXTENSIONS: &[&str] = &["avi", "flv", "gif", "m4v", "mkv", "mov", "mp4", "mpg", "webm", "wmv"];

#[derive(clap::Args)]
pub struct Arguments {
    /// The store's folder, such as videos.simdb
    store: PathBuf,

    /// Videos, WARC, WACZ, tar and zip files, tables of points, and folders to search for them; `-` reads a list of
    /// paths from standard input
    #[arg(required_unless_present = "null", value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Read paths from standard input with a NUL after each, as `find -print0` writes them
    #[arg(long, short = '0')]
    null: bool,

    /// Leave out files and folders whose paths end like this, such as '*.gif' or 'raw/2019-*'; can be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Name what would be read, and change nothing
    #[arg(long, short = 'n', conflicts_with = "watch")]
    dry_run: bool,

    /// Go on until Ctrl-C, taking files as they settle and following WARCs as they grow
    #[arg(long)]
    watch: bool,

    /// With --watch, the time between two looks. A file has settled when two of them find it the same
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = timeout, requires = "watch")]
    interval: Duration,

    /// Give every item among the inputs this metadata; can be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_value)]
    set: Vec<(String, Value)>,

    /// Leave matching and clustering to a later ingest; searches work at once
    #[arg(long)]
    defer: bool,

    /// Read files again that were skipped or failed before and have not changed
    #[arg(long)]
    retry_failed: bool,

    /// Name every file, not only those that are damaged or failed and the first few that are skipped
    #[arg(long, short)]
    verbose: bool,

    /// For a new store of point sets, the distance between two points [default: l2, or an export's]
    #[arg(long, value_parser = one_of(Metric::ALL, Metric::name))]
    metric: Option<Metric>,

    /// For a new store of point sets, the type of its numbers [default: as in the first file]
    #[arg(long, value_name = "TYPE", value_parser = one_of(Element::ALL, Element::name))]
    element: Option<Element>,

    /// For a new store of point sets, what made the points, such as a model's name
    #[arg(long)]
    tag: Option<String>,

    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Line<'a> {
    name: String,
    status: Status,
    cause: Option<Cause>,
    reason: Option<&'a str>,
    points: usize,
    seconds: f32,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Exit> {
    let (dashes, named): (Vec<_>, Vec<_>) =
        arguments.paths.into_iter().partition(|path| path.as_os_str() == "-");
    let listed = if arguments.null || !dashes.is_empty() { paths::read(arguments.null)? } else { Vec::new() };
    let (started, bar) = (Instant::now(), Bar::new());
    let mut written = Ok(());
    let mut skips = 0;
    let on_report = |report: &Report| {
        if written.is_ok() && output.is_json {
            written = bar.around(|| print_json(report, output));
        }
        let is_stray = report.status == Status::Skipped && report.cause == Some(Cause::OtherKind);
        skips += usize::from(is_stray);
        let is_new = matches!(report.status, Status::Added | Status::Updated | Status::Moved);
        let is_wanted = arguments.verbose
            || (is_stray && (skips <= NAMED_SKIPS || has_video_extension(report)))
            || (is_new && (arguments.dry_run || arguments.watch));
        if is_notable(report) || (is_wanted && !output.is_json) {
            bar.around(|| note(describe(report)));
        }
    };
    let ingest = Ingest::new(named)
        .listed(listed)
        .dry_run(arguments.dry_run)
        .defer(arguments.defer)
        .retry_failed(arguments.retry_failed)
        .extractor(arguments.input.decoding.extractor())
        .tables(arguments.input.tables.reader())
        .cancel_when(interrupt::catch_first())
        .on_progress(|progress| bar.show(progress))
        .on_report(on_report);
    let ingest = arguments.set.into_iter().fold(ingest, |ingest, (key, value)| ingest.with(key, value));
    let ingest = arguments.input.descriptor.into_iter().fold(ingest, Ingest::descriptor);
    let ingest = arguments.exclude.into_iter().fold(ingest, Ingest::exclude);
    let ingest = if arguments.watch { ingest.watch(arguments.interval) } else { ingest };
    let ingest = arguments.metric.into_iter().fold(ingest, Ingest::metric);
    let ingest = arguments.element.into_iter().fold(ingest, Ingest::element);
    let ingest = arguments.tag.into_iter().fold(ingest, Ingest::tag);
    let summary = ingest.run_at(&arguments.store)?;
    drop(bar);
    if skips > NAMED_SKIPS && !arguments.verbose && !output.is_json {
        note("--verbose names all the files that were skipped.");
    }

    let totals = totals(&summary);
    // That is how a watch is meant to end.
    if summary.is_cancelled && !arguments.watch {
        note(format_args!("Interrupted. Kept so far: {totals}. The same command does the rest."));
        return Ok(Exit::Interrupted);
    }
    if summary.count(Status::Failed) > NAMED_SKIPS && !arguments.dry_run {
        note("`simdb list STORE --failed` names the failures again.");
    }
    let elapsed = text::duration(started.elapsed().as_secs_f64());
    let totals = match (arguments.dry_run, arguments.watch) {
        (true, _) => format!("Dry run, which changed nothing: {totals}."),
        (_, true) => format!("Watched for {elapsed}: {totals}."),
        _ => format!("Done in {elapsed}: {totals}."),
    };
    if output.is_json {
        note(totals);
    } else {
        written = output.line(totals).and_then(|()| output.flush());
    }
    written?;
    Ok(Exit::after(summary.count(Status::Failed)))
}

fn print_json(report: &Report, output: &mut Output) -> std::result::Result<(), WriteError> {
    let Report { name, status, cause, reason, points, seconds, .. } = report;
    let (name, reason) = (name.to_string(), reason.as_deref());
    output.json(&Line {
        name,
        status: *status,
        cause: *cause,
        reason,
        points: *points,
        seconds: rounded(*seconds),
    })?;
    output.flush()
}

fn is_notable(report: &Report) -> bool {
    matches!(report.status, Status::Failed | Status::Added | Status::Updated) && report.reason.is_some()
}

fn has_video_extension(report: &Report) -> bool {
    let path = report.name.to_path_buf();
    path.extension().is_some_and(|ending| VIDEO_EXTENSIONS.iter().any(|it| ending.eq_ignore_ascii_case(it)))
}

fn describe(report: &Report) -> String {
    let status = console::style(report.status).for_stderr();
    let status = if report.status == Status::Failed { status.red() } else { status };
    let reason = report.reason.as_ref().map(|reason| format!(": {}", text::plain(reason)));
    format!("{status:9} {}{}", text::name(&report.name), reason.unwrap_or_default())
}
