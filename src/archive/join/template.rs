//! DASH's patterns for the URLs of segments.
//!
//! A pattern is matched against the URLs that the archive has, rather than spelled out for every segment that
//! might be. So a live stream needs no clock, and a manifest that claims a billion segments costs nothing.

use std::ops::Range;

use roxmltree::Node;
use url::Url;

use super::dash::number;
use super::listing::Lookup;
use super::version::address;

/// Stands for a number while the URL is resolved, which leaves letters as they are.
const PLACEHOLDER: &str = "simdbplaceholder";

/// No number is padded to more digits.
const MAX_WIDTH: usize = 32;

/// Ids add no more than about this to a pattern, however often it repeats them.
const MAX_ID_BYTES: usize = 4096;

pub(super) struct Template {
    /// With a placeholder for each number that differs between segments.
    pub(super) text: String,
    /// Whether the first of those is a time, rather than a count.
    pub(super) is_timed: bool,
}

impl Template {
    pub(super) fn new(pattern: &str, id: Option<&str>, bandwidth: Option<u64>) -> Option<Template> {
        let (mut text, mut is_timed) = (String::new(), None);
        for (index, piece) in pattern.split('$').enumerate() {
            let (name, format) = piece.split_once('%').unwrap_or((piece, ""));
            match name {
                _ if index % 2 == 0 => text += piece,
                "" => text += "$",
                "RepresentationID" if text.len() < pattern.len() + MAX_ID_BYTES => text += id?,
                "Bandwidth" => {
                    let width = format.trim_end_matches('d').parse().unwrap_or(0).min(MAX_WIDTH);
                    text += &format!("{:0width$}", bandwidth?);
                }
                "Number" | "Time" => {
                    is_timed.get_or_insert(name == "Time");
                    text += PLACEHOLDER;
                }
                _ => return None,
            }
        }
        Some(Template { text, is_timed: is_timed == Some(true) })
    }

    /// The archived URLs that fit, each with its first number.
    pub(super) fn matches(&self, base: &Url, lookup: &Lookup) -> Vec<(u64, String)> {
        let Some(pattern) = lookup.join(base, &self.text).map(address) else { return Vec::new() };
        let Some((start, rest)) = pattern.split_once(PLACEHOLDER) else { return Vec::new() };
        let value = |url: &str| {
            let (mut url, mut first) = (&url[start.len()..], None);
            for literal in rest.split(PLACEHOLDER) {
                let (digits, after) = url.split_at(url.bytes().take_while(u8::is_ascii_digit).count());
                first = first.or(Some(digits.parse::<u64>().ok()?));
                url = after.strip_prefix(literal)?;
            }
            // Players add tokens to URLs that have no query.
            first.filter(|_| url.is_empty() || url.starts_with('?'))
        };
        let urls = lookup.versions.urls_starting(start).take_while(|url| lookup.may_resolve(url.len()));
        urls.filter_map(|url| Some((value(url)?, url.into()))).collect()
    }
}

/// The times of segments, as stretches of equally long ones.
pub(super) struct Timeline(Vec<(Range<u64>, u64)>);

impl Timeline {
    /// From `S` elements, and the end of the period if that is known.
    pub(super) fn new<'a, 'i: 'a>(
        steps: impl Iterator<Item = Node<'a, 'i>>,
        period_end: Option<u64>,
    ) -> Timeline {
        let (mut stretches, mut end, mut steps) = (Vec::new(), 0, steps.peekable());
        while let Some(step) = steps.next() {
            let start = number(&[step], "t").unwrap_or(end);
            let each = number(&[step], "d").unwrap_or(0).max(1);
            let next_start = steps.peek().and_then(|&next| number(&[next], "t"));
            end = match step.attribute("r") {
                Some("-1") => next_start.or(period_end).unwrap_or(u64::MAX).max(start),
                _ => start
                    .saturating_add(each.saturating_mul(number(&[step], "r").unwrap_or(0).saturating_add(1))),
            };
            stretches.push((start..end, each));
        }
        Timeline(stretches)
    }

    pub(super) fn span(&self) -> Range<u64> {
        self.0.first().zip(self.0.last()).map_or(0..0, |(first, last)| first.0.start..last.0.end)
    }

    pub(super) fn count(&self) -> u64 {
        let count = |(span, each): &(Range<u64>, u64)| match span.end {
            u64::MAX => u64::MAX,
            end => (end - span.start).div_ceil(*each),
        };
        self.0.iter().map(count).fold(0, u64::saturating_add)
    }

    /// The span of the segment that starts at `time`. It reaches to the next one, even over a jump.
    pub(super) fn segment_at(&self, time: u64) -> Option<Range<u64>> {
        let index = self.0.partition_point(|(span, _)| span.start <= time).checked_sub(1)?;
        let ((span, each), next) = (&self.0[index], self.0.get(index + 1));
        let end = time.saturating_add(*each);
        let end = next.filter(|_| end >= span.end).map_or(end, |(next, _)| next.start);
        (span.contains(&time) && time < end).then_some(time..end)
    }
}
