//! Which of an item's points are indexed.

use crate::points::{CODE_LEN, Code, Rows, dot, dot_of_cosine, is_blank};

/// A point this close to the last indexed one is left out, which makes a still shot a single entry.
/// It changes a hit's cosine by a few hundredths.
pub(super) const RUN_DOT: i32 = dot_of_cosine(0.97);

/// Each point of an item, if they are codes.
pub(super) fn codes(points: Rows<'_>) -> &[Code] {
    points.codes().filter(|_| points.dimension() == CODE_LEN).unwrap_or_default().as_chunks().0
}

/// The codes that are neither blank nor continue a run.
pub(crate) fn listed_codes(points: Rows<'_>) -> impl Iterator<Item = &Code> {
    let mut last: Option<&Code> = None;
    codes(points).iter().filter(move |&code| {
        let is_entry = !is_blank(code) && last.is_none_or(|last| dot(last, code) <= RUN_DOT);
        last = if is_entry { Some(code) } else { last };
        is_entry
    })
}
