//! A fixed state of a database, and the items in it.

use std::fmt;
use std::sync::Arc;

use super::content::ContentId;
use super::handle::Shared;
use super::records::{self, OccurrenceRecord, RootId, RootRecord};
use super::schema::Records;
use super::tables::{HASHES, NAMES, OCCURRENCES, ROOTS, TOTALS, Totals};
use super::{Content, Error, Item, Name, Occurrence, Result, Root};
use crate::points::{ContentHash, Space};
use crate::store::{Offset, View};

/// A store as of one commit. It is cheap to take, and can be shared between threads.
///
/// While a snapshot lives, the catalog cannot reuse the space that later commits free, so take a new one
/// for each job.
///
/// ```
/// # use simdb::{Db, PointSet, Space};
/// # let folder = tempfile::tempdir()?;
/// # let db = Db::create(folder.path(), Space::euclidean(1))?;
/// let before = db.read()?;
/// let mut batch = db.write()?;
/// batch.insert("a", PointSet::from_rows(&[[1.0], [2.0]])?)?;
/// batch.commit()?;
///
/// assert_eq!(before.item("a")?, None);
/// assert_eq!(db.read()?.item("a")?.map(|item| item.point_count), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Snapshot {
    pub(super) view: View,
    pub(super) shared: Arc<Shared>,
    /// Whether it is a writer's, who holds the turn.
    pub(super) is_draft: bool,
    /// Set by a batch, which changes them with each item and stores them once.
    pub(super) new_totals: Option<Totals>,
}

impl Snapshot {
    /// The kind of point that the store holds.
    pub fn space(&self) -> &Space {
        &self.shared.space
    }

    /// The item of this name, if there is one.
    pub fn item(&self, name: impl Into<Name>) -> Result<Option<Item>> {
        self.occurrence(&name.into())?.map(|occurrence| self.describe(occurrence)).transpose()
    }

    /// Every item, in the order of their names. They are read as they are asked for.
    pub fn items(&self) -> impl Iterator<Item = Result<Item>> + '_ {
        self.items_from("".into())
    }

    /// The items whose names start so, in the order of their names.
    pub fn items_starting(&self, prefix: &Name) -> Result<Vec<Item>> {
        self.items_from(prefix.clone()).collect()
    }

    pub(super) fn items_from(&self, prefix: Name) -> impl Iterator<Item = Result<Item>> + '_ {
        self.view.stream(NAMES, &prefix).map(|entry| self.describe(self.occurrence_at(entry?.1.0)?))
    }

    /// The items that have this content, oldest first.
    pub fn items_with(&self, hash: ContentHash) -> Result<Vec<Item>> {
        self.view.get(HASHES, &hash)?.map_or(Ok(Vec::new()), |id| self.items_of(id))
    }

    /// Whether this content is stored, so that [`Batch::insert_known`](super::Batch::insert_known) takes it.
    pub fn has_content(&self, hash: ContentHash) -> Result<bool> {
        Ok(self.view.get(HASHES, &hash)?.is_some())
    }

    /// The video or the points stored under this name.
    pub fn content(&self, name: impl Into<Name>) -> Result<Content> {
        let name = name.into();
        let (_, content_at) = self.view.get(NAMES, &name)?.ok_or(Error::UnknownName(name))?;
        self.view.content(self.space(), &self.view.small(content_at, records::CONTENT)?)
    }

    /// The contents before this are committed. A batch's own numbers go to others if it is abandoned.
    pub(super) fn committed_end(&self) -> Result<u32> {
        let committed = self.is_draft.then(|| self.shared.store.read()).transpose()?;
        Ok(committed.as_ref().unwrap_or(&self.view).get(TOTALS, &())?.unwrap_or_default().next_content)
    }

    /// Runs parallel work: on the caller's threads, unless this is a writer's and so holds the lock.
    pub(super) fn in_parallel<T: Send>(&self, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        if self.is_draft { self.shared.writers.run(job) } else { job() }
    }

    pub(super) fn holds_video(&self) -> bool {
        self.shared.holds_video
    }

    pub(super) fn totals(&self) -> Result<Totals> {
        self.new_totals.map_or_else(|| Ok(self.view.get(TOTALS, &())?.unwrap_or_default()), Ok)
    }

    pub(super) fn occurrence(&self, name: &Name) -> Result<Option<OccurrenceRecord>> {
        self.view.get(NAMES, name)?.map(|(at, _)| self.occurrence_at(at)).transpose()
    }

    pub(super) fn named(&self, name: &Name) -> Result<OccurrenceRecord> {
        self.occurrence(name)?.ok_or_else(|| Error::UnknownName(name.clone()))
    }

    pub(super) fn occurrences_of(&self, id: ContentId) -> Result<Vec<OccurrenceRecord>> {
        self.view.scan(OCCURRENCES, &id)?.into_iter().map(|(_, at)| self.occurrence_at(at)).collect()
    }

    pub(super) fn oldest_name(&self, id: ContentId) -> Result<Option<Name>> {
        self.view
            .stream(OCCURRENCES, &id)
            .next()
            .map(|entry| Ok(self.occurrence_at(entry?.1)?.name))
            .transpose()
    }

    pub(super) fn items_of(&self, id: ContentId) -> Result<Vec<Item>> {
        self.occurrences_of(id)?.into_iter().map(|occurrence| self.describe(occurrence)).collect()
    }

    pub(super) fn occurrence_at(&self, at: Offset) -> Result<OccurrenceRecord> {
        self.view.small(at, records::OCCURRENCE)
    }

    pub(super) fn describe(&self, occurrence: OccurrenceRecord) -> Result<Item> {
        let content = self.record(occurrence.content)?;
        let Occurrence { name, metadata, place, stamp } = self.resolve(occurrence)?;
        Ok(Item {
            name,
            metadata,
            place,
            stamp,
            hash: content.hash,
            point_count: content.point_count,
            facts: content.video.facts().cloned(),
        })
    }

    pub(super) fn root(&self, id: RootId) -> Result<Root> {
        Ok(self.view.small::<RootRecord>(self.view.require(ROOTS, &id)?, records::ROOT)?.root)
    }

    pub(super) fn resolve(&self, record: OccurrenceRecord) -> Result<Occurrence> {
        self.view.occurrence(record, |root| Ok(self.view.require(ROOTS, &root)?))
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("path", &self.shared.store.path()).finish_non_exhaustive()
    }
}
