//! Does a job: parses its tables, and decodes those of its videos that the store does not know.

use std::cell::Cell;

use super::IngestError;
use super::claims::{Claims, Ticket};
use super::finding::{Finding, Harvest, Reading};
use super::input::Input;
use super::job::{Candidate, Job, Step};
use super::progress::Monitor;
use super::target::Target;
use crate::db::{Content, Metadata, Refusal, Result, Snapshot};
use crate::source::{DecodeError, Extractor, batches};

/// Reads a file that is no video.
pub(super) type Parse = Box<dyn Fn(&Input) -> Finding + Sync>;

/// What the threads of a run share.
pub(super) struct Reader<'a> {
    pub(super) extractor: &'a Extractor,
    /// Takes the place of decoding, if the inputs are tables.
    pub(super) parse: Option<Parse>,
    pub(super) target: &'a Target,
    pub(super) claims: Claims,
    pub(super) monitor: &'a Monitor<'a>,
    /// The caller's, for every item.
    pub(super) metadata: &'a Metadata,
    pub(super) retry_failed: bool,
    pub(super) is_dry: bool,
    /// The size of all that has to be read.
    pub(super) total_bytes: u64,
}

type Claimed<'i> = (Candidate<'i>, Ticket);

impl Reader<'_> {
    /// The job's steps, ready to be finished once those of all earlier jobs are.
    pub(super) fn read<'i>(&self, job: Job<'i>) -> Result<Vec<(&'i Input, Step)>, IngestError> {
        let Job { mut steps, claimed, planned_bytes, .. } = job;
        for (input, step) in &mut steps {
            if let (Step::Parse, Some(parse)) = (&step, &self.parse)
                && !self.monitor.should_stop()
            {
                *step = Step::Done(parse(input));
            }
        }

        // A file can have grown since it was planned, or need no decoding: a job counts as planned regardless.
        let left_bytes = Cell::new(planned_bytes);
        let advance = |bytes: u64| {
            let bytes = bytes.min(left_bytes.replace(left_bytes.get().saturating_sub(bytes)));
            self.monitor.advance(bytes, self.total_bytes);
        };
        let unknown = self.unknown(claimed)?;
        for batch in batches(unknown.iter().map(|(candidate, _)| candidate.size_bytes)) {
            self.decode(&unknown[batch], &advance)?;
        }
        if !self.monitor.was_stopped() {
            advance(left_bytes.get());
        }
        Ok(steps)
    }

    /// Fills in the tickets for content that the store knows, and gives back the others.
    fn unknown<'i>(&self, mut claimed: Vec<Claimed<'i>>) -> Result<Vec<Claimed<'i>>> {
        // A claim is released only after its commit, so a snapshot from after claiming misses nothing.
        let snapshot = if claimed.is_empty() { None } else { self.target.read()? };
        let Some(snapshot) = snapshot else { return Ok(claimed) };
        for (candidate, ticket) in &claimed {
            if let Some(reading) = self.recall(&snapshot, candidate)? {
                ticket.get_or_init(|| reading);
            }
        }
        claimed.retain(|(_, ticket)| ticket.get().is_none());
        Ok(claimed)
    }

    /// A video is carried along, rather than its hash, since its last item may be replaced before the commit.
    fn recall(
        &self,
        snapshot: &Snapshot,
        Candidate { name, hash, .. }: &Candidate,
    ) -> Result<Option<Reading>> {
        if let Some(video @ Content::Video(_)) = snapshot.content_with(*hash)? {
            return Ok(Some(Ok(Harvest::whole(video, *hash))));
        }
        let refusal = snapshot.failure(name)?.map(|failure| failure.refusal);
        Ok(refusal.filter(|it| !self.retry_failed && it.hash == Some(*hash) && !it.cause.may_pass()).map(Err))
    }

    fn decode(&self, claimed: &[Claimed], advance: &dyn Fn(u64)) -> Result<(), IngestError> {
        let files: Vec<_> = claimed.iter().map(|(it, _)| (it.bytes.clone(), it.hash)).collect();
        let results = self.extractor.from_files(&files, &|| self.monitor.should_stop(), advance);
        for ((candidate, ticket), result) in claimed.iter().zip(results) {
            let reading = match result {
                // The extractor can have a cancellation of its own.
                Err(DecodeError::Cancelled) => {
                    self.monitor.stop();
                    continue;
                }
                Err(error @ DecodeError::NoFfmpeg { .. }) => return Err(IngestError::Decoder(error)),
                _ if !(candidate.is_intact)() => {
                    self.claims.release(candidate.hash);
                    Err(Refusal::changed_meanwhile())
                }
                Ok(video) => Ok(Harvest::whole(video.partial_if(candidate.is_partial), candidate.hash)),
                Err(error) => Err(Refusal { hash: Some(candidate.hash), ..error.into() }),
            };
            ticket.get_or_init(|| reading);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::{Db, Extractor, Ingest, Space};

    #[test]
    fn a_run_whose_extractor_is_cancelled_does_not_pass_for_complete() {
        let scratch = tempfile::tempdir().unwrap();
        let file = scratch.path().join("a.mp4");
        std::fs::write(&file, b"\0\0\0\x0cftypisom").unwrap();
        let db = Db::open_or_create(scratch.path().join("store"), Space::video()).unwrap();
        let ingest = Ingest::new([file]).extractor(Extractor::new().cancel_when(|| true));
        assert!(ingest.run(&db).unwrap().is_cancelled);
    }
}
