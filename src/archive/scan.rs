//! The state of one reading, and what all formats do alike.

use std::cell::Cell;
use std::io::{BufRead, Write};
use std::ops::ControlFlow;

use super::checkpoint::{ArchiveCheckpoint, Trail};
use super::event::{ArchiveEvent, ArchiveRefusal, ArchivedVideo, RecordKey};
use super::join::Shelf;
use super::kind::Format;
use super::limits::*;
use super::opener::Opener;
use super::stream::Stream;
use super::watch::{Flow, Halt};
use crate::db::{Inside, Metadata, Piece};
use crate::points::ContentHash;
use crate::source::{Bytes, explain, spool};

/// So much of the file passes between events, at about the most.
const PROGRESS_BYTES: u64 = 32 << 20;

/// The member that is being read.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// Its name, after those of the archives around it.
    pub(super) name: Vec<u8>,
    /// What the names of its own members start with.
    pub(super) prefix: Vec<u8>,
    pub(super) metadata: Metadata,
    /// Whether it lies in a crawled body. Crawlers cut large downloads off, which is no damage to the crawl.
    pub(super) is_download: bool,
}

impl Scope {
    pub(super) fn member(&self, name: &[u8]) -> Scope {
        let name = [&self.prefix, name].concat();
        Scope { prefix: [&name[..], b"#"].concat(), name, ..self.clone() }
    }
}

/// A video's bytes, as they went by.
pub(super) struct Capture {
    pub(super) piece: Piece,
    /// `None` if they unpack to too much, or if the event will not be told.
    pub(super) kept: Option<(Bytes, ContentHash)>,
    /// Their CRC-32, if they were kept.
    pub(super) checksum: u32,
    pub(super) is_partial: bool,
}

pub(super) struct Scan<'a> {
    pub(super) opener: Opener<'a>,
    pub(super) trail: Trail,
    pub(super) shelf: Shelf,
    reach: &'a Cell<u64>,
    told_bytes: u64,
    file_bytes: u64,
    /// Whether the end of the file has had a say in an event.
    has_ended: bool,
    on_event: &'a mut dyn FnMut(ArchiveEvent, ArchiveCheckpoint) -> ControlFlow<()>,
}

impl<'a> Scan<'a> {
    pub(super) fn new(
        opener: Opener<'a>,
        trail: Trail,
        reach: &'a Cell<u64>,
        file_bytes: u64,
        on_event: &'a mut dyn FnMut(ArchiveEvent, ArchiveCheckpoint) -> ControlFlow<()>,
    ) -> Scan<'a> {
        Scan {
            opener,
            trail,
            shelf: Shelf::default(),
            reach,
            told_bytes: 0,
            file_bytes,
            has_ended: false,
            on_event,
        }
    }

    pub(super) fn run(mut self, format: Format, file: &mut Stream, name: Vec<u8>) -> Flow<ArchiveCheckpoint> {
        let read = self.container(format, file, &Scope { name, ..Scope::default() }).and_then(|()| {
            self.opener.watch.check()?;
            self.send(ArchiveEvent::Progress)?;
            self.has_ended = true;
            self.join()?;
            self.opener.watch.check()
        });
        if let Err(Halt::Overgrown) = read {
            let limit = format!("the archive unpacks to more than {MAX_TOTAL_EXPANSION} times its size");
            let id = self.trail.unique_id(b"rest");
            self.send(ArchiveEvent::Refusal { id, cause: ArchiveRefusal::Limit(limit) })?;
        } else {
            read?;
        }
        Ok(self.trail.checkpoint(self.file_bytes, false))
    }

    /// Reads an archive, which may lie in others.
    pub(super) fn container(&mut self, format: Format, stream: &mut Stream, scope: &Scope) -> Flow {
        if self.trail.depth() == MAX_NESTING {
            let limit = format!("archives are nested more than {MAX_NESTING} deep");
            return self.refuse(&scope.name, ArchiveRefusal::Limit(limit));
        }
        let start = self.trail.enter();
        match format {
            Format::Warc => self.warc(stream, start, scope),
            Format::Gzip => self.gzip(stream, start, scope),
            Format::Tar | Format::Zip => self.bundle(format, stream, start, scope),
        }?;
        self.trail.leave();
        Ok(())
    }

    /// Comes before each member, whose position leads back to it.
    pub(super) fn begin_member(&mut self, position: u64) -> Flow {
        self.opener.watch.check()?;
        if self.shelf.is_full() {
            self.join()?;
        }
        self.trail.reach(position, !self.shelf.is_empty());
        if self.reach.get() >= self.told_bytes + PROGRESS_BYTES {
            self.send(ArchiveEvent::Progress)?;
        }
        Ok(())
    }

    /// Takes all that is left of a stream as one video.
    pub(super) fn capture(&mut self, stream: &mut Stream) -> Flow<Capture> {
        let (spot, start, is_wanted) = (stream.spot(), stream.position(), !self.trail.is_retracing());
        let is_plain = spot.layers.is_empty();
        if is_plain && !is_wanted {
            return Ok(Capture { piece: stream.pass_rest(), kept: None, checksum: 0, is_partial: false });
        }
        let mut file = (is_wanted && !is_plain).then(spool).transpose()?;
        let (mut hash, mut checksum) = (blake3::Hasher::new(), crc32fast::Hasher::new());
        let (watch, mut is_overgrown) = (stream.watch, false);
        let read_before = watch.read_bytes();
        while !is_overgrown && let block @ [_, ..] = stream.fill_buf()? {
            let len = block.len();
            if is_wanted {
                hash.update(block);
                checksum.update(block);
                file.iter_mut().try_for_each(|file| file.write_all(block)).map_err(explain)?;
            }
            stream.consume(len);
            let allowed = FREE_EXPANSION_BYTES + (watch.read_bytes() - read_before) * MAX_VIDEO_EXPANSION;
            is_overgrown = stream.position() - start > allowed;
        }
        let len_bytes = stream.position() - start;
        let in_place = || self.opener.archive.slice(spot.offset_bytes..spot.offset_bytes + len_bytes);
        let bytes = file.map_or_else(in_place, Bytes::from);
        let kept = (is_wanted && !is_overgrown).then(|| (bytes, ContentHash(hash.finalize().into())));
        let is_partial = stream.is_broken();
        Ok(Capture { piece: Piece { spot, len_bytes }, kept, checksum: checksum.finalize(), is_partial })
    }

    pub(super) fn tell_video(&mut self, capture: Capture, scope: Scope, keys: Vec<RecordKey>) -> Flow {
        self.tell_inside(Inside::of(vec![capture.piece]), capture.kept, capture.is_partial, scope, keys)
    }

    /// Without bytes it is a refusal, which takes one id and one event just as the video would.
    pub(super) fn tell_inside(
        &mut self,
        inside: Inside,
        kept: Option<(Bytes, ContentHash)>,
        is_partial: bool,
        scope: Scope,
        keys: Vec<RecordKey>,
    ) -> Flow {
        let Some((bytes, hash)) = kept else {
            let limit = format!("it unpacks to more than {MAX_VIDEO_EXPANSION} times its size");
            return self.refuse(&scope.name, ArchiveRefusal::Limit(limit));
        };
        let (id, metadata) = (self.trail.unique_id(&scope.name), scope.metadata);
        self.tell(ArchiveEvent::Video(ArchivedVideo { id, metadata, inside, is_partial, hash, bytes, keys }))
    }

    pub(super) fn refuse(&mut self, name: &[u8], cause: ArchiveRefusal) -> Flow {
        let id = self.trail.unique_id(name);
        self.tell(ArchiveEvent::Refusal { id, cause })
    }

    /// Reports a stretch that starts at `position` of the scope's archive.
    pub(super) fn damage(&mut self, scope: &Scope, position: u64, cause: ArchiveRefusal) -> Flow {
        if scope.is_download || self.trail.count_damage() > MAX_DAMAGE_REPORTS {
            return Ok(());
        }
        self.refuse(&scope.member(format!("byte {position}").as_bytes()).name, cause)
    }

    pub(super) fn tell(&mut self, event: ArchiveEvent) -> Flow {
        self.opener.watch.check()?;
        if self.trail.count_event() { self.send(event) } else { Ok(()) }
    }

    fn send(&mut self, event: ArchiveEvent) -> Flow {
        self.told_bytes = self.reach.get();
        let may_be_cut = match &event {
            ArchiveEvent::Video(video) => video.is_partial,
            event => matches!(event, ArchiveEvent::Refusal { cause: ArchiveRefusal::Damaged(_), .. }),
        };
        self.has_ended |= may_be_cut && self.told_bytes == self.file_bytes;
        match (self.on_event)(event, self.trail.checkpoint(self.told_bytes, self.has_ended)) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Halt::Stopped),
        }
    }
}
