//! The one thread that reads videos from the disk: in order, and just ahead of the decoders, which then find the
//! bytes in the page cache. Many readers at once would have a spinning disk do little but seek.

use std::fs::File;
use std::io::{self, Read};
use std::mem;
use std::time::Instant;

use super::finding::{Finding, Reading};
use super::input::{Input, has_stamp, stamp_of};
use super::job::{Candidate, Job, Step};
use super::progress::Monitor;
use super::reader::Reader;
use crate::db::{Cause, Refusal, Result, Stamp};
use crate::points::ContentHash;
use crate::source::{DecodeError, FileKind};

/// Turns inputs into jobs.
pub(super) struct Scanner<'a, 'i> {
    pub(super) reader: &'a Reader<'a>,
    pub(super) job: Job<'i>,
    share_bytes: u64,
    offer: &'a dyn Fn(Job<'i>),
}

impl<'a, 'i> Scanner<'a, 'i> {
    pub(super) fn new(reader: &'a Reader<'a>, threads: usize, offer: &'a dyn Fn(Job<'i>)) -> Self {
        Scanner { reader, job: Job::new(), share_bytes: reader.total_bytes / threads as u64, offer }
    }

    pub(super) fn scan(mut self, inputs: &'i [Input]) -> Result<()> {
        let monitor = self.reader.monitor;
        for input in inputs.iter().take_while(|_| !monitor.should_stop()) {
            // Small files need not wait while a large one is read.
            if input.unread_bytes > 0 && !self.job.has_room(input.unread_bytes) {
                self.hand_over();
            }
            self.take(input)?;
            self.hand_over_if_full();
        }
        self.hand_over();
        Ok(())
    }

    fn take(&mut self, input: &'i Input) -> Result<()> {
        match &input.settled {
            Some(finding) => self.push(input, finding.clone()),
            None if self.reader.parse.is_some() && input.is_growing => {}
            None if self.reader.parse.is_some() => {
                self.job.steps.push((input, Step::Parse));
                self.job.sizes_bytes.push(input.unread_bytes);
            }
            None => match stamp_of(&input.path) {
                Err(cause) => self.push(input, Finding::Unread(cause.into())),
                #[cfg(feature = "archives")]
                Ok(stamp) if self.take_archive(input, stamp)? => return Ok(()),
                Ok(_) if input.is_growing => {}
                Ok(stamp) => self.take_file(input, stamp),
            },
        }
        #[cfg(feature = "archives")]
        self.take_sidecars(input);
        self.job.planned_bytes += input.unread_bytes;
        Ok(())
    }

    fn take_file(&mut self, input: &'i Input, stamp: Stamp) {
        let (path, monitor) = (&input.path, self.reader.monitor);
        let hashed = match FileKind::of_path(path).map_err(DecodeError::from).and_then(FileKind::playable) {
            Ok(FileKind::Still(_)) => {
                Err(Refusal::new(Cause::OtherKind, "not a video: it is a still picture"))
            }
            Ok(_) if self.reader.is_dry => return self.push(input, Finding::Foreseen(None)),
            Ok(_) => File::open(path)
                .and_then(|file| ContentHash::of_reader(Stoppable(file, monitor)))
                .map_err(Refusal::from),
            Err(error) => Err(error.into()),
        };
        match if has_stamp(path, stamp) { hashed } else { Err(Refusal::changed_meanwhile()) } {
            _ if monitor.was_stopped() => {}
            Err(refusal) => self.push(input, Finding::Read(stamp, Err(refusal))),
            Ok(hash) => {
                let candidate = Candidate {
                    name: input.name.clone(),
                    bytes: path.clone().into(),
                    size_bytes: stamp.size_bytes,
                    hash,
                    is_partial: false,
                    is_intact: Box::new(move || has_stamp(path, stamp)),
                };
                self.claim(input, candidate, move |reading| Finding::Read(stamp, reading));
            }
        }
    }

    pub(super) fn push(&mut self, input: &'i Input, finding: Finding) {
        self.job.steps.push((input, Step::Done(finding)));
    }

    /// Has some bytes decoded, unless the same are in flight already.
    pub(super) fn claim(
        &mut self,
        input: &'i Input,
        candidate: Candidate<'i>,
        finding: impl FnOnce(Reading) -> Finding + Send + 'static,
    ) {
        let (ticket, is_first) = self.reader.claims.claim(candidate.hash);
        self.job.sizes_bytes.push(candidate.size_bytes);
        self.job.steps.push((input, Step::Waiting(ticket.clone(), Box::new(finding))));
        if is_first {
            self.job.claimed.push((candidate, ticket));
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.job.is_full(self.share_bytes)
    }

    pub(super) fn hand_over_if_full(&mut self) {
        if self.is_full() {
            self.hand_over();
        }
    }

    /// Waits until a thread has taken the job.
    pub(super) fn hand_over(&mut self) {
        (self.offer)(mem::replace(&mut self.job, Job::new()));
        // The wait is no part of the next job's age.
        self.job.begun = Instant::now();
    }
}

/// A file that fails once the run is stopped, since hashing a large one takes minutes.
struct Stoppable<'a>(File, &'a Monitor<'a>);

impl Read for Stoppable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.should_stop() { Err(io::Error::other(DecodeError::Cancelled)) } else { self.0.read(buffer) }
    }
}
