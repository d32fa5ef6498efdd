//! Commits findings in the order of the input, and reports them.

use std::mem;
use std::time::{Duration, Instant};

use super::changes::Changes;
use super::finding::{Finding, Part};
use super::input::Input;
use super::reader::Reader;
use super::tally::Teller;
use crate::db::{Batch, Result};

/// A kill loses about this much work, and the syncs of a commit cost a small part of it.
const COMMIT_INTERVAL: Duration = Duration::from_secs(3);

/// These bound the memory that waiting findings take, and the time for which other writers are kept out. The sets
/// of one table are always committed together.
const COMMIT_FILES: usize = 256;
const COMMIT_POINTS: usize = 1 << 18;
const COMMIT_FINDINGS: usize = 8192;

/// The findings that wait for the next commit.
pub(super) struct Writer<'a> {
    reader: &'a Reader<'a>,
    teller: Teller<'a>,
    waiting: Vec<(&'a Input, Finding)>,
    /// Of those, the ones that have items to store.
    waiting_files: usize,
    waiting_points: usize,
    last_commit: Instant,
    changes: Changes<'a>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(reader: &'a Reader<'a>, teller: Teller<'a>) -> Writer<'a> {
        Writer {
            reader,
            teller,
            waiting: Vec::new(),
            waiting_files: 0,
            waiting_points: 0,
            last_commit: Instant::now(),
            changes: Changes::new(reader.metadata),
        }
    }

    pub(super) fn push(&mut self, input: &'a Input, finding: Finding) {
        if let Some(harvest) = finding.harvest() {
            self.waiting_files += 1;
            self.waiting_points += harvest.parts.iter().map(Part::points).sum::<usize>();
        }
        self.waiting.push((input, finding));
    }

    /// Whether there is something to commit that does not leave a new store empty.
    pub(super) fn has_work(&self) -> bool {
        self.waiting_files > 0 || (self.reader.target.exists() && !self.waiting.is_empty())
    }

    pub(super) fn is_due(&self) -> bool {
        self.waiting_files >= COMMIT_FILES
            || self.waiting_points >= COMMIT_POINTS
            || self.waiting.len() >= COMMIT_FINDINGS
            || (!self.waiting.is_empty() && self.last_commit.elapsed() >= COMMIT_INTERVAL)
    }

    pub(super) fn commit(&mut self) -> Result<()> {
        let db = if self.reader.is_dry { None } else { self.reader.target.get_or_create()? };
        let mut findings = mem::take(&mut self.waiting);
        (self.waiting_files, self.waiting_points) = (0, 0);
        // A run that changes nothing takes no turn to write.
        let db = db.filter(|_| findings.iter().any(|(_, finding)| finding.is_change()));
        let mut batch = db.map(|db| db.write()).transpose()?;
        if let Some(batch) = &mut batch {
            let mut known = batch.coordinates()?;
            findings.iter_mut().for_each(|(_, finding)| finding.arrange(&mut known));
            batch.set_coordinates(&known)?;
        }
        let claims: Vec<_> = findings.iter().filter_map(|(_, finding)| finding.harvest()?.claim).collect();
        for (input, finding) in findings {
            self.changes.apply(batch.as_mut(), input, finding)?;
        }
        batch.map_or(Ok(()), Batch::commit_deferred)?;
        self.last_commit = Instant::now();

        claims.into_iter().for_each(|hash| self.reader.claims.release(hash));
        self.teller.tell(mem::take(&mut self.changes.news));
        Ok(())
    }

    /// Reports what could be told only at the end.
    pub(super) fn finish(mut self) {
        self.teller.tell(self.changes.into_last_news());
    }
}
