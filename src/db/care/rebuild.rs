//! The next generation of a store, written from a survey of this one.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use super::damage::{Loss, LossKind};
use super::progress::{CareStage, Observer};
use super::survey::{Survey, found_name};
use crate::db::content::ContentId;
use crate::db::records::{self, COLUMNS, Decision, THUMBNAILS, VerdictRecord};
use crate::db::segments::STEMS;
use crate::db::tables::HASHES;
use crate::db::{Batch, Content, Db, Error, Name, Occurrence, Result};
use crate::points::{ContentHash, Space};
use crate::store::{RebuildLock, Store, encode};

/// The contents of one commit, whose catalog entries wait in memory.
pub(super) const BATCH_CONTENTS: usize = 4096;

/// Each thread loads this many videos at a time, since their points take a while to compute.
const VIDEOS_PER_THREAD: usize = 4;

/// About what an item takes in small records, their echoes and the catalog, and a video in the index.
const ITEM_BYTES: u64 = 600;
const INDEXED_BYTES: u64 = 2000;

/// An empty catalog, and a margin.
const BASE_BYTES: u64 = 4 << 20;

/// A catalog below this shrinks in a moment, and the free pages of a few commits are much of it.
const SMALL_CATALOG_BYTES: u64 = 4 << 20;

/// Each kept content's new id, by its old one. The order is the same.
pub(super) type Renumbering = BTreeMap<ContentId, ContentId>;

/// The stems of all of a store's column files.
pub(super) fn all_stems() -> Vec<&'static str> {
    [&COLUMNS[..], &STEMS].concat()
}

impl Survey {
    /// Creates the next generation with all that is left of this one, the index aside, and tells what is not.
    pub(super) fn rebuild(
        &self,
        store: &Store,
        lock: &RebuildLock,
        observer: Observer,
    ) -> Result<(Db, Renumbering, Vec<Loss>)> {
        store.remove_stage(lock)?;
        check_room(store, self.needed_bytes())?;
        let first = (records::SPACE, &encode(&self.space)?[..]);
        let stage = Db::new(store.create_stage(lock, records::columns_of(&self.space), first)?)?;
        self.copy_decisions(&stage)?;
        let (renumbering, mut losses) = self.copy_items(&stage, observer)?;
        stage.carry_derived(self.catalog.as_ref().ok(), &renumbering, observer)?;
        losses.extend(self.copy_nameless(&stage)?);
        losses.extend(self.unsealed.iter().cloned());
        losses.sort();
        Ok((stage, renumbering, losses))
    }

    fn needed_bytes(&self) -> u64 {
        let (mut rows_bytes, mut thumbnails_bytes, mut contents) = (0, 0, 0);
        for record in self.ledger.by_content().into_keys().filter_map(|id| self.record(id)) {
            rows_bytes += record.rows_bytes(&self.space) as u64;
            let thumbnails = record.video.thumbnails_at().zip(self.salvage.columns.get(THUMBNAILS.0));
            thumbnails_bytes += thumbnails.map_or(0, |(at, column)| column.stated_bytes(at));
            contents += 1;
        }
        // A segment is written before those that it replaces are deleted.
        let index_bytes =
            if self.space == Space::video() { 2 * (rows_bytes + contents * INDEXED_BYTES) } else { 0 };
        BASE_BYTES + self.ledger.items.len() as u64 * ITEM_BYTES + rows_bytes + thumbnails_bytes + index_bytes
    }

    /// Before any content, so that they regroup nothing.
    fn copy_decisions(&self, stage: &Db) -> Result<()> {
        let mut batch = stage.write()?;
        let mut names = None;
        for (mut decision, _) in self.ledger.decisions.iter() {
            // A removed item's name must not live on in a choice.
            if let Decision::Verdict(VerdictRecord::Keep(_, name)) = &mut decision {
                let live = || self.ledger.items.values().map(|line| &line.name).collect::<HashSet<_>>();
                if !names.get_or_insert_with(live).contains(&*name) {
                    *name = Name::from("");
                }
            }
            batch.decide(decision)?;
        }
        batch.commit_deferred()
    }

    fn copy_items(&self, stage: &Db, observer: Observer) -> Result<(Renumbering, Vec<Loss>)> {
        let contents: Vec<_> = self.ledger.by_content().into_iter().collect();
        let meter = observer.meter(CareStage::Copying, contents.len() as u64);
        let (mut renumbering, mut losses) = (Renumbering::new(), Vec::new());
        let at_once =
            if stage.shared.holds_video { VIDEOS_PER_THREAD * rayon::current_num_threads() } else { 1 };
        for of_batch in contents.chunks(BATCH_CONTENTS) {
            let mut batch = stage.write()?;
            for some in of_batch.chunks(at_once) {
                let loaded: Vec<_> = match some {
                    [(id, _)] => vec![self.content(*id)],
                    _ => stage
                        .shared
                        .workers
                        .run(|| Ok(some.par_iter().map(|(id, _)| self.content(*id)).collect()))?,
                };
                for ((id, lines), content) in some.iter().zip(loaded) {
                    let Some(content) = content else {
                        losses.extend(
                            lines.iter().map(|it| Loss { name: it.name.clone(), kind: LossKind::Content }),
                        );
                        continue;
                    };
                    let new_id = batch.add_content(&content)?;
                    for line in lines {
                        let (occurrence, is_whole) = self.occurrence(line);
                        losses.extend(
                            (!is_whole).then(|| Loss { name: line.name.clone(), kind: LossKind::Details }),
                        );
                        batch.put(occurrence, new_id)?;
                    }
                    renumbering.insert(*id, new_id);
                }
                meter.advance(some.len() as u64)?;
            }
            batch.commit_deferred()?;
        }
        Ok((renumbering, losses))
    }

    fn copy_nameless(&self, stage: &Db) -> Result<Vec<Loss>> {
        let (mut batch, mut losses) = (stage.write()?, Vec::new());
        for content in self.nameless.iter().filter_map(|&id| self.content(id)) {
            if !batch.has_content(content.hash())? {
                let name = found_name(content.hash());
                batch.replace(&name, content)?;
                losses.push(Loss { name, kind: LossKind::Name });
            }
        }
        batch.commit_deferred().map(|()| losses)
    }
}

impl Db {
    /// Ends a new generation with the batch that follows the old one's last, and closes it.
    pub(super) fn close_stage(self, last_batch: u64) -> Result<()> {
        let mut batch = self.write()?;
        batch.draft.view.follow_batch(last_batch);
        // Only a batch with a record in it is sealed.
        batch.append(records::SPACE, self.space())?;
        batch.commit_deferred()?;
        let store = &self.shared.store;
        Ok(if store.catalog_bytes()? < SMALL_CATALOG_BYTES { store.shrink_catalog() } else { Ok(()) }?)
    }
}

impl Batch<'_> {
    /// Like [`Batch::replace`], but loads the content only if it is new.
    pub(super) fn replace_lazily(
        &mut self,
        occurrence: Occurrence,
        hash: ContentHash,
        load: impl FnOnce() -> Result<Content>,
    ) -> Result<()> {
        match self.draft.view.get(HASHES, &hash)? {
            Some(id) => self.put(occurrence, id),
            None => self.replace(occurrence, load()?),
        }
    }
}

pub(super) fn check_room(store: &Store, needed_bytes: u64) -> Result<()> {
    match store.free_bytes().filter(|&free_bytes| free_bytes < needed_bytes) {
        Some(free_bytes) => Err(Error::NoRoom { path: store.path().to_owned(), needed_bytes, free_bytes }),
        None => Ok(()),
    }
}
