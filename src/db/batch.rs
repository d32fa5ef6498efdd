//! Changes to a database that become durable together.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::{ControlFlow, Deref};

use serde::Serialize;

use super::content::ContentId;
use super::graph::Disturbance;
use super::maintenance::Patience;
use super::records::{self, OccurrenceRecord, PlaceRecord, RootId, RootRecord};
use super::schema::Echo;
use super::tables::{FAILURES, HASHES, NAMES, OCCURRENCES, ROOT_IDS, ROOTS, TOTALS};
use super::{
    Content, Db, Error, MaintenanceProgress, Metadata, Name, Occurrence, Place, Result, Root, Snapshot,
};
use crate::points::ContentHash;
use crate::store::{Kind, Offset, Turn, encode};

/// One writer's changes: all of them are committed, or none. Dropping a batch abandons it.
///
/// A batch is also a [`Snapshot`] that shows its own changes, so a check and an insertion are one step.
/// A call that fails leaves the items as they were, and the batch can go on.
///
/// ```
/// # use simdb::{Db, Occurrence, PointSet, Space};
/// # let folder = tempfile::tempdir()?;
/// # let db = Db::create(folder.path(), Space::euclidean(1))?;
/// let upload = PointSet::from_rows(&[[1.0], [2.0]])?;
/// let mut batch = db.write()?;
/// if batch.search(&upload).filter("tenant", 7).within(0.1).run()?.is_empty() {
///     batch.insert(Occurrence::new("upload-42").with("tenant", 7), upload)?;
/// }
/// batch.commit()?;
/// # assert!(db.read()?.item("upload-42")?.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a batch does nothing until it is committed"]
pub struct Batch<'db> {
    db: &'db Db,
    pub(super) draft: Snapshot,
    turn: Turn<'db>,
    echo: Echo,
    /// Content that may have no occurrence left. It is judged at the commit, so that a move, which is a
    /// removal and an insertion, keeps its matches.
    endangered: BTreeSet<ContentId>,
    pub(super) disturbance: Disturbance,
    /// The contents that it was given, and their points.
    added: (u64, u64),
    /// Whether all of its records are a person's decisions; `None` until it has one.
    only_decides: Option<bool>,
}

impl<'db> Batch<'db> {
    pub(super) fn new(db: &'db Db, turn: Turn<'db>, draft: Snapshot) -> Batch<'db> {
        Batch {
            db,
            echo: Echo::new(&draft),
            draft,
            turn,
            endangered: BTreeSet::new(),
            disturbance: Disturbance::default(),
            added: (0, 0),
            only_decides: None,
        }
    }

    /// Stores a video or a point set under a new name. Content that is known is not stored again.
    pub fn insert(&mut self, name: impl Into<Occurrence>, content: impl Into<Content>) -> Result<()> {
        self.put_new(self.unused(name.into())?, None, &content.into())
    }

    /// Like [`Batch::insert`], but takes the place of any item of that name, metadata and all.
    pub fn replace(&mut self, name: impl Into<Occurrence>, content: impl Into<Content>) -> Result<()> {
        let occurrence = name.into();
        let former = self.occurrence(&occurrence.name)?;
        self.put_new(occurrence, former, &content.into())
    }

    /// Gives stored content another name, as for a file that is identical to a stored one.
    pub fn insert_known(&mut self, name: impl Into<Occurrence>, hash: ContentHash) -> Result<()> {
        self.replace_known(self.unused(name.into())?, hash)
    }

    /// Like [`Batch::insert_known`], but takes the place of any item of that name.
    pub fn replace_known(&mut self, name: impl Into<Occurrence>, hash: ContentHash) -> Result<()> {
        let content = self.draft.view.get(HASHES, &hash)?.ok_or(Error::UnknownContent(hash))?;
        self.put(name.into(), content)
    }

    /// Replaces an item's metadata, and nothing else.
    pub fn set_metadata(&mut self, name: impl Into<Name>, metadata: Metadata) -> Result<()> {
        let occurrence = self.named(&name.into())?;
        self.note_name(&occurrence, 0);
        self.write(&OccurrenceRecord { metadata, ..occurrence })
    }

    /// Removes an item. Content that has no name left at the commit is no longer found or clustered.
    pub fn remove(&mut self, name: impl Into<Name>) -> Result<()> {
        let (occurrence, mut totals) = (self.named(&name.into())?, self.totals()?);
        self.append(records::REMOVAL, &occurrence.id)?;
        self.draft.view.remove(NAMES, &occurrence.name);
        self.draft.view.remove(FAILURES, &occurrence.name);
        self.note_name(&occurrence, -1);
        self.detach(&occurrence);
        totals.occurrences -= 1;
        self.draft.new_totals = Some(totals);
        Ok(())
    }

    /// Makes the changes durable and searchable, then runs [`Db::maintain`] so that clusters are current.
    ///
    /// In a large store it does not wait for work that is out of proportion to the batch: a build of the index over
    /// more than 262,144 points and 64 times its own, or a like backlog that another thread or process is matching.
    /// A background thread then finishes the job, with the same results. Until it has,
    /// [`Info::pending`](super::Info::pending) counts the items that are in no cluster yet; [`Db::maintain`] waits for them.
    ///
    /// Verdicts regroup within the commit itself. A batch that has nothing else waits for no maintenance.
    pub fn commit(self) -> Result<()> {
        self.commit_with(|_| ControlFlow::Continue(()))
    }

    /// Like [`Batch::commit`], and calls `observe` as [`Db::maintain_with`] does. If that breaks, the batch is
    /// committed all the same, and the error is [`Error::AfterCommit`].
    pub fn commit_with(self, observe: impl Fn(MaintenanceProgress) -> ControlFlow<()> + Sync) -> Result<()> {
        if self.only_decides == Some(true) {
            return self.commit_deferred();
        }
        let (db, patience) = (self.db, Patience::after(self.added.0, self.added.1));
        self.commit_deferred()?;
        db.maintain_or_hand_over(patience, &observe).map_err(|cause| Error::AfterCommit(Box::new(cause)))
    }

    /// Makes the changes durable and searchable. New items join no cluster until [`Db::maintain`] runs.
    pub fn commit_deferred(mut self) -> Result<()> {
        for &id in &self.endangered {
            if self.draft.view.stream(OCCURRENCES, &id).next().transpose()?.is_none() {
                self.draft.disconnect(id, &mut self.disturbance)?;
                self.draft.bury(id)?;
            }
        }
        self.draft.settle(self.disturbance)?;
        if let Some(totals) = self.draft.new_totals {
            self.draft.view.put(TOTALS, &(), &totals)?;
        }
        self.echo.write(&mut self.draft, true)?;
        Ok(self.turn.commit(self.draft.view)?)
    }

    pub(super) fn append(&mut self, kind: Kind, record: &impl Serialize) -> Result<Offset> {
        self.make_room()?;
        let is_decision = matches!(kind, records::VERDICT | records::RETIREMENT);
        self.only_decides = Some(is_decision && self.only_decides != Some(false));
        self.echo.append(&mut self.draft, kind, record)
    }

    /// The caller gives it a name next.
    pub(super) fn add_content(&mut self, content: &Content) -> Result<ContentId> {
        self.make_room()?;
        self.added = (self.added.0 + 1, self.added.1 + content.point_count() as u64);
        self.draft.add_content(content, &mut self.echo)
    }

    /// Bounds the batch's memory.
    fn make_room(&mut self) -> Result<()> {
        if self.echo.is_full() {
            self.echo.write(&mut self.draft, false)?;
        }
        Ok(self.turn.spill(&mut self.draft.view)?)
    }

    fn unused(&self, occurrence: Occurrence) -> Result<Occurrence> {
        match self.draft.view.get(NAMES, &occurrence.name)? {
            Some(_) => Err(Error::NameTaken(occurrence.name)),
            None => Ok(occurrence),
        }
    }

    fn put_new(
        &mut self,
        occurrence: Occurrence,
        former: Option<OccurrenceRecord>,
        content: &Content,
    ) -> Result<()> {
        let content = self.add_content(content)?;
        self.put_over(occurrence, former, content).inspect_err(|_| _ = self.endangered.insert(content))
    }

    pub(super) fn put(&mut self, occurrence: Occurrence, content: ContentId) -> Result<()> {
        let former = self.occurrence(&occurrence.name)?;
        self.put_over(occurrence, former, content)
    }

    /// `former` is the item that has the name now.
    fn put_over(
        &mut self,
        occurrence: Occurrence,
        former: Option<OccurrenceRecord>,
        content: ContentId,
    ) -> Result<()> {
        let Occurrence { name, metadata, place, stamp } = occurrence;
        let place = place.map(|place| self.place_record(place)).transpose()?;
        let mut totals = self.totals()?;
        let id = former.as_ref().map_or(totals.next_occurrence, |former| former.id);
        if former.is_none() {
            totals.next_occurrence = id.checked_add(1).ok_or(Error::Full)?;
            totals.occurrences += 1;
        }
        let has_failed = self.draft.view.get(FAILURES, &name)?.is_some();

        let record = OccurrenceRecord { id, content, name, metadata, place, stamp };
        self.write(&record)?;
        self.note_name(&record, 1);
        if let Some(former) = former {
            self.note_name(&former, -1);
            if former.content != content {
                self.detach(&former);
            }
        }
        if has_failed {
            self.draft.view.remove(FAILURES, &record.name);
        }
        self.draft.new_totals = Some(totals);
        Ok(())
    }

    fn write(&mut self, occurrence: &OccurrenceRecord) -> Result<()> {
        let content_at = self.draft.entry(occurrence.content)?.record_at;
        let at = self.append(records::OCCURRENCE, occurrence)?;
        self.draft.view.put(NAMES, &occurrence.name, &(at, content_at))?;
        Ok(self.draft.view.put(OCCURRENCES, &(occurrence.content, occurrence.id), &at)?)
    }

    fn detach(&mut self, occurrence: &OccurrenceRecord) {
        self.draft.view.remove(OCCURRENCES, &(occurrence.content, occurrence.id));
        self.endangered.insert(occurrence.content);
    }

    /// Notes that a video has one name more, one less, or as many as before.
    fn note_name(&mut self, occurrence: &OccurrenceRecord, more: i32) {
        if self.holds_video() {
            let names = self.disturbance.renamed.entry(occurrence.content).or_default();
            names.all += more;
            names.loose += more * i32::from(occurrence.is_loose());
        }
    }

    fn place_record(&mut self, place: Place) -> Result<PlaceRecord> {
        let Place { root, relative_path, inside } = place;
        Ok(PlaceRecord { root: self.root_id(root)?, relative_path, inside })
    }

    fn root_id(&mut self, root: Root) -> Result<RootId> {
        let key = encode(&root)?;
        if let Some(id) = self.draft.view.get(ROOT_IDS, &key)? {
            return Ok(id);
        }
        let mut totals = self.totals()?;
        let id = totals.next_root;
        totals.next_root = id.checked_add(1).ok_or(Error::Full)?;
        let at = self.append(records::ROOT, &RootRecord { id, root })?;
        self.draft.view.put(ROOTS, &id, &at)?;
        self.draft.view.put(ROOT_IDS, &key, &id)?;
        self.draft.new_totals = Some(totals);
        Ok(id)
    }
}

impl Deref for Batch<'_> {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.draft
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("db", self.db).finish_non_exhaustive()
    }
}
