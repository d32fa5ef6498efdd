//! The public way to ingest files.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use super::claims::Claims;
use super::plan::{self, Input, Planner};
use super::progress::Monitor;
use super::reader::Reader;
#[cfg(feature = "tables")]
use super::tables::Tables;
use super::target::Target;
use super::writer::Writer;
use super::{IngestError, IngestProgress, Report, Summary, pipeline};
use crate::db::{Db, Metadata, Value};
use crate::picture::Descriptor;
use crate::source::Extractor;
#[cfg(feature = "tables")]
use crate::{Element, Metric, SetReader};

/// Adds the videos or the point sets in some files and folders to a store, and brings its clusters up to date.
///
/// Point sets need the feature `tables`, and no ffmpeg program. A set in a file of many is named `path#id`.
///
/// A file whose size and time have not changed is not read again, and content that the store has is not decoded
/// again. Files are decoded on as many threads as rayon has, and committed in their order every few seconds, so
/// a run that is stopped in any way keeps what it had done.
///
/// ```
/// use simdb::{Db, Ingest, Space, Status};
///
/// # let scratch = tempfile::tempdir()?;
/// # let (store, folder) = (scratch.path().join("videos.simdb"), scratch.path());
/// # let make = "-v error -f lavfi -i testsrc=size=160x120:duration=2".split(' ');
/// # std::process::Command::new("ffmpeg").args(make).arg(folder.join("a.avi")).status()?;
/// let db = Db::open_or_create(store, Space::video())?;
/// let summary = Ingest::new([folder])
///     .with("crawl", 2024)
///     .on_report(|report| println!("{} {}", report.status, report.name))
///     .run(&db)?;
/// assert_eq!(summary.count(Status::Added), 1);
///
/// assert_eq!(Ingest::new([folder]).run(&db)?.count(Status::Unchanged), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "an ingest does nothing until it is run"]
pub struct Ingest<'a> {
    paths: Vec<PathBuf>,
    metadata: Metadata,
    defer: bool,
    retry_failed: bool,
    extractor: Extractor,
    descriptor: Option<Descriptor>,
    #[cfg(feature = "tables")]
    tables: Tables,
    on_report: Box<dyn FnMut(&Report) + Send + 'a>,
    on_progress: Box<dyn Fn(IngestProgress) + Send + Sync + 'a>,
    is_cancelled: Box<dyn Fn() -> bool + Send + Sync + 'a>,
}

impl<'a> Ingest<'a> {
    /// An ingest of these files, and of all files under these folders.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Ingest<'a> {
        Ingest {
            paths: paths.into_iter().map(Into::into).collect(),
            metadata: Metadata::new(),
            defer: false,
            retry_failed: false,
            extractor: Extractor::new(),
            descriptor: None,
            #[cfg(feature = "tables")]
            tables: Tables::default(),
            on_report: Box::new(|_| ()),
            on_progress: Box::new(|_| ()),
            is_cancelled: Box::new(|| false),
        }
    }

    /// Sets one key of the metadata of every item among the inputs, stored already or not.
    pub fn with(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.metadata.insert(key.into(), value.into());
        self
    }

    /// Whether to leave matching and clustering to a later ingest or [`Db::maintain`].
    pub fn defer(self, defer: bool) -> Self {
        Ingest { defer, ..self }
    }

    /// Whether to read files again that were skipped or failed for good, as is worth doing with another ffmpeg.
    /// Failures that may pass, such as a time-out, are always tried again.
    pub fn retry_failed(self, retry_failed: bool) -> Self {
        Ingest { retry_failed, ..self }
    }

    /// Decodes with these settings.
    pub fn extractor(self, extractor: Extractor) -> Self {
        let descriptor =
            Some(extractor.descriptor).filter(|&it| it != Descriptor::default()).or(self.descriptor);
        Ingest { extractor, descriptor, ..self }
    }

    /// Takes the inputs for videos, and describes them in this way. A store of another kind is an error.
    /// The default is the store's own descriptor.
    pub fn descriptor(self, descriptor: Descriptor) -> Self {
        Ingest { descriptor: Some(descriptor), ..self }
    }

    /// Calls this once for each item or refused file, in their order, when it is committed.
    pub fn on_report(self, on_report: impl FnMut(&Report) + Send + 'a) -> Self {
        Ingest { on_report: Box::new(on_report), ..self }
    }

    /// Calls this often, from any thread.
    pub fn on_progress(self, on_progress: impl Fn(IngestProgress) + Send + Sync + 'a) -> Self {
        Ingest { on_progress: Box::new(on_progress), ..self }
    }

    /// Asks this often, from any thread. Once it says yes, the run commits what is decoded and ends with
    /// [`Summary::is_cancelled`].
    pub fn cancel_when(self, is_cancelled: impl Fn() -> bool + Send + Sync + 'a) -> Self {
        Ingest { is_cancelled: Box::new(is_cancelled), ..self }
    }

    /// Ingests into an open store, whose space says whether the inputs are videos or tables.
    pub fn run(self, db: &Db) -> Result<Summary, IngestError> {
        self.run_into(Target::of(db.clone()))
    }

    /// Ingests into the store at this path. If there is none, it is created once there is an item to store or the
    /// run is complete, so a mistyped path or a missing ffmpeg leaves nothing behind.
    ///
    /// A new store is for videos if the inputs have any, unless they are strays among tables. Otherwise it takes
    /// its dimension from the first table, or from most of the first few in a folder.
    pub fn run_at(self, store: impl AsRef<Path>) -> Result<Summary, IngestError> {
        self.run_into(Target::at(store.as_ref())?)
    }

    fn check_paths(&self) -> Result<(), IngestError> {
        match self.paths.first().map(|path| (path, fs::metadata(path))) {
            Some((path, Err(cause))) if !self.paths.iter().any(|path| path.exists()) => {
                Err(IngestError::NoInput { path: path.clone(), cause })
            }
            _ => Ok(()),
        }
    }

    fn run_into(mut self, mut target: Target) -> Result<Summary, IngestError> {
        self.check_paths()?;
        self.descriptor.map_or(Ok(()), |descriptor| target.require(descriptor.space()))?;
        let (monitor, claims) = (&Monitor::new(&self.on_progress, &self.is_cancelled), &Claims::default());
        let mut inputs = plan::list(&self.paths, target.path(), monitor);

        #[cfg(feature = "tables")]
        let (parse, rereads) =
            (self.tables.choose(&mut inputs, &mut target, monitor)?, self.tables.has_own_reader());
        #[cfg(not(feature = "tables"))]
        let (parse, rereads) = (None, false);
        let descriptor = target.space.as_ref().and_then(Descriptor::of).unwrap_or_default();
        if parse.is_none() {
            target.require(descriptor.space())?;
        }
        let extractor = &self.extractor.descriptor(descriptor);

        let (target, metadata, retry_failed) = (&target, &self.metadata, self.retry_failed);
        if let Some(snapshot) = target.read()?.filter(|_| !rereads) {
            Planner { snapshot, metadata, retry_failed }.settle(&mut inputs, monitor)?;
        }
        let total_bytes = inputs.iter().filter(|it| it.settled.is_none()).map(Input::size_bytes).sum();
        monitor.advance(0, total_bytes);
        let reader = Reader { extractor, parse, target, claims, monitor, total_bytes };
        let writer = Writer::new(target, claims, metadata, &mut self.on_report);
        pipeline::run(&inputs, &reader, writer, self.defer)
    }
}

/// Settings for point sets. Any of them makes the inputs count as tables.
#[cfg(feature = "tables")]
impl Ingest<'_> {
    /// Reads tables with these settings, and does so even if they have not changed.
    pub fn tables(mut self, reader: SetReader) -> Self {
        self.tables.reader = reader;
        self
    }

    /// The metric of a new store, by default [`Metric::L2`] or that of an export. A store that exists must have it.
    pub fn metric(mut self, metric: Metric) -> Self {
        self.tables.metric = Some(metric);
        self
    }

    /// The element of a new store, by default that of the first files. A store that exists must have it.
    pub fn element(mut self, element: Element) -> Self {
        self.tables.element = Some(element);
        self
    }

    /// The tag of a new store, such as the model that made the points. A store that exists must have it.
    pub fn tag(mut self, tag: impl Into<String>) -> Self {
        self.tables.tag = Some(tag.into());
        self
    }
}

impl fmt::Debug for Ingest<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ingest").field("paths", &self.paths).finish_non_exhaustive()
    }
}
