//! The public way to ingest files.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::input::Mention;
use super::progress::Monitor;
use super::round::{Rounds, Settings};
use super::target::Target;
use super::{IngestError, IngestProgress, Report, Summary};
use crate::db::{Db, Value};
use crate::picture::Descriptor;
use crate::source::Extractor;
#[cfg(feature = "tables")]
use crate::{Element, Metric, SetReader};

/// Adds the videos or the point sets in some files and folders to a store, and brings its clusters up to date.
///
/// WARC, WACZ, tar and zip files and the sidecars of downloads need the feature `archives`. Point sets need `tables`,
/// and no ffmpeg program. An item from a file of many is named `path#id`.
///
/// A file whose size and time have not changed is not read again, and content that the store has is not decoded
/// again. Files are decoded on as many threads as rayon has, and committed in their order every few seconds, so
/// a run that is stopped in any way keeps what it had done, even in the middle of an archive.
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
    pub(super) settings: Settings,
    pub(super) on_report: Box<dyn FnMut(&Report) + Send + 'a>,
    pub(super) on_progress: Box<dyn Fn(IngestProgress) + Send + Sync + 'a>,
    pub(super) is_cancelled: Box<dyn Fn() -> bool + Send + Sync + 'a>,
}

impl<'a> Ingest<'a> {
    /// An ingest of these files, and of all files under these folders.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Ingest<'a> {
        Ingest {
            settings: Settings {
                paths: paths.into_iter().map(|path| (path.into(), Mention::Named)).collect(),
                ..Settings::default()
            },
            on_report: Box::new(|_| ()),
            on_progress: Box::new(|_| ()),
            is_cancelled: Box::new(|| false),
        }
    }

    /// Adds paths that a program has listed. A file of another kind among them is skipped, as in a folder.
    pub fn listed(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.settings.paths.extend(paths.into_iter().map(|path| (path.into(), Mention::Listed)));
        self
    }

    /// Leaves out the files and folders whose paths end in this pattern, such as `*.gif` or `raw/2019-*`. `*` stays
    /// within a name, and `**` crosses folders. It does not apply inside archives, and removes nothing.
    pub fn exclude(mut self, glob: impl Into<String>) -> Self {
        self.settings.exclusions.push(glob.into());
        self
    }

    /// Whether only to report what would be read. No store is changed or created, and only the first bytes of a
    /// video or an archive are read, so one that was moved, or will fail, is reported as added.
    pub fn dry_run(mut self, is_dry: bool) -> Self {
        self.settings.is_dry = is_dry;
        self
    }

    /// Looks at the paths again and again, this long apart, until it is [cancelled](Ingest::cancel_when).
    ///
    /// A file is taken once two looks in a row find it the same, and a WARC is followed while it grows. A folder that
    /// goes away is waited for. After the first files, only what has changed is reported. The summary counts a
    /// failure only if it still stands at the end.
    pub fn watch(mut self, interval: Duration) -> Self {
        self.settings.watch = Some(interval);
        self
    }

    /// Sets one key of the metadata of every item among the inputs, stored already or not.
    pub fn with(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.settings.metadata.insert(key.into(), value.into());
        self
    }

    /// Whether to leave matching and clustering to a later ingest or [`Db::maintain`].
    pub fn defer(mut self, defer: bool) -> Self {
        self.settings.defer = defer;
        self
    }

    /// Whether to read files again that were skipped or failed for good, as is worth doing with another ffmpeg.
    /// Failures that may pass, such as a time-out, are always tried again.
    pub fn retry_failed(mut self, retry_failed: bool) -> Self {
        self.settings.retry_failed = retry_failed;
        self
    }

    /// Decodes with these settings.
    pub fn extractor(mut self, extractor: Extractor) -> Self {
        let own = Some(extractor.descriptor).filter(|&it| it != Descriptor::default());
        (self.settings.descriptor, self.settings.extractor) = (own.or(self.settings.descriptor), extractor);
        self
    }

    /// Takes the inputs for videos, and describes them in this way. A store of another kind is an error.
    /// The default is the store's own descriptor.
    pub fn descriptor(mut self, descriptor: Descriptor) -> Self {
        self.settings.descriptor = Some(descriptor);
        self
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
        self.with_rounds(Target::of(db.clone()), |rounds| rounds.run())
    }

    /// Ingests into the store at this path. If there is none, it is created once there is an item to store or the
    /// run is complete, so a mistyped path or a missing ffmpeg leaves nothing behind.
    ///
    /// A new store is for videos if the inputs have any, unless they are strays among tables. Otherwise it takes
    /// its dimension from the first table, or from most of the first few in a folder.
    pub fn run_at(self, store: impl AsRef<Path>) -> Result<Summary, IngestError> {
        self.with_rounds(Target::at(store.as_ref())?, |rounds| rounds.run())
    }

    pub(super) fn with_rounds<T>(
        mut self,
        target: Target,
        job: impl FnOnce(Rounds) -> Result<T, IngestError>,
    ) -> Result<T, IngestError> {
        let monitor = Monitor::new(&self.on_progress, &self.is_cancelled);
        job(Rounds::new(&self.settings, target, &monitor, &mut self.on_report)?)
    }
}

/// Settings for point sets. Any of them makes the inputs count as tables.
#[cfg(feature = "tables")]
impl Ingest<'_> {
    /// Reads tables with these settings, and does so even if they have not changed.
    pub fn tables(mut self, reader: SetReader) -> Self {
        self.settings.tables.reader = reader;
        self
    }

    /// The metric of a new store, by default [`Metric::L2`] or that of an export. A store that exists must have it.
    pub fn metric(mut self, metric: Metric) -> Self {
        self.settings.tables.metric = Some(metric);
        self
    }

    /// The element of a new store, by default that of the first files. A store that exists must have it.
    pub fn element(mut self, element: Element) -> Self {
        self.settings.tables.element = Some(element);
        self
    }

    /// The tag of a new store, such as the model that made the points. A store that exists must have it.
    pub fn tag(mut self, tag: impl Into<String>) -> Self {
        self.settings.tables.tag = Some(tag.into());
        self
    }
}

impl fmt::Debug for Ingest<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ingest").field("paths", &self.settings.paths).finish_non_exhaustive()
    }
}
