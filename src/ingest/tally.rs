//! Passes reports on to the caller, and adds them up.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::input::Input;
use super::{Report, Status, Summary};
use crate::db::{Cause, Name, Result};

/// What one commit has to tell.
#[derive(Default)]
pub(super) struct News {
    /// Each with whether it is no news to a watch: it repeats what an earlier run found, or its file has left.
    pub(super) reports: Vec<(Report, bool)>,
    /// The members that their files hold no more.
    pub(super) removed: usize,
    /// The files with a failure that may pass.
    troubled: Vec<PathBuf>,
}

impl News {
    pub(super) fn add(&mut self, input: &Input, report: Report) {
        let mut is_old = report.status == Status::Unchanged;
        if report.cause.is_some_and(Cause::may_pass) {
            self.troubled.push(input.path.clone());
            // Crawlers rename a file as soon as it is complete, and the next look finds it.
            is_old = input.stamp.is_some_and(|stamp| stamp.is_deleted_from(&input.path));
        }
        self.reports.push((report, is_old));
    }

    pub(super) fn repeat(&mut self, report: Report) {
        self.reports.push((report, true));
    }
}

/// What outlasts one round of a watch.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) summary: Summary,
    /// The files with a failure that may pass.
    pub(super) troubled: Vec<PathBuf>,
    /// Whether to leave out what has not changed.
    pub(super) is_terse: bool,
    /// All that was told to have failed.
    failed: BTreeSet<Name>,
}

impl Tally {
    /// Counts only those of its failures that the store still has. A writer that pauses fails only for a while.
    pub(super) fn keep_failures(&mut self, standing: impl Iterator<Item = Result<Report>>) -> Result<()> {
        self.summary.forget_failures();
        for report in standing {
            let report = report?;
            if self.failed.contains(&report.name) {
                self.summary.add(&report);
            }
        }
        Ok(())
    }
}

pub(super) struct Teller<'a> {
    pub(super) tally: &'a mut Tally,
    pub(super) on_report: &'a mut (dyn FnMut(&Report) + Send),
}

impl Teller<'_> {
    pub(super) fn tell(&mut self, news: News) {
        let Tally { summary, troubled, is_terse, failed } = self.tally;
        summary.removed += news.removed;
        troubled.extend(news.troubled);
        for (report, _) in news.reports.iter().filter(|&&(_, is_old)| !(is_old && *is_terse)) {
            summary.add(report);
            failed.extend((report.status == Status::Failed).then(|| report.name.clone()));
            (self.on_report)(report);
        }
    }
}
