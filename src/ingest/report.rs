//! What became of each input, and of all of them.

use std::fmt;

use serde::Serialize;

use crate::db::Name;
use crate::points::Space;

/// What became of one input, or of one set in a file of many. Whatever it says is committed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The item's name; see [`Name::of_file`].
    pub name: Name,
    /// What was done.
    pub status: Status,
    /// Why it was skipped or failed, where it moved from, or what is wrong with a video that was stored anyway.
    pub reason: Option<String>,
    /// The number of the item's points, or 0.
    pub points: usize,
    /// The length of the video, or 0.
    pub seconds: f32,
}

/// What was done with an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It is a new item.
    Added,
    /// It has other bytes than before, which replaced the item's.
    Updated,
    /// It took the place of an item with the same bytes whose file is gone.
    Moved,
    /// It was stored already.
    Unchanged,
    /// It was found in a folder, and is not the store's kind of file.
    Skipped,
    /// It could not be read, or it was asked for by name and is another kind of file.
    Failed,
}

impl Status {
    /// Every status.
    pub const ALL: [Status; 6] =
        [Status::Added, Status::Updated, Status::Moved, Status::Unchanged, Status::Skipped, Status::Failed];
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Status::Added => "added",
            Status::Updated => "updated",
            Status::Moved => "moved",
            Status::Unchanged => "unchanged",
            Status::Skipped => "skipped",
            Status::Failed => "failed",
        })
    }
}

/// The totals of an ingest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    counts: [usize; Status::ALL.len()],
    /// The length of the videos that were added or updated.
    pub seconds: f64,
    /// The points of the items that were added or updated.
    pub points: u64,
    /// The sets that were removed because their files hold them no more.
    pub removed: usize,
    /// That of the store. `None` if none was made, since no table could be read.
    pub space: Option<Space>,
    /// Whether the caller stopped the work. The same ingest again does the rest.
    pub is_cancelled: bool,
}

impl Summary {
    /// The number of inputs that were reported with this status.
    pub fn count(&self, status: Status) -> usize {
        self.counts[status as usize]
    }

    pub(super) fn add(&mut self, report: &Report) {
        self.counts[report.status as usize] += 1;
        if matches!(report.status, Status::Added | Status::Updated) {
            self.points += report.points as u64;
            self.seconds += f64::from(report.seconds);
        }
    }
}
