//! The parts of lines for a terminal that several commands share.

use crate::present::text;
use crate::present::wording::changes;
use crate::{Comparison, Metadata, Name, Segment, VideoFacts};

/// A video that was cut into more segments than this has the rest summed up.
const SHOWN_SEGMENTS: usize = 5;

/// A line for each of the best segments, in the order of the query.
pub fn segments(comparison: &Comparison, describe: impl Fn(&Segment) -> String) -> Vec<String> {
    let mut best: Vec<&Segment> = comparison.segments().iter().take(SHOWN_SEGMENTS).collect();
    best.sort_by(|a, b| a.query.start_s.total_cmp(&b.query.start_s));
    let more = comparison.segments().len() - best.len();
    let line = |segment: &Segment| [vec![describe(segment)], changes(segment)].concat().join(", ");
    let rest = (more > 0).then(|| format!("and {}; --json lists all", text::count(more, "more segment")));
    best.into_iter().map(line).chain(rest).collect()
}

/// The resolution, length and size of a video, in columns of fixed width.
pub fn facts(facts: &VideoFacts) -> String {
    let resolution = format!("{}×{}", facts.width, facts.height);
    format!("{resolution:>9}  {:>7}  {:>7}", text::length(facts.seconds), text::size(facts.size_bytes))
}

/// `KEY=VALUE` for each key.
pub fn metadata(metadata: &Metadata) -> impl Iterator<Item = String> {
    metadata.iter().map(|(key, value)| text::plain(format_args!("{key}={value}")))
}

/// A name, with any remarks in brackets after it.
pub fn remarked(name: &Name, remarks: impl IntoIterator<Item = String>) -> String {
    let remarks: Vec<String> = remarks.into_iter().collect();
    if remarks.is_empty() {
        return text::name(name);
    }
    format!("{}  {}", text::name(name), console::style(format_args!("({})", remarks.join(", "))).dim())
}
