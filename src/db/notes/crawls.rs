//! What an ingest remembers of archives and sidecars. All of it can be had again by reading them.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use serde::{Deserialize, Serialize};

use crate::db::{Batch, Failure, Inside, Metadata, Name, Place, Result, Root, Snapshot, Stamp};
use crate::points::ContentHash;
use crate::store::{Table, View};

pub(in crate::db) const ARCHIVES: Table<Name, ArchiveNote> = Table::new(52);
/// By the name of the video.
pub(in crate::db) const SIDECARS: Table<Name, SidecarNote> = Table::new(53);
/// The content that a revisit with this key stands for. It may have died since.
pub(in crate::db) const ORIGINALS: Table<OriginalKey, ContentHash> = Table::new(54);
/// Under each of its keys, and its name.
pub(in crate::db) const ORPHANS: Table<(OriginalKey, Name), Orphan> = Table::new(55);

/// Something that a revisit can know its original by.
pub(crate) type OriginalKey = [u8; 16];

/// How far an archive has been read.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ArchiveNote {
    /// Its size when it was last read from its start. It has only grown since.
    pub(crate) first_size_bytes: u64,
    /// The earliest and the latest time that it has had since.
    pub(crate) times_ns: [i64; 2],
    pub(crate) last_stamp: Stamp,
    /// That of the bytes that it had at its last stamp.
    pub(crate) fingerprint: ContentHash,
    /// Where the reader goes on, in the reader's own terms. Empty for the start.
    #[serde(with = "serde_bytes")]
    pub(crate) checkpoint: Vec<u8>,
    pub(crate) passed_bytes: u64,
    /// The ids of the members after the checkpoint. They are due to where the file ends, and may go if it grows.
    pub(crate) provisional: BTreeSet<Name>,
    /// Whether there is nothing more to be had from it, until it changes.
    pub(crate) is_complete: bool,
    /// With fewer items than this, one was removed.
    pub(crate) item_count: usize,
}

impl ArchiveNote {
    /// Whether what was read at this stamp is still part of the archive.
    pub(crate) fn covers(&self, stamp: &Stamp) -> bool {
        (self.first_size_bytes..=self.last_stamp.size_bytes).contains(&stamp.size_bytes)
            && (self.times_ns[0]..=self.times_ns[1]).contains(&stamp.modified_ns)
    }

    /// For an archive that has grown, or was moved.
    pub(crate) fn restamp(&mut self, now: Stamp) {
        let [earliest, latest] = self.times_ns;
        (self.last_stamp, self.times_ns) =
            (now, [earliest.min(now.modified_ns), latest.max(now.modified_ns)]);
    }
}

impl Name {
    /// Undoes [`Name::member`].
    pub(crate) fn id_in(&self, file: &Name) -> &[u8] {
        self.as_bytes().get(file.as_bytes().len() + 1..).unwrap_or_default()
    }
}

/// What was taken from a video's sidecars.
#[derive(Serialize, Deserialize)]
pub(crate) struct SidecarNote {
    /// Stands for their names and stamps.
    pub(crate) state: ContentHash,
    /// The keys of the metadata that they gave.
    pub(crate) keys: Vec<String>,
}

/// A revisit whose original is not stored: all of its item but the content.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Orphan {
    /// The name of its archive.
    pub(crate) file: Name,
    pub(crate) root: Root,
    pub(crate) relative_path: Name,
    pub(crate) inside: Inside,
    pub(crate) stamp: Stamp,
    pub(crate) metadata: Metadata,
    pub(crate) keys: Vec<OriginalKey>,
}

impl Orphan {
    pub(crate) fn place(&self) -> Place {
        let (root, relative_path) = (self.root.clone(), self.relative_path.clone());
        Place { root, relative_path, inside: Some(self.inside.clone()) }
    }
}

impl Snapshot {
    pub(crate) fn archive_note(&self, file: &Name) -> Result<Option<ArchiveNote>> {
        Ok(self.view.get(ARCHIVES, file)?)
    }

    /// Each with its last stamp.
    pub(crate) fn archives_without_items(&self) -> Result<Vec<(Name, Stamp)>> {
        let mut archives = Vec::new();
        for entry in self.view.stream(ARCHIVES, &()) {
            let (file, note) = entry?;
            if !self.has_members(&file) {
                archives.push((file, note.last_stamp));
            }
        }
        Ok(archives)
    }

    pub(crate) fn sidecar_note(&self, video: &Name) -> Result<Option<SidecarNote>> {
        Ok(self.view.get(SIDECARS, video)?)
    }

    /// The live content that has the first of these keys.
    pub(crate) fn original(&self, keys: &[OriginalKey]) -> Result<Option<ContentHash>> {
        for key in keys {
            match self.view.get(ORIGINALS, key)? {
                Some(hash) if self.has_content(hash)? => return Ok(Some(hash)),
                _ => {}
            }
        }
        Ok(None)
    }

    pub(crate) fn orphans(&self) -> Result<BTreeMap<Name, Orphan>> {
        Ok(self.view.scan(ORPHANS, &())?.into_iter().map(|((_, name), orphan)| (name, orphan)).collect())
    }

    /// Takes over the notes of an older generation, but none that would keep a trace of what was removed.
    pub(in crate::db) fn carry_crawls(&mut self, old: &View) -> Result<()> {
        for entry in old.stream(ARCHIVES, &()) {
            let (file, mut note) = entry?;
            for id in mem::take(&mut note.provisional) {
                let name = file.member(id.as_bytes());
                if self.occurrence(&name)?.is_some() || self.failure(&name)?.is_some() {
                    note.provisional.insert(id);
                }
            }
            if note.item_count == 0 || self.has_members(&file) {
                self.view.put(ARCHIVES, &file, &note)?;
            }
        }
        for entry in old.stream(SIDECARS, &()) {
            let (video, note) = entry?;
            if self.occurrence(&video)?.is_some() {
                self.view.put(SIDECARS, &video, &note)?;
            }
        }
        for entry in old.stream(ORIGINALS, &()) {
            let (key, hash) = entry?;
            if self.has_content(hash)? {
                self.view.put(ORIGINALS, &key, &hash)?;
            }
        }
        for entry in old.stream(ORPHANS, &()) {
            let (key, orphan) = entry?;
            if self.archive_note(&orphan.file)?.is_some_and(|note| note.covers(&orphan.stamp)) {
                self.view.put(ORPHANS, &key, &orphan)?;
            }
        }
        Ok(())
    }
}

impl Batch<'_> {
    pub(crate) fn set_archive_note(&mut self, file: &Name, note: &ArchiveNote) -> Result<()> {
        Ok(self.draft.view.put(ARCHIVES, file, note)?)
    }

    /// Forgets how far a file was read as an archive, and which of its members failed.
    pub(crate) fn forget_archive(&mut self, file: &Name) -> Result<()> {
        if self.archive_note(file)?.is_some() {
            self.draft.view.remove(ARCHIVES, file);
            let failures: Vec<_> = self.member_failures(file).collect::<Result<_>>()?;
            failures.iter().for_each(|(name, _)| self.forget_failure(name));
        }
        Ok(())
    }

    pub(crate) fn set_sidecar_note(&mut self, video: &Name, note: &SidecarNote) -> Result<()> {
        Ok(self.draft.view.put(SIDECARS, video, note)?)
    }

    /// Records what has these keys, and takes out the orphans that were waiting for it.
    pub(crate) fn set_original(
        &mut self,
        keys: &[OriginalKey],
        hash: ContentHash,
    ) -> Result<Vec<(Name, Orphan)>> {
        let (view, mut orphans) = (&mut self.draft.view, Vec::new());
        for key in keys {
            view.put(ORIGINALS, key, &hash)?;
            for ((_, name), orphan) in view.scan(ORPHANS, key)? {
                orphan.keys.iter().for_each(|&key| view.remove(ORPHANS, &(key, name.clone())));
                orphans.push((name, orphan));
            }
        }
        Ok(orphans)
    }

    /// Takes a worker's notes on the files that have none here, and its originals. Gives the orphans that were waiting
    /// for those, each with its content.
    pub(crate) fn take_worker_crawls(
        &mut self,
        worker: &Snapshot,
    ) -> Result<Vec<(Name, Orphan, ContentHash)>> {
        for (file, note) in worker.view.scan(ARCHIVES, &())? {
            if self.archive_note(&file)?.is_none() {
                self.set_archive_note(&file, &note)?;
            }
        }
        for (video, note) in worker.view.scan(SIDECARS, &())? {
            if self.sidecar_note(&video)?.is_none() {
                self.set_sidecar_note(&video, &note)?;
            }
        }
        let mut adopted = Vec::new();
        for (key, hash) in worker.view.scan(ORIGINALS, &())? {
            adopted.extend(
                self.set_original(&[key], hash)?.into_iter().map(|(name, orphan)| (name, orphan, hash)),
            );
        }
        Ok(adopted)
    }

    pub(crate) fn set_orphan(&mut self, name: &Name, orphan: &Orphan) -> Result<()> {
        Ok(orphan
            .keys
            .iter()
            .try_for_each(|&key| self.draft.view.put(ORPHANS, &(key, name.clone()), orphan))?)
    }
}

impl Snapshot {
    /// The failures of an archive's members. Another file's own name can have a `#` in it.
    pub(crate) fn member_failures(&self, file: &Name) -> impl Iterator<Item = Result<(Name, Failure)>> {
        let file_bytes = file.as_bytes().len();
        self.failures_from(file.member("")).filter(move |entry| {
            entry.as_ref().map_or(true, |(name, it)| name.as_bytes().len() <= file_bytes + it.suffix_bytes)
        })
    }
}
