//! What became of each input, and of all of them.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::finding::{Part, Stored};
use crate::db::{Cause, Content, Name, Refusal};
use crate::points::Space;

/// What became of one input, or of one member of a file of many. Whatever it says is committed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The item's name; see [`Name::of_file`].
    pub name: Name,
    /// What was done.
    pub status: Status,
    /// The kind of reason, if it was skipped or failed.
    pub cause: Option<Cause>,
    /// Why it was skipped or failed, where it moved from, or what is wrong with a video that was stored anyway.
    pub reason: Option<String>,
    /// The number of the item's points, or 0.
    pub points: usize,
    /// The length of the video, or 0.
    pub seconds: f32,
}

impl Report {
    pub(super) fn new(name: Name, status: Status) -> Report {
        Report { name, status, cause: None, reason: None, points: 0, seconds: 0.0 }
    }

    pub(super) fn unchanged(Stored { name, points, seconds, .. }: Stored) -> Report {
        Report { points, seconds, ..Report::new(name, Status::Unchanged) }
    }

    pub(super) fn added(name: Name, part: &Part) -> Report {
        let (flaw, seconds) = match &part.content {
            Content::Video(video) => {
                let partial = video.facts().partial.then_some("cut off or damaged; stored as far as it goes");
                let blank =
                    || video.is_blank().then_some("every frame is black or flat, so it matches nothing");
                (partial.or_else(blank), video.facts().seconds)
            }
            Content::Points(_) => (None, 0.0),
        };
        Report {
            reason: flaw.map(Into::into),
            points: part.points(),
            seconds,
            ..Report::new(name, Status::Added)
        }
    }

    /// `is_named` says that the caller asked for this very thing.
    pub(super) fn refused(name: Name, refusal: &Refusal, is_named: bool) -> Report {
        let status = match refusal.cause {
            Cause::OtherKind if !is_named => Status::Skipped,
            Cause::Sidecar | Cause::Unfinished | Cause::NoVideo | Cause::NoOriginal => Status::Skipped,
            _ => Status::Failed,
        };
        Report {
            cause: Some(refusal.cause),
            reason: Some(refusal.reason.clone()),
            ..Report::new(name, status)
        }
    }
}

/// What was done with an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It is a new item.
    Added,
    /// Its bytes or its sidecar have changed, and so has the item.
    Updated,
    /// It took the place of an item with the same bytes whose file is gone.
    Moved,
    /// It was stored already.
    Unchanged,
    /// There is nothing in it to store, and nothing wrong with that.
    Skipped,
    /// It could not be read, or it was asked for by name and is another kind of file.
    Failed,
}

impl Status {
    /// Every status.
    pub const ALL: &[Status] =
        &[Status::Added, Status::Updated, Status::Moved, Status::Unchanged, Status::Skipped, Status::Failed];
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
    causes: BTreeMap<(Status, Cause), usize>,
    /// The length of the videos that were added or updated.
    pub seconds: f64,
    /// The points of the items that were added or updated.
    pub points: u64,
    /// The members that were removed because their files hold them no more.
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

    /// Why inputs were [skipped](Status::Skipped) or [failed](Status::Failed), with the number for each cause.
    pub fn causes(&self, status: Status) -> impl Iterator<Item = (Cause, usize)> {
        self.causes
            .iter()
            .filter(move |((its, _), _)| *its == status)
            .map(|(&(_, cause), &count)| (cause, count))
    }

    pub(super) fn cancelled(space: Space) -> Summary {
        Summary { space: Some(space), is_cancelled: true, ..Summary::default() }
    }

    pub(super) fn forget_failures(&mut self) {
        self.counts[Status::Failed as usize] = 0;
        self.causes.retain(|(status, _), _| *status != Status::Failed);
    }

    pub(super) fn add(&mut self, report: &Report) {
        if let Some(cause) = report.cause {
            *self.causes.entry((report.status, cause)).or_default() += 1;
        }
        self.counts[report.status as usize] += 1;
        if matches!(report.status, Status::Added | Status::Updated) {
            self.points += report.points as u64;
            self.seconds += f64::from(report.seconds);
        }
    }
}
