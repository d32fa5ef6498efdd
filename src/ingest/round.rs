//! From a caller's settings to runs of the pipeline: one, or one for each look of a watch that finds something.

use std::collections::HashMap;
use std::mem;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::claims::Claims;
use super::exclusions::Exclusions;
use super::input::{Input, Mention};
use super::listing::list;
use super::plan::Planner;
use super::progress::Monitor;
use super::reader::{Parse, Reader};
#[cfg(feature = "tables")]
use super::tables::Tables;
use super::tally::{Tally, Teller};
use super::target::Target;
use super::watch::{Watch, pause};
use super::writer::Writer;
use super::{IngestError, IngestProgress, Report, Summary, pipeline};
use crate::db::{Db, Error, Filter, Metadata, Refusal};
use crate::picture::Descriptor;
use crate::source::Extractor;

/// What [`Ingest`](super::Ingest) was told.
#[derive(Default)]
pub(super) struct Settings {
    pub(super) paths: Vec<(PathBuf, Mention)>,
    pub(super) exclusions: Vec<String>,
    pub(super) metadata: Metadata,
    /// The files that workers were given just now, each with its refusal if the worker was lost.
    pub(super) delegated: HashMap<PathBuf, Option<Refusal>>,
    pub(super) defer: bool,
    pub(super) retry_failed: bool,
    pub(super) is_dry: bool,
    pub(super) watch: Option<Duration>,
    pub(super) extractor: Extractor,
    pub(super) descriptor: Option<Descriptor>,
    #[cfg(feature = "tables")]
    pub(super) tables: Tables,
}

pub(super) struct Rounds<'a> {
    settings: &'a Settings,
    target: Target,
    monitor: &'a Monitor<'a>,
    on_report: &'a mut (dyn FnMut(&Report) + Send),
    tally: Tally,
}

impl<'a> Rounds<'a> {
    pub(super) fn new(
        settings: &'a Settings,
        mut target: Target,
        monitor: &'a Monitor<'a>,
        on_report: &'a mut (dyn FnMut(&Report) + Send),
    ) -> Result<Rounds<'a>, IngestError> {
        if let Some((path, _)) = settings.paths.first()
            && let Err(cause) = path.metadata()
            && !settings.paths.iter().any(|(path, _)| path.exists())
        {
            return Err(IngestError::NoInput { path: path.clone(), cause });
        }
        settings.descriptor.map_or(Ok(()), |descriptor| target.require(descriptor.space()))?;
        Ok(Rounds { settings, target, monitor, on_report, tally: Tally::default() })
    }

    pub(super) fn run(mut self) -> Result<Summary, IngestError> {
        match self.settings.watch {
            Some(interval) => self.watch(interval)?,
            None => self.ingest(self.list()?)?,
        }
        Ok(self.into_summary())
    }

    /// Ingests files that were listed elsewhere.
    pub(super) fn run_on(mut self, inputs: Vec<Input>) -> Result<Summary, IngestError> {
        self.ingest(inputs)?;
        Ok(self.into_summary())
    }

    /// The store and the inputs as they would be read. `None` if they call for no store.
    pub(super) fn survey(mut self) -> Result<Option<(Db, Vec<Input>)>, IngestError> {
        let mut inputs = self.list()?;
        self.plan(&mut inputs)?;
        if self.monitor.was_stopped() {
            return Err(Error::Cancelled.into());
        }
        Ok(self.target.get_or_create()?.map(|db| (db.clone(), inputs)))
    }

    fn into_summary(self) -> Summary {
        let mut summary = self.tally.summary;
        (summary.space, summary.is_cancelled) = (self.target.space, self.monitor.was_stopped());
        summary
    }

    fn watch(&mut self, interval: Duration) -> Result<(), IngestError> {
        let mut watch = Watch::default();
        while !self.monitor.should_stop() {
            let begun = Instant::now();
            let (inputs, listing) = (watch.pick(self.list()?), begun.elapsed());
            if !inputs.is_empty() {
                self.ingest(inputs)?;
                self.tally.is_terse = true;
                watch.retry(mem::take(&mut self.tally.troubled));
            }
            self.monitor.tell(IngestProgress::Watching);
            pause(interval, listing, self.monitor);
        }
        if let Some(snapshot) = self.target.read()?.filter(|_| !self.settings.is_dry) {
            self.tally.keep_failures(snapshot.failures(&Filter::new()))?;
        }
        Ok(())
    }

    fn list(&self) -> Result<Vec<Input>, IngestError> {
        let exclusions = Exclusions::new(&self.settings.exclusions, self.target.path())?;
        let inputs = list(&self.settings.paths, &exclusions, self.monitor);
        #[cfg(feature = "archives")]
        let inputs = super::archives::with_sidecars(super::archives::without_waiting_tracks(inputs));
        Ok(inputs)
    }

    /// Settles the space, the way to read the inputs, and those that need no reading.
    fn plan(&mut self, inputs: &mut [Input]) -> Result<(Option<Parse>, Descriptor), IngestError> {
        let (settings, monitor) = (self.settings, self.monitor);
        #[cfg(feature = "tables")]
        let (parse, trusts_items) =
            (settings.tables.choose(inputs, &mut self.target, monitor)?, !settings.tables.has_own_reader());
        #[cfg(not(feature = "tables"))]
        let (parse, trusts_items) = (None, true);
        let descriptor = self.target.space.as_ref().and_then(Descriptor::of).unwrap_or_default();
        if parse.is_none() {
            self.target.require(descriptor.space())?;
            #[cfg(feature = "archives")]
            super::archives::settle_companions(inputs);
        }

        let Settings { ref metadata, ref delegated, retry_failed, .. } = *settings;
        if let Some(snapshot) = self.target.read()? {
            // Other settings may mend a table.
            let trusts_failures = !retry_failed && parse.is_none();
            Planner { snapshot, metadata, delegated, trusts_items, trusts_failures }
                .settle(inputs, monitor)?;
        }
        Ok((parse, descriptor))
    }

    fn ingest(&mut self, mut inputs: Vec<Input>) -> Result<(), IngestError> {
        let (parse, descriptor) = self.plan(&mut inputs)?;
        let (settings, monitor) = (self.settings, self.monitor);
        let Settings { ref metadata, retry_failed, is_dry, .. } = *settings;
        let total_bytes = inputs.iter().map(|input| input.unread_bytes).sum();
        monitor.begin_reading(total_bytes);
        let reader = Reader {
            extractor: &settings.extractor.clone().descriptor(descriptor),
            parse,
            target: &self.target,
            claims: Claims::default(),
            monitor,
            metadata,
            retry_failed,
            is_dry,
            total_bytes,
        };
        let writer = Writer::new(&reader, Teller { tally: &mut self.tally, on_report: self.on_report });
        pipeline::run(&inputs, &reader, writer, settings.defer || is_dry)
    }
}
