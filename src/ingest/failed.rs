//! What earlier ingests could not store.

use std::fs;
use std::path::Path;

use super::input::{is_absent, is_deleted};
use super::{Report, Status};
use crate::db::{Failure, Name, Result, Snapshot};

impl Snapshot {
    /// The files and members of archives that [`Ingest`](super::Ingest) last reported as [`Status::Failed`], in
    /// the order of their names. Those that have been deleted since are left out, but not those on a drive that is
    /// unplugged.
    pub fn failures(&self) -> impl Iterator<Item = Result<Report>> + '_ {
        let report = |(name, failure): (Name, Failure)| {
            let file = name.as_bytes().get(..name.as_bytes().len().checked_sub(failure.suffix_bytes)?)?;
            let is_current = !failure.is_skipped && stands(&failure, &Name::from(file).to_path_buf());
            is_current
                .then(|| Report { status: Status::Failed, ..Report::refused(name, &failure.refusal, true) })
        };
        self.failures_from("".into()).filter_map(move |entry| entry.map(report).transpose())
    }
}

fn stands(failure: &Failure, path: &Path) -> bool {
    match failure.stamp {
        Some(stamp) => !is_deleted(path, stamp),
        // It could not be looked at. If it now can, it may be a folder or unchanged, and nothing clears its failure.
        None => {
            !is_absent(path)
                && fs::metadata(path).map_or(true, |it| it.is_dir() && fs::read_dir(path).is_err())
        }
    }
}
