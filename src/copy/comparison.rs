//! What two videos were found to share.

use serde::{Deserialize, Serialize};

use super::common::nearly_covered;
use crate::align::{Span, Spans};
use crate::picture::SAMPLES_PER_SECOND;

/// The least score of a match.
pub(crate) const MATCH_SCORE: f32 = 0.5;

/// A video counts as covered at this share: copies often differ by a title card or a trimmed end.
const COVERED_SHARE: f32 = 0.9;

/// The ends of a segment are known to a sample each, which matters in a very short video.
const COVERED_SLACK_S: f32 = 0.7;

/// The footage that a query shares with an item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub(crate) score: f32,
    /// Best first. Without a match: the nearest miss, if there was one.
    pub(crate) segments: Vec<Segment>,
    pub(crate) query: Side,
    pub(crate) item: Side,
}

/// One video's part in a comparison.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Side {
    /// The moments that are not blank.
    pub(crate) footage: Spans,
    /// Whether other footage plays around or inside the shared picture.
    pub(crate) shows_more: bool,
}

/// One stretch of footage that is in both videos.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Segment {
    /// Where it lies in the query.
    pub query: Span,
    /// Where it lies in the item.
    pub item: Span,
    /// From 0 to 1; a match from 0.5.
    pub score: f32,
    /// How the query shows it.
    pub transform: Transform,
}

/// What was done to the item's footage to give the query's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Transform {
    /// Whether left and right were swapped, before any turn.
    pub mirrored: bool,
    /// The clockwise turn, above -180 and up to 180.
    pub degrees: f32,
    /// How many times faster the query plays.
    pub speed: f32,
    /// The part of the query's frame that is shared: left, top, width and height, as shares of the frame.
    pub query_region: [f32; 4],
    /// The part of the item's frame that is shared, likewise.
    pub item_region: [f32; 4],
}

/// How a query stands to an item that it matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Relation {
    /// Each holds nearly all of the other.
    Same,
    /// The item holds nearly all of the query, and more.
    PartOf,
    /// The query holds nearly all of the item, and more.
    Contains,
    /// Each has footage that the other lacks.
    Overlaps,
}

impl Comparison {
    pub(super) fn of_no_pictures() -> Comparison {
        let side = Side { footage: Spans::default(), shows_more: false };
        Comparison { score: 0.0, segments: Vec::new(), query: side.clone(), item: side }
    }

    /// From 0 to 1, on one scale for all pairs of videos; a match from 0.5.
    pub fn score(&self) -> f32 {
        self.score
    }

    /// Whether the two videos share footage.
    pub fn is_match(&self) -> bool {
        self.score >= MATCH_SCORE
    }

    /// The shared stretches, best first. Without a match, the nearest miss if there was one.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// How the query stands to the item, if they match.
    pub fn relation(&self) -> Option<Relation> {
        let query_within = !self.query.shows_more && covers(&self.in_query(), &self.query.footage);
        let item_within = !self.item.shows_more && covers(&self.in_item(), &self.item.footage);
        self.is_match().then_some(match (query_within, item_within) {
            (true, true) => Relation::Same,
            (true, false) => Relation::PartOf,
            (false, true) => Relation::Contains,
            (false, false) => Relation::Overlaps,
        })
    }

    /// The share of the query's footage that is in the item. Blank moments do not count.
    pub fn query_coverage(&self) -> f32 {
        share(&self.in_query(), &self.query.footage)
    }

    /// The share of the item's footage that is in the query. Blank moments do not count.
    pub fn item_coverage(&self) -> f32 {
        share(&self.in_item(), &self.item.footage)
    }

    /// Whether the item shows every moment of the query, so that they share more than an intro.
    pub(crate) fn holds_query(&self) -> bool {
        matches!(self.relation(), Some(Relation::Same | Relation::PartOf)) && nearly_covered(self)[0]
    }

    /// Whether each shows every moment of the other.
    pub(crate) fn is_whole_copy(&self) -> bool {
        self.relation() == Some(Relation::Same) && nearly_covered(self) == [true; 2]
    }

    /// The query's footage that is shared.
    pub(crate) fn in_query(&self) -> Spans {
        self.segments.iter().map(|segment| segment.query).collect::<Spans>().intersect(&self.query.footage)
    }

    /// The numbers of the query's samples that are shared. A near miss has none.
    pub(crate) fn shared_samples(&self) -> Vec<usize> {
        let sample = |time_s: f32| (time_s * SAMPLES_PER_SECOND).round() as usize;
        let shared = if self.is_match() { self.in_query() } else { Spans::default() };
        shared.iter().flat_map(|span| sample(span.start_s)..sample(span.end_s)).collect()
    }

    /// The item's footage that is shared.
    pub(crate) fn in_item(&self) -> Spans {
        self.segments.iter().map(|segment| segment.item).collect::<Spans>().intersect(&self.item.footage)
    }

    /// The same findings, with the roles of query and item swapped.
    pub(crate) fn flipped(self) -> Comparison {
        let segments = self.segments.into_iter().map(Segment::flipped).collect();
        Comparison { score: self.score, segments, query: self.item, item: self.query }
    }
}

impl Segment {
    fn flipped(self) -> Segment {
        let Transform { mirrored, degrees, speed, query_region, item_region } = self.transform;
        // A mirror followed by a turn is its own inverse, and so is a half turn.
        let degrees = if mirrored || degrees == 180.0 { degrees } else { 0.0 - degrees };
        let transform = Transform {
            mirrored,
            degrees,
            speed: speed.recip(),
            query_region: item_region,
            item_region: query_region,
        };
        Segment { query: self.item, item: self.query, score: self.score, transform }
    }
}

/// Whether `shared` is as good as all of `footage`.
pub(crate) fn covers(shared: &Spans, footage: &Spans) -> bool {
    let share = share(shared, footage);
    share >= COVERED_SHARE || (share >= 0.5 && footage.minus(shared).seconds() <= COVERED_SLACK_S)
}

fn share(shared: &Spans, footage: &Spans) -> f32 {
    if footage.is_empty() { 0.0 } else { shared.intersect(footage).seconds() / footage.seconds() }
}
