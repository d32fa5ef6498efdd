//! Commits findings in the order of the input, and reports them.

use std::mem;
use std::time::{Duration, Instant};

use super::changes::{Changes, is_change, reports};
use super::claims::Claims;
use super::finding::{Finding, Part};
use super::plan::Input;
use super::target::Target;
use super::{Report, Summary};
use crate::db::{Batch, Metadata, Result};

/// A kill loses about this much work, and the syncs of a commit cost a small part of it.
const COMMIT_INTERVAL: Duration = Duration::from_secs(3);

/// These bound the memory that waiting files take, and the time for which other writers are kept out. The items of
/// one file are always committed together.
const COMMIT_FILES: usize = 256;
const COMMIT_POINTS: usize = 1 << 18;

/// The findings that wait for the next commit.
pub(super) struct Writer<'a> {
    target: &'a Target,
    claims: &'a Claims,
    on_report: &'a mut (dyn FnMut(&Report) + Send),
    waiting: Vec<(&'a Input, Finding)>,
    /// Of those, the files that have items to store.
    waiting_files: usize,
    waiting_points: usize,
    last_commit: Instant,
    changes: Changes<'a>,
    summary: Summary,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        target: &'a Target,
        claims: &'a Claims,
        metadata: &'a Metadata,
        on_report: &'a mut (dyn FnMut(&Report) + Send),
    ) -> Writer<'a> {
        Writer {
            target,
            claims,
            on_report,
            waiting: Vec::new(),
            waiting_files: 0,
            waiting_points: 0,
            last_commit: Instant::now(),
            changes: Changes::new(metadata),
            summary: Summary::default(),
        }
    }

    pub(super) fn extend(&mut self, findings: Vec<(&'a Input, Finding)>) {
        for (_, finding) in &findings {
            if let Finding::Read(_, Ok(harvest)) = finding {
                self.waiting_files += 1;
                self.waiting_points += harvest.parts.iter().map(Part::points).sum::<usize>();
            }
        }
        self.waiting.extend(findings);
    }

    /// Whether there is something to commit that does not leave a new store empty.
    pub(super) fn has_work(&self) -> bool {
        self.waiting_files > 0 || (self.target.exists() && !self.waiting.is_empty())
    }

    pub(super) fn is_due(&self) -> bool {
        let is_full = self.waiting_files >= COMMIT_FILES || self.waiting_points >= COMMIT_POINTS;
        self.has_work() && (is_full || self.last_commit.elapsed() >= COMMIT_INTERVAL)
    }

    pub(super) fn commit(&mut self) -> Result<()> {
        let (db, mut findings) = (self.target.get_or_create()?, mem::take(&mut self.waiting));
        (self.waiting_files, self.waiting_points) = (0, 0);
        // A run that changes nothing takes no turn to write.
        let db = db.filter(|_| findings.iter().any(|(_, finding)| is_change(finding)));
        let mut batch = db.map(|db| db.write()).transpose()?;
        if let Some(batch) = &mut batch {
            let mut known = batch.coordinates()?;
            findings.iter_mut().for_each(|(_, finding)| finding.arrange(&mut known));
            batch.set_coordinates(&known)?;
        }
        let mut all_reports = Vec::with_capacity(findings.len());
        for (input, finding) in &findings {
            let mut reports = reports(input, finding);
            if let Some(batch) = &mut batch {
                self.changes.apply(batch, input, finding, &mut reports)?;
            }
            all_reports.append(&mut reports);
        }
        batch.map_or(Ok(()), Batch::commit_deferred)?;
        self.last_commit = Instant::now();

        for (_, finding) in &findings {
            if let Finding::Read(_, Ok(harvest)) = finding {
                harvest.claim.into_iter().for_each(|hash| self.claims.release(hash));
            }
        }
        for report in &all_reports {
            self.summary.add(report);
            (self.on_report)(report);
        }
        Ok(())
    }

    pub(super) fn into_summary(mut self) -> Summary {
        self.summary.removed = self.changes.removed;
        self.summary.space = self.target.space.clone();
        self.summary
    }
}
