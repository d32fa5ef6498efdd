//! Reads an archive into jobs, from its checkpoint on.

use std::collections::HashSet;
use std::io;
use std::ops::ControlFlow;

use super::growth::{is_intact, opening};
use super::passage::{Member, Passage};
use crate::archive::{ArchiveCheckpoint, ArchiveEvent, ArchiveReader, ArchivedVideo, Revisit};
use crate::db::{ArchiveNote, Cause, Name, Refusal, Result, Snapshot, Stamp};
use crate::ingest::finding::{Finding, Stored};
use crate::ingest::input::Input;
use crate::ingest::job::Candidate;
use crate::ingest::scanner::Scanner;
use crate::store::{decode, encode};

/// One reading of an archive.
struct Visit<'i> {
    input: &'i Input,
    note: ArchiveNote,
    /// The last that holds however the file goes on, unless it is the note's.
    checkpoint: Option<ArchiveCheckpoint>,
    /// Whether the events have begun that are due to where the file ends.
    is_at_end: bool,
    /// The ids of the members that were met.
    met: HashSet<Name>,
    /// What is left of the input's part in the progress.
    unplanned_bytes: u64,
}

impl<'i> Scanner<'_, 'i> {
    /// False if the file is no archive.
    pub(in crate::ingest) fn take_archive(&mut self, input: &'i Input, stamp: Stamp) -> Result<bool> {
        let snapshot = if input.is_known { self.reader.target.read()? } else { None };
        let stored = snapshot.map(|it| self.trusted_note(&it, input)).transpose()?.flatten();
        let mut unplanned_bytes = input.unread_bytes;
        if let Some(note) = stored.as_ref().filter(|it| it.is_complete && it.last_stamp.is_unchanged(&stamp))
        {
            return self.recall(input, note, None).map(|()| true);
        }
        let opened = ArchiveReader::open(&input.path)
            .and_then(|archive| Ok((opening(&input.path, stamp, stored, archive.is_warc())?, archive)));
        match opened {
            Err(cause) if cause.kind() == io::ErrorKind::InvalidData => return Ok(false),
            Err(cause) => self.push(input, Finding::Read(stamp, Err(cause.into()))),
            Ok((_, archive)) if input.is_growing && !archive.is_warc() => {}
            Ok(_) if self.reader.is_dry => {
                self.push(input, Finding::Foreseen(Some("an archive; a dry run does not look inside")));
            }
            Ok((note, archive)) => {
                let archive = decode(&note.checkpoint).into_iter().fold(archive, ArchiveReader::resume);
                let (checkpoint, met) = Default::default();
                let mut visit = Visit { input, note, checkpoint, is_at_end: false, met, unplanned_bytes };
                self.visit(archive, &mut visit)?;
                unplanned_bytes = visit.unplanned_bytes;
            }
        }
        self.job.planned_bytes += unplanned_bytes;
        Ok(true)
    }

    /// An archive is read from its start again if it has lost an item, or if its failures are to be tried again.
    fn trusted_note(&self, snapshot: &Snapshot, input: &Input) -> Result<Option<ArchiveNote>> {
        let Some(note) = snapshot.archive_note(&input.name)? else { return Ok(None) };
        let is_retried = self.reader.retry_failed && snapshot.member_failures(&input.name).next().is_some();
        let is_whole = snapshot.members(&input.name, &input.place()).count() >= note.item_count;
        Ok((is_whole && !is_retried).then_some(note))
    }

    fn visit(&mut self, archive: ArchiveReader, visit: &mut Visit<'i>) -> Result<()> {
        let (input, monitor, stamp) = (visit.input, self.reader.monitor, visit.note.last_stamp);
        let (mut passed_bytes, mut marked) = (visit.note.passed_bytes, self.mark(visit));
        let outcome = archive.read(&|| monitor.should_stop(), &mut |event, checkpoint| {
            visit.is_at_end |= checkpoint.is_provisional();
            // What depends on where the file ends would be decoded anew each time that it has grown.
            if marked.is_err() || (input.is_growing && visit.is_at_end) {
                return ControlFlow::Break(());
            }
            let bytes = checkpoint.passed_bytes().saturating_sub(passed_bytes).min(visit.unplanned_bytes);
            (passed_bytes, visit.unplanned_bytes) = (passed_bytes + bytes, visit.unplanned_bytes - bytes);
            self.job.planned_bytes += bytes;
            self.take_event(visit, event);
            if !visit.is_at_end {
                visit.checkpoint = Some(checkpoint);
            }
            if self.is_full() {
                marked = self.mark(visit);
                self.hand_over();
            }
            ControlFlow::Continue(())
        });
        marked?;
        match outcome {
            Ok(Some(_)) if is_intact(&input.path, stamp, visit.note.fingerprint) => {
                self.recall(input, &visit.note, Some(&visit.met))?;
                visit.note.provisional.retain(|id| visit.met.contains(id));
                visit.note.is_complete = true;
            }
            // The checkpoint may be of other bytes than the note's.
            Ok(Some(_)) => {
                self.push(input, Finding::Read(stamp, Err(Refusal::changed_meanwhile())));
                return Ok(());
            }
            Err(cause) if !monitor.was_stopped() => self.push(input, Finding::Read(stamp, Err(cause.into()))),
            Ok(None) if input.is_growing && visit.is_at_end => self.withdraw_failures(visit)?,
            Ok(None) | Err(_) => {}
        }
        self.mark(visit)
    }

    fn take_event(&mut self, visit: &mut Visit<'i>, event: ArchiveEvent) {
        let (input, stamp, fingerprint) = (visit.input, visit.note.last_stamp, visit.note.fingerprint);
        let mut meet = |id: Name| {
            let name = input.name.member(id.as_bytes());
            match visit.is_at_end {
                true => visit.note.provisional.insert(id.clone()),
                false => visit.note.provisional.remove(&id),
            };
            visit.met.insert(id);
            name
        };
        match event {
            ArchiveEvent::Video(ArchivedVideo {
                id,
                metadata,
                inside,
                is_partial,
                hash,
                bytes,
                keys,
                ..
            }) => {
                let member = Member::new(meet(id), metadata, inside, &keys);
                let (name, size_bytes) = (member.name.clone(), bytes.open().map_or(0, |it| it.size_bytes()));
                let is_intact = Box::new(move || is_intact(&input.path, stamp, fingerprint));
                let candidate = Candidate { name, bytes, size_bytes, hash, is_partial, is_intact };
                self.claim(input, candidate, move |reading| {
                    Finding::Archived(stamp, Box::new(Passage::Video(member, reading)))
                });
            }
            ArchiveEvent::Revisit(Revisit { id, metadata, inside, keys, may_be_video, .. }) => {
                // The millions of pages in a crawl must take no memory.
                let name = if may_be_video { meet(id) } else { input.name.member(id.as_bytes()) };
                self.pass(
                    input,
                    stamp,
                    Passage::Revisit(Member::new(name, metadata, inside, &keys), may_be_video),
                );
            }
            ArchiveEvent::Refusal { id, cause } => {
                self.pass(input, stamp, Passage::Refused(meet(id), cause.into()))
            }
            ArchiveEvent::Progress => {}
        }
    }

    /// Tells of what the store has from an archive. If that was read just now, the members that it `met` are told.
    fn recall(&mut self, input: &'i Input, note: &ArchiveNote, met: Option<&HashSet<Name>>) -> Result<()> {
        let (stamp, mut is_barren) = (note.last_stamp, met.is_none_or(HashSet::is_empty));
        let mut tell = |scanner: &mut Self, name: Name, its: Option<Stamp>, finding: Finding| {
            let id = Name::from(name.id_in(&input.name));
            if met.is_none_or(|met| !met.contains(&id)) {
                let is_withdrawn = met.is_some() && note.provisional.contains(&id);
                let is_current = its.is_some_and(|its| note.covers(&its)) && !is_withdrawn;
                is_barren &= !is_current;
                let stale = || Finding::Archived(stamp, Box::new(Passage::Stale(name)));
                scanner.push(input, if is_current { finding } else { stale() });
                scanner.hand_over_if_full();
            }
        };
        if let Some(snapshot) = self.reader.target.read()? {
            for item in snapshot
                .item(&input.name)?
                .map(Ok)
                .into_iter()
                .chain(snapshot.members(&input.name, &input.place()))
            {
                let item = item?;
                let (name, its) = (item.name.clone(), item.stamp);
                tell(self, name, its, Finding::Unchanged(vec![Stored::of(item, self.reader.metadata)]));
            }
            for entry in snapshot.member_failures(&input.name) {
                let (name, failure) = entry?;
                let passage = Passage::Remembered(name.clone(), failure.refusal);
                tell(self, name, failure.stamp, Finding::Archived(stamp, Box::new(passage)));
            }
        }
        if is_barren {
            self.push(input, Finding::Known(Refusal::new(Cause::NoVideo, "an archive that holds no video")));
        }
        Ok(())
    }

    /// Drops the failures that were due to where a file ended before it grew. Any that still hold are told again
    /// once it stands still.
    fn withdraw_failures(&mut self, visit: &Visit<'i>) -> Result<()> {
        let Some(snapshot) = self.reader.target.read()? else { return Ok(()) };
        for id in &visit.note.provisional {
            let name = visit.input.name.member(id.as_bytes());
            if snapshot.failure(&name)?.is_some() && snapshot.item(&name)?.is_none() {
                self.pass(visit.input, visit.note.last_stamp, Passage::Stale(name));
            }
        }
        Ok(())
    }

    fn mark(&mut self, visit: &mut Visit<'i>) -> Result<()> {
        if let Some(checkpoint) = visit.checkpoint.take() {
            (visit.note.passed_bytes, visit.note.checkpoint) =
                (checkpoint.passed_bytes(), encode(&checkpoint)?);
        }
        self.pass(visit.input, visit.note.last_stamp, Passage::Mark(visit.note.clone()));
        Ok(())
    }

    fn pass(&mut self, input: &'i Input, stamp: Stamp, passage: Passage) {
        self.push(input, Finding::Archived(stamp, Box::new(passage)));
    }
}

/// Whether a file is a WARC, or another archive with a video in its first `max_bytes`.
#[cfg(feature = "tables")]
pub(in crate::ingest) fn holds_video(
    path: &std::path::Path,
    max_bytes: u64,
    should_stop: &dyn Fn() -> bool,
) -> bool {
    let Ok(archive) = ArchiveReader::open(path) else { return false };
    if archive.is_warc() {
        return true;
    }
    let mut is_found = false;
    let mut look = |event, checkpoint: ArchiveCheckpoint| {
        is_found |= matches!(event, ArchiveEvent::Video(_));
        let is_over = is_found || checkpoint.passed_bytes() > max_bytes;
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    archive.read(should_stop, &mut look).ok();
    is_found
}
