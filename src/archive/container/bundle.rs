//! Tar and zip files, which differ only in how they frame their members.

use std::collections::VecDeque;

use super::descriptions::Descriptions;
use super::zip::Listed;
use super::{tar, zip};
use crate::archive::coding::decoded;
use crate::archive::event::ArchiveRefusal;
use crate::archive::kind::{Format, is_video};
use crate::archive::scan::{Capture, Scan, Scope};
use crate::archive::stream::Stream;
use crate::archive::unfinished::is_unfinished;
use crate::archive::watch::Flow;
use crate::db::{Coding, Spot};
use crate::source::{Bytes, HEAD_BYTES};

/// What a damaged or locked member is worth a word for.
const WANTED_ENDINGS: [&str; 22] = [
    "3gp", "avi", "flv", "gif", "gz", "m2ts", "m4v", "mkv", "mov", "mp4", "mpeg", "mpg", "mts", "ogv", "tar",
    "tgz", "ts", "wacz", "warc", "webm", "wmv", "zip",
];

/// What a member's header says.
pub(super) struct Entry {
    pub(super) name: Vec<u8>,
    /// `None` if only decoding shows where it ends.
    pub(super) stored_bytes: Option<u64>,
    pub(super) coding: Result<Option<Coding>, ArchiveRefusal>,
    pub(super) checksum: Option<u32>,
}

/// What comes next.
pub(super) enum Step {
    /// The stream is at its bytes.
    Member(Entry),
    /// A folder, a link or the like, which has been passed.
    Nothing,
    /// A stretch that has been passed.
    Refusal(ArchiveRefusal),
    End,
}

/// Goes from member to member.
pub(super) struct Walk {
    format: Format,
    /// What a zip file's directory lists, if it could be read.
    directory: Option<VecDeque<Listed>>,
}

impl Walk {
    pub(super) fn new(format: Format, stream: &mut Stream, archive: &Bytes, start: u64) -> Flow<Walk> {
        let directory = if format == Format::Zip { zip::directory(stream, archive)? } else { None };
        let directory =
            directory.map(|listed| listed.into_iter().filter(|it| it.position >= start).collect());
        stream.go_to(start);
        Ok(Walk { format, directory })
    }

    pub(super) fn step(&mut self, stream: &mut Stream) -> Step {
        match (self.format, &mut self.directory) {
            (Format::Zip, Some(directory)) => zip::listed_step(stream, directory),
            (Format::Zip, None) => zip::step(stream),
            _ => tar::step(stream),
        }
    }

    /// Gives `read` a member's unpacked bytes, passes them, and tells whether all were there.
    pub(super) fn visit<T>(
        stream: &mut Stream,
        entry: &Entry,
        read: impl FnOnce(&mut Stream) -> T,
    ) -> (Option<T>, bool) {
        let (start, coding) = (stream.position(), entry.coding.as_ref().ok());
        match (entry.stored_bytes, coding) {
            (Some(len_bytes), _) => {
                let result = coding.map(|coding| match (coding, &mut stream.part(len_bytes)) {
                    (Some(coding), packed) => read(&mut decoded(packed, *coding)),
                    (None, plain) => read(plain),
                });
                (result, stream.go_to(start.saturating_add(len_bytes)))
            }
            (None, Some(&Some(coding))) => {
                let mut content = decoded(stream, coding);
                let result = read(&mut content);
                content.pass_rest();
                (Some(result), !content.is_broken())
            }
            (None, _) => (None, true),
        }
    }
}

/// A tar or zip file that is being read.
pub(super) struct Bundle {
    pub(super) format: Format,
    pub(super) spot: Spot,
    /// Its length, if that is known.
    pub(super) len_bytes: Option<u64>,
    /// Gathered when the first video needs them.
    descriptions: Option<Descriptions>,
}

impl Scan<'_> {
    pub(in crate::archive) fn bundle(
        &mut self,
        format: Format,
        stream: &mut Stream,
        start: u64,
        scope: &Scope,
    ) -> Flow {
        let mut bundle =
            Bundle { format, spot: stream.spot(), len_bytes: stream.len_bytes(), descriptions: None };
        let mut walk = Walk::new(format, stream, &self.opener.archive, start)?;
        loop {
            let position = stream.position();
            self.begin_member(position)?;
            let entry = match walk.step(stream) {
                Step::Member(entry) => entry,
                Step::Nothing => continue,
                Step::Refusal(_) if stream.is_broken() && stream.peek(1).is_empty() => return Ok(()),
                Step::Refusal(cause) => {
                    self.damage(scope, position, cause)?;
                    continue;
                }
                Step::End => return Ok(()),
            };
            let mut member = scope.member(&entry.name);
            let is_wanted =
                !is_unfinished(entry.name.rsplit(|&byte| byte == b'/').next().unwrap_or_default());
            let (capture, is_all_there) = Walk::visit(stream, &entry, |content| match is_wanted {
                true => self.content(content, &member),
                false => Ok(None),
            });
            if let Some(mut capture) = capture.transpose()?.flatten() {
                capture.is_partial |=
                    !is_all_there || entry.checksum.is_some_and(|it| it != capture.checksum);
                if capture.kept.is_some() {
                    let descriptions = match bundle.descriptions.take() {
                        Some(descriptions) => descriptions,
                        None => Descriptions::gather(&mut self.opener, &bundle)?,
                    };
                    let repeats = self.trail.times_seen(&member.name) as usize;
                    member
                        .metadata
                        .extend(bundle.descriptions.insert(descriptions).of(&entry.name, repeats)?);
                }
                self.tell_video(capture, member, Vec::new())?;
            } else if let Err(cause) = entry.coding
                && !scope.is_download
                && has_wanted_ending(&entry.name)
            {
                self.refuse(&member.name, cause)?;
            }
            if !is_all_there && !stream.is_broken() {
                self.damage(scope, position, ArchiveRefusal::Damaged("a member is cut off"))?;
            }
        }
    }

    fn content(&mut self, stream: &mut Stream, member: &Scope) -> Flow<Option<Capture>> {
        let head = stream.peek(HEAD_BYTES);
        match Format::of(head) {
            Some(format) => self.container(format, stream, member).map(|()| None),
            None if is_video(head) => self.capture(stream).map(Some),
            None if head.len() < HEAD_BYTES && stream.is_broken() && has_wanted_ending(&member.name) => {
                self.damage(member, 0, ArchiveRefusal::Damaged("a member cannot be unpacked")).map(|()| None)
            }
            None => Ok(None),
        }
    }
}

fn has_wanted_ending(name: &[u8]) -> bool {
    let ending = name.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    WANTED_ENDINGS.iter().any(|wanted| ending.eq_ignore_ascii_case(wanted.as_bytes()))
}
