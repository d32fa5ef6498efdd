//! Neighbouring inputs, or members of one, that a thread decodes together and that are committed together.

use std::time::{Duration, Instant};

use super::claims::Ticket;
use super::finding::{Finding, Reading};
use super::input::Input;
use crate::db::Name;
use crate::points::ContentHash;
use crate::source::{Bytes, batches};

/// What needs no decoding rides along to keep its order, up to this much.
const MAX_STEPS: usize = 1024;
/// Where videos are far between, a job does not wait longer for more, so that progress is committed.
const MAX_AGE: Duration = Duration::from_secs(3);

/// How a finding comes about.
pub(super) enum Step {
    Done(Finding),
    /// The input is to be read as a table.
    Parse,
    /// It follows from what some bytes turn out to be.
    Waiting(Ticket, Box<dyn FnOnce(Reading) -> Finding + Send>),
}

/// Bytes that may be a video.
pub(super) struct Candidate<'i> {
    pub(super) name: Name,
    pub(super) bytes: Bytes,
    pub(super) size_bytes: u64,
    pub(super) hash: ContentHash,
    /// Whether its archive shows that some of it is missing.
    pub(super) is_partial: bool,
    /// Whether the bytes are still those that were hashed.
    pub(super) is_intact: Box<dyn Fn() -> bool + Send + 'i>,
}

pub(super) struct Job<'i> {
    pub(super) steps: Vec<(&'i Input, Step)>,
    /// The content that this job has to find out.
    pub(super) claimed: Vec<(Candidate<'i>, Ticket)>,
    /// Those of its videos or tables.
    pub(super) sizes_bytes: Vec<u64>,
    /// Its part of the run's progress.
    pub(super) planned_bytes: u64,
    pub(super) begun: Instant,
}

impl Job<'_> {
    pub(super) fn new() -> Self {
        let (steps, claimed, sizes_bytes) = Default::default();
        Job { steps, claimed, sizes_bytes, planned_bytes: 0, begun: Instant::now() }
    }

    /// Whether a file of this size would be decoded together with the others.
    pub(super) fn has_room(&self, size_bytes: u64) -> bool {
        batches(self.sizes_bytes.iter().copied().chain([size_bytes])).len() == 1
    }

    /// `share_bytes` is one thread's share of the whole run, so that all have work even if the files are few.
    pub(super) fn is_full(&self, share_bytes: u64) -> bool {
        let bytes: u64 = self.sizes_bytes.iter().sum();
        let is_enough = |mean_bytes: u64| bytes + mean_bytes / 2 > share_bytes || !self.has_room(mean_bytes);
        self.steps.len() >= MAX_STEPS
            || bytes.checked_div(self.sizes_bytes.len() as u64).is_some_and(is_enough)
            || (self.planned_bytes > 0 && self.begun.elapsed() >= MAX_AGE)
    }
}

impl Step {
    /// `None` if the run was stopped first.
    pub(super) fn finish(self) -> Option<Finding> {
        match self {
            Step::Done(finding) => Some(finding),
            Step::Parse => None,
            Step::Waiting(ticket, finding) => ticket.get().cloned().map(finding),
        }
    }
}
