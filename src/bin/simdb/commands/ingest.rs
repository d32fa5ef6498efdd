//! `simdb ingest`

use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use simdb::{Descriptor, Element, Ingest, Metric, Report, Status, Summary, Value};

use crate::arguments::key_value;
use crate::exit::{Exit, Result};
use crate::input::Input;
use crate::json::rounded;
use crate::method::metric;
use crate::output::{Output, WriteError, note};
use crate::progress::Bar;
use crate::{interrupt, text};

/// Files of another kind are named up to this many, so that a folder of photographs does not bury the rest.
const NAMED_SKIPS: usize = 10;

/// A file with one of these endings that is no video is a failed download, and is always named.
const VIDEO_EXTENSIONS: &[&str] = &["avi", "flv", "gif", "m4v", "mkv", "mov", "mp4", "mpg", "webm", "wmv"];

#[derive(clap::Args)]
pub struct Arguments {
    /// The store's folder, such as videos.simdb
    store: PathBuf,

    /// Videos or tables of points, and folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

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

    /// For a new store of point sets, the distance between two points: l1, l2 or cosine [default: l2, or an export's]
    #[arg(long, value_parser = metric)]
    metric: Option<Metric>,

    /// For a new store of point sets, the type of its numbers: f32, f16 or i8 [default: as in the first file]
    #[arg(long, value_name = "TYPE", value_parser = element)]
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
    reason: Option<&'a str>,
    points: usize,
    seconds: f32,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Exit> {
    let (started, bar) = (Instant::now(), Bar::new());
    // The reports are a by-product, so the work goes on if nobody reads them.
    let mut written = Ok(());
    let mut skips = 0;
    let on_report = |report: &Report| {
        if written.is_ok() && output.is_json {
            written = bar.around(|| print_json(report, output));
        }
        skips += usize::from(report.status == Status::Skipped);
        let is_wanted = arguments.verbose
            || (report.status == Status::Skipped && (skips <= NAMED_SKIPS || has_video_extension(report)));
        if is_notable(report) || (is_wanted && !output.is_json) {
            bar.around(|| note(describe(report)));
        }
    };
    let ingest = Ingest::new(arguments.paths)
        .defer(arguments.defer)
        .retry_failed(arguments.retry_failed)
        .extractor(arguments.input.decoding.extractor())
        .tables(arguments.input.tables.reader())
        .cancel_when(interrupt::catch_first())
        .on_progress(|progress| bar.show(progress))
        .on_report(on_report);
    let ingest = arguments.set.into_iter().fold(ingest, |ingest, (key, value)| ingest.with(key, value));
    let ingest = arguments.input.descriptor.into_iter().fold(ingest, Ingest::descriptor);
    let ingest = arguments.metric.into_iter().fold(ingest, Ingest::metric);
    let ingest = arguments.element.into_iter().fold(ingest, Ingest::element);
    let ingest = arguments.tag.into_iter().fold(ingest, Ingest::tag);
    let summary = ingest.run_at(&arguments.store)?;
    drop(bar);
    if skips > NAMED_SKIPS && !arguments.verbose && !output.is_json {
        note("--verbose names all the files that were skipped.");
    }

    let totals = totals(&summary);
    if summary.is_cancelled {
        note(format_args!("Interrupted. Kept so far: {totals}. The same command does the rest."));
        return Ok(Exit::Interrupted);
    }
    let totals = format!("Done in {}: {totals}.", text::duration(started.elapsed().as_secs_f64()));
    if output.is_json {
        note(totals);
    } else {
        written = output.line(totals).and_then(|()| output.flush());
    }
    match written {
        Err(error) if !error.is_closed_pipe() => Err(error.into()),
        _ => Ok(Exit::after(summary.count(Status::Failed))),
    }
}

fn element(text: &str) -> Result<Element> {
    let mut elements = [Element::F32, Element::F16, Element::I8].into_iter();
    Ok(elements.find(|element| element.to_string() == text).ok_or("choose one of: f32, f16, i8")?)
}

fn print_json(report: &Report, output: &mut Output) -> std::result::Result<(), WriteError> {
    let Report { name, status, reason, points, seconds, .. } = report;
    let (name, reason) = (name.to_string(), reason.as_deref());
    output.json(&Line { name, status: *status, reason, points: *points, seconds: rounded(*seconds) })?;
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

/// Such as `12 added (7 min 3 s of video), 3 skipped (not videos), 1 failed`.
fn totals(summary: &Summary) -> String {
    let mut parts = Vec::new();
    for status in Status::ALL.into_iter().filter(|&status| summary.count(status) > 0) {
        let is_last_new = status == Status::Updated || summary.count(Status::Updated) == 0;
        let space = summary.space.as_ref().filter(|space| Descriptor::of(space).is_none());
        let remark = match (status, space) {
            (Status::Added | Status::Updated, None) if is_last_new => {
                format!(" ({} of video)", text::duration(summary.seconds))
            }
            (Status::Added | Status::Updated, Some(space)) if is_last_new => {
                format!(" ({} of {})", text::count(summary.points as usize, "point"), text::plain(space))
            }
            (Status::Skipped, None) if summary.space.is_some() => " (not video)".into(),
            _ => String::new(),
        };
        parts.push(format!("{} {status}{remark}", indicatif::HumanCount(summary.count(status) as u64)));
    }
    if summary.removed > 0 {
        parts.push(format!(
            "{} removed (gone from a changed file)",
            indicatif::HumanCount(summary.removed as u64)
        ));
    }
    if parts.is_empty() { "no files".into() } else { parts.join(", ") }
}
