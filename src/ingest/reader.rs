//! Turns files into contents. Videos are hashed first, and decoded only if they are new.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::IngestError;
use super::claims::{Claims, Duty, Ticket};
use super::finding::{Finding, Harvest, Refusal};
use super::listing::{has_stamp, stamp_of};
use super::plan::Input;
use super::progress::Monitor;
use super::target::Target;
use crate::db::{Content, Result, Snapshot, Stamp};
use crate::picture::Video;
use crate::points::ContentHash;
use crate::source::{DecodeError, Extractor, FileKind};

/// Reads a file that is no video.
pub(super) type Parse = Box<dyn Fn(&Input) -> Finding + Sync>;

/// What the reading threads share.
pub(super) struct Reader<'a> {
    pub(super) extractor: &'a Extractor,
    /// Takes the place of decoding, if the inputs are tables.
    pub(super) parse: Option<Parse>,
    pub(super) target: &'a Target,
    pub(super) claims: &'a Claims,
    pub(super) monitor: &'a Monitor<'a>,
    /// The size of all files that have to be read.
    pub(super) total_bytes: u64,
}

/// An input's state while its job runs.
enum Step {
    Done(Finding),
    Waiting(Stamp, Ticket),
}

/// A file whose content this job has to find out.
struct Claimed<'a> {
    path: &'a Path,
    stamp: Stamp,
    hash: ContentHash,
    duty: Duty,
}

impl Reader<'_> {
    /// The findings for some neighbours. If the run is stopped, those that were not finished are left out.
    pub(super) fn read<'i>(&self, inputs: &'i [Input]) -> Result<Vec<(&'i Input, Finding)>, IngestError> {
        let (mut steps, mut claimed) = (Vec::new(), Vec::new());
        for input in inputs {
            let finding = input.settled.clone().or_else(|| self.parse.as_ref().map(|parse| parse(input)));
            let step = finding.map_or_else(|| self.begin(&input.path, &mut claimed), Step::Done);
            if self.monitor.should_stop() {
                break;
            }
            steps.push((input, step));
        }

        // A file can have grown since it was planned, or need no decoding: a job counts as planned regardless.
        let unread = inputs.iter().filter(|input| input.settled.is_none());
        let left_bytes = Cell::new(unread.map(Input::size_bytes).sum::<u64>());
        let advance = |bytes: u64| {
            let bytes = bytes.min(left_bytes.replace(left_bytes.get().saturating_sub(bytes)));
            self.monitor.advance(bytes, self.total_bytes);
        };
        self.decode(self.unknown(claimed)?, &advance)?;
        if !self.monitor.was_stopped() {
            advance(left_bytes.get());
        }

        let finish = |(input, step)| match step {
            Step::Done(finding) => Some((input, finding)),
            Step::Waiting(stamp, ticket) => Some((input, Finding::Read(stamp, ticket.wait()?))),
        };
        Ok(steps.into_iter().filter_map(finish).collect())
    }

    fn begin<'i>(&self, path: &'i Path, claimed: &mut Vec<Claimed<'i>>) -> Step {
        let stamp = match stamp_of(path) {
            Ok(stamp) => stamp,
            Err(cause) => return Step::Done(Finding::Unread(cause.into())),
        };
        let hashed = self.hash(path).map_err(Refusal::from);
        match if has_stamp(path, stamp) { hashed } else { Err(Refusal::changed_meanwhile()) } {
            Ok(hash) => {
                let (ticket, duty) = self.claims.claim(hash);
                claimed.extend(duty.map(|duty| Claimed { path, stamp, hash, duty }));
                Step::Waiting(stamp, ticket)
            }
            Err(refusal) => Step::Done(Finding::Read(stamp, Err(refusal))),
        }
    }

    /// The hash of a file that may be a video.
    fn hash(&self, path: &Path) -> Result<ContentHash, DecodeError> {
        match FileKind::of_path(path)?.playable()? {
            FileKind::Still(_) => Err(DecodeError::NotVideo("it is a still picture")),
            _ => Ok(ContentHash::of_reader(Stoppable(File::open(path)?, self.monitor))?),
        }
    }

    /// Fulfils the claims on content that the store has, and gives back the others.
    fn unknown<'i>(&self, claimed: Vec<Claimed<'i>>) -> Result<Vec<Claimed<'i>>> {
        // A claim is released only after its commit, so a snapshot from after claiming misses nothing.
        let Some(snapshot) = self.target.read()? else { return Ok(claimed) };
        let mut unknown = Vec::new();
        for file in claimed {
            match stored_video(&snapshot, file.hash)? {
                Some(video) => file.duty.fulfil(Ok(Harvest::whole(video, file.hash))),
                None => unknown.push(file),
            }
        }
        Ok(unknown)
    }

    fn decode(&self, claimed: Vec<Claimed>, advance: &dyn Fn(u64)) -> Result<(), IngestError> {
        let files: Vec<_> = claimed.iter().map(|file| (file.path.to_owned(), file.hash)).collect();
        let results = self.extractor.from_files(&files, &|| self.monitor.should_stop(), advance);
        for (file, result) in claimed.into_iter().zip(results) {
            match result {
                Err(DecodeError::Cancelled) => {}
                Err(error @ DecodeError::NoFfmpeg { .. }) => return Err(IngestError::Decoder(error)),
                _ if !has_stamp(file.path, file.stamp) => {
                    self.claims.release(file.hash);
                    file.duty.fulfil(Err(Refusal::changed_meanwhile()));
                }
                result => file
                    .duty
                    .fulfil(result.map(|video| Harvest::whole(video, file.hash)).map_err(Refusal::from)),
            }
        }
        Ok(())
    }
}

/// The video is carried along, rather than its hash, since its last item may be replaced before the commit.
fn stored_video(snapshot: &Snapshot, hash: ContentHash) -> Result<Option<Video>> {
    let Some(item) = snapshot.items_with(hash)?.pop() else { return Ok(None) };
    Ok(match snapshot.content(item.name)? {
        Content::Video(video) => Some(video),
        Content::Points(_) => None,
    })
}

/// A file that fails once the run is stopped, since hashing a large one takes minutes.
struct Stoppable<'a>(File, &'a Monitor<'a>);

impl Read for Stoppable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.should_stop() { Err(io::Error::other(DecodeError::Cancelled)) } else { self.0.read(buffer) }
    }
}
