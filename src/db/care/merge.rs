//! Adds the items and decisions of another store.

use std::ops::ControlFlow;

use super::decisions::Decisions;
use super::progress::{CareProgress, CareStage, Observer, go_on};
use crate::db::content::ContentId;
use crate::db::records::{Decision, VerdictRecord};
use crate::db::tables::RETIRED;
use crate::db::{Batch, Content, Db, Error, Name, Occurrence, Result, Snapshot};
use crate::points::ContentHash;

/// One commit takes up to this many contents or bytes of points. They are loaded before the turn to write
/// is taken, so this bounds the memory, and other writers get in between.
const BATCH_CONTENTS: usize = 1024;
const BATCH_BYTES: usize = 2 << 20;

/// The digits of its hash that tell an item from another of its name.
const SUFFIX_DIGITS: usize = 12;

/// What [`Db::merge`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merger {
    /// The items that are new, renamed ones included.
    pub added: u64,
    /// The items that were there already.
    pub unchanged: u64,
    /// The items whose names stand for other content or another drive's file here: each name, and the one that it has instead.
    pub renamed: Vec<(Name, Name)>,
    /// The verdicts, choices and retirements that are new.
    pub decisions: u64,
    /// The verdicts that were left out, because this store has the opposite one.
    pub overruled: u64,
}

/// One content of the source. It is not loaded if the destination has it.
struct Parcel {
    id: ContentId,
    hash: ContentHash,
    content: Option<Content>,
    occurrences: Vec<Occurrence>,
}

impl Db {
    /// Adds all items, verdicts and retirements of another store of the same space, and clusters across both.
    ///
    /// Content that both have is stored once. If a name stands for other content here, the new item gets
    /// `@` and the start of its hash after its name. Where metadata or verdicts conflict, this store's stand.
    /// The source is only read. It commits as it goes, and running it again adds only what is missing.
    ///
    /// ```
    /// # use simdb::{Db, PointSet, Space};
    /// # let folder = tempfile::tempdir()?;
    /// # let all = Db::create(folder.path().join("all"), Space::euclidean(1))?;
    /// # let laptop = Db::create(folder.path().join("laptop"), Space::euclidean(1))?;
    /// let mut batch = laptop.write()?;
    /// batch.insert("a", PointSet::from_rows(&[[1.0]])?)?;
    /// batch.commit()?;
    ///
    /// assert_eq!(all.merge(&laptop.read()?)?.added, 1);
    /// assert_eq!(all.merge(&laptop.read()?)?.added, 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn merge(&self, source: &Snapshot) -> Result<Merger> {
        self.merge_with(source, go_on)
    }

    /// Like [`Db::merge`], and calls `observe` often, from any thread. If that breaks, the merge ends with
    /// [`Error::Cancelled`].
    pub fn merge_with(
        &self,
        source: &Snapshot,
        observe: impl Fn(CareProgress) -> ControlFlow<()> + Sync,
    ) -> Result<Merger> {
        if source.space() != self.space() {
            return Err(Error::WrongSpace { store: self.space().clone(), given: source.space().to_string() });
        }
        let observer = Observer(&observe);
        let mut merger = self.merge_items(source, observer, |_, _| Ok(true))?;
        let mut batch = self.write()?;
        let decisions = Decisions::of_catalog(&source.view)?;
        let new = decisions
            .iter()
            .filter_map(|(decision, holds)| merger.adopt(&batch, decision, holds).transpose());
        for decision in new.collect::<Result<Vec<_>>>()? {
            batch.decide(decision)?;
        }
        batch.commit_deferred()?;
        observer.maintain(self).map(|()| merger)
    }

    /// Adds the items of a worker's store, and matches nothing. A name that is here already was ingested since.
    #[cfg(feature = "ffmpeg")]
    pub(crate) fn merge_share(
        &self,
        source: &Snapshot,
        observe: impl Fn(CareProgress) -> ControlFlow<()> + Sync,
    ) -> Result<()> {
        self.merge_items(source, Observer(&observe), |known, name| Ok(known.occurrence(name)?.is_none()))
            .map(drop)
    }

    /// `is_wanted` is asked with this store and each name of the source.
    fn merge_items(
        &self,
        source: &Snapshot,
        observer: Observer,
        is_wanted: impl Fn(&Snapshot, &Name) -> Result<bool>,
    ) -> Result<Merger> {
        self.join_coordinates(source)?;
        let (mut merger, count) = (Merger::default(), source.totals()?.next_content);
        let (meter, mut ids) = (observer.meter(CareStage::Copying, count.into()), (0..count).map(ContentId));
        while ids.len() > 0 {
            let (known, mut parcels, mut bytes) = (self.read()?, Vec::new(), 0);
            while parcels.len() < BATCH_CONTENTS
                && bytes < BATCH_BYTES
                && let Some(id) = ids.next()
            {
                meter.advance(1)?;
                if source.entry(id)?.is_live {
                    let record = source.record(id)?;
                    let content = (!known.has_content(record.hash)?).then(|| source.load(id)).transpose()?;
                    bytes += content.as_ref().map_or(0, |_| record.rows_bytes(self.space()));
                    let mut occurrences = Vec::new();
                    for occurrence in source.occurrences_of(id)? {
                        if is_wanted(&known, &occurrence.name)? {
                            occurrences.push(source.resolve(occurrence)?);
                        }
                    }
                    parcels.push(Parcel { id, hash: record.hash, content, occurrences });
                }
            }
            drop(known);
            let mut batch = self.write()?;
            parcels.into_iter().try_for_each(|parcel| merger.add(&mut batch, parcel, source))?;
            batch.commit_deferred()?;
        }
        Ok(merger)
    }

    fn join_coordinates(&self, source: &Snapshot) -> Result<()> {
        let theirs = source.coordinates()?;
        if theirs.names().is_empty() {
            return Ok(());
        }
        let mut batch = self.write()?;
        let mut coordinates = batch.coordinates()?;
        coordinates.join(&theirs)?;
        batch.set_coordinates(&coordinates)?;
        batch.commit_deferred()
    }
}

impl Merger {
    fn add(&mut self, batch: &mut Batch, parcel: Parcel, source: &Snapshot) -> Result<()> {
        let Parcel { id, hash, mut content, occurrences } = parcel;
        for mut occurrence in occurrences {
            let own = batch.name_for(&occurrence)?;
            let given = std::mem::replace(&mut occurrence.name, own);
            let mut present = batch.item(&occurrence.name)?;
            if present.as_ref().is_some_and(|item| item.hash != hash) {
                occurrence.name = suffixed(&occurrence.name, hash);
                present = batch.item(&occurrence.name)?;
            }
            if occurrence.name != given {
                self.renamed.push((given, occurrence.name.clone()));
            }
            match present {
                Some(item) if item.hash != hash => return Err(Error::NameTaken(item.name)),
                Some(item) => {
                    self.unchanged += 1;
                    if occurrence.metadata.keys().any(|key| !item.metadata.contains_key(key)) {
                        occurrence.metadata.extend(item.metadata);
                        batch.set_metadata(item.name, occurrence.metadata)?;
                    }
                }
                None => {
                    self.added += 1;
                    batch.replace_lazily(occurrence, hash, || {
                        content.take().map_or_else(|| source.load(id), Ok)
                    })?;
                }
            }
        }
        Ok(())
    }

    /// The decision in this store's names, unless the store has one of its own on the matter. Only those that hold count.
    fn adopt(&mut self, batch: &Batch, mut decision: Decision, holds: bool) -> Result<Option<Decision>> {
        let is_decided = match &mut decision {
            Decision::Retirement(hash, _) => batch.view.get(RETIRED, hash)?.is_some(),
            Decision::Verdict(VerdictRecord::Pair(a, b, verdict)) => {
                let own = batch.verdict_between(*a, *b)?;
                self.overruled += u64::from(holds && own.is_some_and(|own| own != *verdict));
                own.is_some()
            }
            Decision::Verdict(VerdictRecord::Keep(hash, name)) => {
                let renamed = suffixed(name, *hash);
                if batch.item(&*name)?.is_some_and(|item| item.hash != *hash)
                    && batch.item(&renamed)?.is_some()
                {
                    *name = renamed;
                }
                batch.choice_of(*hash)?.is_some()
            }
            Decision::Verdict(VerdictRecord::UndoPair(..) | VerdictRecord::UndoKeep(_)) => true,
        };
        self.decisions += u64::from(holds && !is_decided);
        Ok((!is_decided).then_some(decision))
    }
}

/// The name for an item whose own stands for other content.
fn suffixed(name: &Name, hash: ContentHash) -> Name {
    Name::from([name.as_bytes(), b"@", &hash.to_string().as_bytes()[..SUFFIX_DIGITS]].concat())
}
