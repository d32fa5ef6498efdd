//! The line that ends an ingest.

use indicatif::HumanCount;

use crate::present::text;
use crate::{Cause, Descriptor, Status, Summary};

/// Such as `12 added (7 min 3 s of video), 3 skipped (not video), 3 failed (2 damaged, 1 timed out)`.
pub fn totals(summary: &Summary) -> String {
    let mut parts = Vec::new();
    for status in Status::ALL.iter().copied().filter(|&status| summary.count(status) > 0) {
        let is_last_new = status == Status::Updated || summary.count(Status::Updated) == 0;
        let remark = match status {
            Status::Added | Status::Updated if is_last_new => amount(summary),
            _ => causes(summary, status),
        };
        let remark = remark.map(|remark| format!(" ({remark})")).unwrap_or_default();
        parts.push(format!("{} {status}{remark}", HumanCount(summary.count(status) as u64)));
    }
    if summary.removed > 0 {
        parts.push(format!("{} removed (gone from a changed file)", HumanCount(summary.removed as u64)));
    }
    if parts.is_empty() { "no files".into() } else { parts.join(", ") }
}

/// A dry run does not know it.
fn amount(summary: &Summary) -> Option<String> {
    let space = summary.space.as_ref().filter(|_| summary.points > 0)?;
    Some(match Descriptor::of(space) {
        Some(_) => format!("{} of video", text::duration(summary.seconds)),
        None => format!("{} of {}", text::count(summary.points as usize, "point"), text::plain(space)),
    })
}

fn causes(summary: &Summary, status: Status) -> Option<String> {
    let holds_video = summary.space.as_ref().and_then(Descriptor::of).is_some();
    let words = |cause| match cause {
        Cause::OtherKind if holds_video => "not video".into(),
        Cause::OtherKind => "not points".into(),
        cause => cause.to_string(),
    };
    match &summary.causes(status).collect::<Vec<_>>()[..] {
        [] => None,
        &[(cause, _)] => Some(words(cause)),
        several => {
            let counted = several
                .iter()
                .map(|&(cause, count)| format!("{} {}", HumanCount(count as u64), words(cause)));
            Some(counted.collect::<Vec<_>>().join(", "))
        }
    }
}
