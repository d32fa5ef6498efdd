//! Files into a store.

use std::mem;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use simdb::{Ingest, IngestError, SetReader, Summary};

use crate::call::run_attended;
use crate::draft::Draft;
use crate::error::{Result, invalid};
use crate::options::{Keywords, Options};
use crate::process::{Threads, held};
use crate::records::{self, Record};
use crate::values::{Object, one_or_many};

/// Adds videos, archives, tables of points and folders of them to the store at a path, and creates it if need be.
///
/// It reports on each input, and one that fails stops no other. Files that have not changed are not read again,
/// so after Ctrl-C the same call does the rest.
///
/// metadata: a dictionary for every item among the inputs.
/// listed: more paths, among which a file of another kind is skipped and does not fail.
/// exclude: patterns such as "*.gif" or "raw/2019-*".
/// dry_run: only reports what would be read.
/// defer: leaves matching and clustering to a later ingest or `Store.maintain`.
/// retry_failed: reads files again that were skipped or failed.
/// watch: looks again every so many seconds, until Ctrl-C or an exception from a callback.
/// progress, on_report: are called on this thread, with a `Progress` and with each `Report`.
/// For videos: `descriptor`, and the options of `Video.from_path`.
/// For a new store of point sets: `metric`, `element` and `tag`.
/// For tables: `id_column`, `time_column`, `columns`, `ignore_columns`, `delimiter`, `decimal` and `header`.
#[pyfunction]
#[pyo3(signature = (store, paths, **options))]
pub fn ingest<'py>(
    store: PathBuf,
    paths: &Object<'py>,
    options: Option<&Keywords<'py>>,
) -> Result<Object<'py>> {
    store.canonicalize().map_or(Ok(()), |path| Draft::refuse_second(&path))?;
    run(paths, options, |ingest| ingest.run_at(store))
}

/// Sets an ingest up, has `start` run it, and gives its `Reports`.
pub fn run<'py>(
    paths: &Object<'py>,
    options: Option<&Keywords<'py>>,
    start: impl FnOnce(Ingest<'_>) -> std::result::Result<Summary, IngestError> + Send + 'static,
) -> Result<Object<'py>> {
    let py = paths.py();
    let parse =
        |it: &mut Options<'py>| Ok((settings(paths, it)?, it.object("progress"), it.object("on_report")));
    let (ingest, progress, on_report) = Options::parse(options, parse)?;
    let (mut reports, inbox) = (Vec::new(), Arc::new(Mutex::new(Vec::<simdb::Report>::new())));
    let outbox = inbox.clone();
    let deliver = || {
        let new = mem::take(&mut *held(&inbox));
        if let Some(on_report) = &on_report {
            new.iter().try_for_each(|report| on_report.call1((report.record(py)?,)).map(drop))?;
        }
        reports.extend(new);
        Ok(())
    };
    run_attended(py, Threads::OfCall, progress.as_ref(), deliver, move |call| {
        let ingest: Ingest<'_> = ingest;
        let ingest = ingest.on_report(|report| held(&outbox).push(report.clone()));
        Ok(start(ingest.on_progress(|it| _ = call.observe(it)).cancel_when(call.cancellation()))?)
    })?;
    Ok(records::container(py, "Reports")?.call1((records::lazy(reports),))?)
}

pub fn settings(paths: &Object<'_>, options: &mut Options<'_>) -> Result<Ingest<'static>> {
    let ingest = Ingest::new(one_or_many::<PathBuf>(paths)?)
        .listed(options.list::<PathBuf>("listed")?)
        .dry_run(options.flag("dry_run")?)
        .defer(options.flag("defer")?)
        .retry_failed(options.flag("retry_failed")?)
        .extractor(options.extractor()?)
        .tables(table_reader(options)?);
    let ingest =
        options.metadata("metadata")?.into_iter().fold(ingest, |it, (key, value)| it.with(key, value));
    let ingest = options.list::<String>("exclude")?.into_iter().fold(ingest, Ingest::exclude);
    let ingest = options.duration("watch")?.into_iter().fold(ingest, Ingest::watch);
    let ingest = options.parsed("descriptor")?.into_iter().fold(ingest, Ingest::descriptor);
    let ingest = options.parsed("metric")?.into_iter().fold(ingest, Ingest::metric);
    let ingest = options.parsed("element")?.into_iter().fold(ingest, Ingest::element);
    Ok(options.take::<String>("tag")?.into_iter().fold(ingest, Ingest::tag))
}

fn table_reader(options: &mut Options<'_>) -> Result<SetReader> {
    let delimiter = match options.take::<char>("delimiter")? {
        Some(delimiter) if !delimiter.is_ascii() => {
            return Err(invalid("argument 'delimiter': give an ASCII character"));
        }
        delimiter => delimiter.map(|delimiter| delimiter as u8),
    };
    let reader = SetReader::new().columns(options.list::<String>("columns")?);
    let reader = options.take::<String>("id_column")?.into_iter().fold(reader, SetReader::id_column);
    let reader = options.take::<String>("time_column")?.into_iter().fold(reader, SetReader::time_column);
    let reader = options.list::<String>("ignore_columns")?.into_iter().fold(reader, SetReader::ignore_column);
    let reader = options.parsed("decimal")?.into_iter().fold(reader, SetReader::decimal);
    let reader = options.take("header")?.into_iter().fold(reader, SetReader::header);
    Ok(delimiter.into_iter().fold(reader, SetReader::delimiter))
}
