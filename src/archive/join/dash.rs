//! DASH manifests.

use std::ops::Range;

use jiff::{Span, SpanRelativeTo, Unit};
use roxmltree::{Document, Node, ParsingOptions};
use url::Url;

use super::listing::{Listing, Lookup, MAX_SOUNDS, Role, Slot, Source};
use super::template::{Template, Timeline};
use super::version::address;
use crate::archive::limits::MAX_SEGMENTS;

/// Of elements. The parser recurses, and real manifests go about ten deep.
const MAX_DEPTH: usize = 64;

pub(super) fn parse(text: &str, base: &Url, lookup: &Lookup) -> Vec<Listing> {
    let options = ParsingOptions { nodes_limit: 4 * MAX_SEGMENTS as u32, ..ParsingOptions::default() };
    let Some(Ok(document)) = is_shallow(text).then(|| Document::parse_with_options(text, options)) else {
        return Vec::new();
    };
    let (root, mut listings) = (document.root_element(), Vec::new());
    let periods: Vec<_> = children(root, "Period").collect();
    for (index, &period) in periods.iter().enumerate() {
        let end = periods
            .get(index + 1)
            .map_or(seconds(root, "mediaPresentationDuration"), |&next| seconds(next, "start"));
        let seconds =
            seconds(period, "duration").or(end.map(|end| end - seconds(period, "start").unwrap_or(0.0)));
        let key = format!(
            "{} {}",
            address(base.clone()),
            period.attribute("id").map_or(index.to_string(), String::from)
        );
        let nodes = children(period, "AdaptationSet").flat_map(|set| children(set, "Representation"));
        let manifest =
            Period { key, base, seconds, is_live: root.attribute("type") == Some("dynamic"), lookup };
        let mut own: Vec<_> =
            nodes.enumerate().filter_map(|(index, node)| manifest.listing(node, index)).collect();
        own.retain(|listing| !listing.slots.is_empty());
        let sounds = own.iter().filter(|it| it.role == Role::Sound).map(|it| it.key.clone());
        let sounds: Vec<_> = sounds.take(MAX_SOUNDS).collect();
        listings.extend(own.into_iter().map(|listing| Listing { sounds: sounds.clone(), ..listing }));
    }
    listings
}

/// Errs towards deep. Comments and the like could hide closing tags, so those in them do not count.
fn is_shallow(text: &str) -> bool {
    let (mut depth, mut hidden_until) = (0usize, None);
    for tag in text.split('<').skip(1) {
        let asides = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        let opened = asides.into_iter().find_map(|(start, end)| Some((tag.strip_prefix(start)?, end)));
        if let Some((rest, end)) = hidden_until.map(|end| (tag, end)).or(opened) {
            hidden_until = (!rest.contains(end)).then_some(end);
        } else if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !(tag.trim_end().ends_with("/>") && tag.matches('>').count() == 1) {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return false;
        }
    }
    true
}

struct Period<'a> {
    key: String,
    base: &'a Url,
    seconds: Option<f64>,
    is_live: bool,
    lookup: &'a Lookup<'a>,
}

impl Period<'_> {
    fn listing(&self, node: Node, index: usize) -> Option<Listing> {
        // Looking for what it inherits passes all the children of each level.
        let levels: Vec<_> = node.ancestors().filter(Node::is_element).collect();
        self.lookup
            .may_resolve(levels.iter().map(|level| 16 * level.children().count()).sum())
            .then_some(())?;
        let inherited =
            |name| levels.iter().filter_map(|&level| children(level, name).next()).collect::<Vec<_>>();
        let mut base = self.base.clone();
        for reference in inherited("BaseURL").iter().rev().filter_map(Node::text) {
            base = self.lookup.join(&base, reference.trim())?;
        }
        let kind = attribute(&levels, "contentType").or(attribute(&levels, "mimeType")).unwrap_or("video");
        let mut listing = Listing {
            key: format!("{} {}", self.key, node.attribute("id").map_or(index.to_string(), String::from)),
            role: match kind.split('/').next() {
                Some("video") => Role::Picture,
                Some("audio") => Role::Sound,
                _ => Role::Other,
            },
            is_encrypted: !inherited("ContentProtection").is_empty(),
            ..Listing::default()
        };
        let (templates, lists) = (inherited("SegmentTemplate"), inherited("SegmentList"));
        let end = if !lists.is_empty() {
            self.list(&lists, &base, &mut listing)
        } else if attribute(&templates, "media").is_some() {
            self.template(&templates, node, &base, &mut listing)?
        } else {
            let source = self.lookup.source(&base, "", None)?;
            listing.name = source.url.clone().into();
            listing.slots.push(Slot {
                span: 0..1,
                source,
                init: self.init(&inherited("SegmentBase"), &base).filter(|it| it.range.is_none()),
            });
            1
        };
        listing.end = (!self.is_live).then_some(end);
        Some(listing)
    }

    /// Adds the slots of a `SegmentList`, and gives their end.
    fn list(&self, lists: &[Node], base: &Url, listing: &mut Listing) -> u64 {
        listing.start = number(lists, "startNumber").unwrap_or(1);
        let (init, mut end) = (self.init(lists, base), listing.start);
        let own = lists.iter().find(|&&list| children(list, "SegmentURL").next().is_some());
        for node in own.into_iter().flat_map(|&list| children(list, "SegmentURL")) {
            let span = end..end.saturating_add(1);
            end = span.end;
            let source = self.source(node, base, "media", "mediaRange");
            listing.slots.extend(source.map(|source| Slot { span, source, init: init.clone() }));
        }
        end
    }

    /// Adds the slots of a `SegmentTemplate`, and gives where they should end.
    fn template(&self, templates: &[Node], node: Node, base: &Url, listing: &mut Listing) -> Option<u64> {
        let filled = |name| {
            Template::new(attribute(templates, name)?, node.attribute("id"), number(&[node], "bandwidth"))
        };
        let media = filled("media")?;
        let init = filled("initialization").and_then(|it| self.lookup.source(base, &it.text, None));
        let init = init.or_else(|| self.init(templates, base));
        let ticks = self.seconds.map(|seconds| seconds * number(templates, "timescale").unwrap_or(1) as f64);
        let steps = templates.iter().find_map(|&it| children(it, "SegmentTimeline").next());
        self.lookup.may_resolve(steps.map_or(0, |steps| 16 * steps.children().count())).then_some(())?;
        let offset = number(templates, "presentationTimeOffset").unwrap_or(0);
        let timeline = steps.map(|steps| {
            Timeline::new(children(steps, "S"), ticks.map(|it| offset.saturating_add(it as u64)))
        });
        let first = number(templates, "startNumber").unwrap_or(1);
        let whole = match &timeline {
            Some(timeline) if media.is_timed => timeline.span(),
            Some(timeline) => first..first.saturating_add(timeline.count()),
            // Rounded down, since encoders differ on whether a last sliver gets a segment.
            None => {
                first
                    ..first.saturating_add(
                        ticks
                            .zip(number(templates, "duration"))
                            .map_or(0, |(all, each)| (all / each as f64) as u64),
                    )
            }
        };
        listing.start = whole.start;
        for (value, url) in media.matches(base, self.lookup) {
            let span = match &timeline {
                Some(timeline) if media.is_timed => timeline.segment_at(value),
                // Periods can share a template. One more than was counted may be the sliver.
                _ if value < first || value > whole.end && !whole.is_empty() && !self.is_live => None,
                _ => Some(value..value.saturating_add(1)),
            };
            listing.slots.extend(span.map(|span| Slot {
                span,
                source: Source { url, range: None },
                init: init.clone(),
            }));
        }
        Some(if whole.end == u64::MAX { 0 } else { whole.end })
    }

    fn init(&self, parents: &[Node], base: &Url) -> Option<Source> {
        self.source(
            parents.iter().find_map(|&it| children(it, "Initialization").next())?,
            base,
            "sourceURL",
            "range",
        )
    }

    fn source(&self, node: Node, base: &Url, url: &str, range: &str) -> Option<Source> {
        self.lookup.source(
            base,
            node.attribute(url).unwrap_or(""),
            node.attribute(range).and_then(byte_range),
        )
    }
}

fn children<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

/// That of the first node that has it.
fn attribute<'a>(nodes: &[Node<'a, '_>], name: &str) -> Option<&'a str> {
    nodes.iter().find_map(|node| node.attribute(name))
}

pub(super) fn number(nodes: &[Node], name: &str) -> Option<u64> {
    attribute(nodes, name)?.trim().parse().ok()
}

fn seconds(node: Node, name: &str) -> Option<f64> {
    let span: Span = node.attribute(name)?.parse().ok()?;
    span.total((Unit::Second, SpanRelativeTo::days_are_24_hours())).ok()
}

fn byte_range(text: &str) -> Option<Range<u64>> {
    let (first, last) = text.split_once('-')?;
    Some(first.parse().ok()?..last.parse().map_or(u64::MAX, |last: u64| last.saturating_add(1)))
}
