//! From the workers' stores to the one that a single run would have made.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::Split;
use super::folder::{ShareFolder, discard, store_of};
use crate::db::{Cause, Db, Error, Name, Refusal, Result, Snapshot};
#[cfg(feature = "archives")]
use crate::ingest::archives::Crawl;
use crate::ingest::finding::Part;
use crate::ingest::progress::Monitor;
use crate::ingest::round::Rounds;
use crate::ingest::target::Target;
use crate::ingest::{Ingest, IngestError, Report, Status, Summary};
use crate::store::StoreError;

impl Ingest<'_> {
    /// Merges and deletes the workers' stores, reads whatever was in no share, and brings the clusters up to date.
    /// Every input is reported, as by [`Ingest::run_at`].
    pub fn join(mut self, split: Split) -> Result<Summary, IngestError> {
        let (target, mut joiner) = (Target::at(&split.store)?, Joiner::default());
        if let Some(db) = target.get_or_create()? {
            match joiner.take(db, &Vec::from_iter(split.shares.keys().cloned()), &self.is_cancelled) {
                Err(IngestError::Db(Error::Cancelled)) => return Ok(Summary::cancelled(db.space().clone())),
                taken => taken?,
            }
        }
        for (share, files) in split.shares {
            let loss = split.losses.get(&share).map(|reason| {
                Refusal::new(Cause::Disturbed, format!("its worker failed ({reason}); ingest it again"))
            });
            self.settings.delegated.extend(files.into_iter().map(|file| (file, loss.clone())));
        }
        self.settings.exclusions.push(ShareFolder::name_for(&split.store));
        split.folder.into_iter().for_each(ShareFolder::release);

        // To this last run, what the workers added is unchanged.
        let mut summary = Summary::default();
        let mut relay = |report: &Report| {
            let added = joiner.added.remove(&report.name).filter(|_| report.status == Status::Unchanged);
            let report = added.as_ref().unwrap_or(report);
            summary.add(report);
            (self.on_report)(report);
        };
        let monitor = Monitor::new(&self.on_progress, &self.is_cancelled);
        let last = Rounds::new(&self.settings, target, &monitor, &mut relay)?.run()?;
        #[cfg(feature = "archives")]
        joiner.crawl.into_news().reports.iter().for_each(|(report, _)| relay(report));
        (summary.removed, summary.space, summary.is_cancelled) =
            (last.removed, last.space, last.is_cancelled);
        Ok(summary)
    }
}

/// What the workers' stores have brought so far.
#[derive(Default)]
pub(super) struct Joiner {
    added: HashMap<Name, Report>,
    #[cfg(feature = "archives")]
    crawl: Crawl,
}

impl Joiner {
    /// Merges each share's store as far as its worker got, and deletes it.
    pub(super) fn take(
        &mut self,
        db: &Db,
        shares: &[PathBuf],
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<(), IngestError> {
        for share in shares {
            match Db::open(store_of(share)) {
                Err(Error::Store(StoreError::Missing(_) | StoreError::NotAStore(_))) => {}
                source => self.merge(db, &source?.read()?, is_cancelled)?,
            }
            discard(share)?;
        }
        Ok(())
    }

    fn merge(&mut self, db: &Db, source: &Snapshot, is_cancelled: &(dyn Fn() -> bool + Sync)) -> Result<()> {
        // A worker may have met new names of columns in another order. Its files are then read again.
        match db.read()?.check_comparable(source) {
            Err(Error::Points(_) | Error::MixedSpaces { .. }) => return Ok(()),
            checked => checked?,
        }
        let observe = |_| if is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        db.merge_share(source, observe)?;
        for item in source.items() {
            let name = item?.name;
            self.added.insert(name.clone(), Report::added(name.clone(), &Part::whole(source.content(name)?)));
        }
        let mut batch = db.write()?;
        batch.take_worker_notes(source)?;
        #[cfg(feature = "archives")]
        for report in self.crawl.take_over(&mut batch, source)? {
            self.added.insert(report.name.clone(), report);
        }
        batch.commit_deferred()
    }
}
