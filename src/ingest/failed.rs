//! What earlier ingests could not store.

use std::fs;
use std::path::Path;

use super::{Report, Status};
use crate::db::{Failure, Filter, Name, Result, Snapshot, Stamp, is_absent};

impl Snapshot {
    /// The files and members of archives that [`Ingest`](super::Ingest) last reported as [`Status::Failed`], in
    /// the order of their names. Those that have been deleted since are left out, but not those on a drive that is
    /// unplugged. Of the filter, only [`Filter::under`] counts.
    pub fn failures<'a>(&'a self, filter: &'a Filter) -> impl Iterator<Item = Result<Report>> + 'a {
        let report = move |(name, failure): (Name, Failure)| {
            let path = failure.path(&name);
            let is_current = !failure.is_skipped && filter.covers(&path) && stands(failure.stamp, &path);
            is_current
                .then(|| Report { status: Status::Failed, ..Report::refused(name, &failure.refusal, true) })
        };
        self.failures_from("".into()).filter_map(move |entry| entry.map(report).transpose())
    }
}

/// Whether a note on a file that had this stamp may still hold.
pub(super) fn stands(stamp: Option<Stamp>, path: &Path) -> bool {
    match stamp {
        Some(stamp) => !stamp.is_deleted_from(path),
        // It could not be looked at. If it now can, it may be a folder or unchanged, and nothing clears its failure.
        None => {
            !is_absent(path)
                && fs::metadata(path).map_or(true, |it| it.is_dir() && fs::read_dir(path).is_err())
        }
    }
}
