//! The parts of JSON lines that several commands share.

use std::collections::BTreeMap;

use serde::Serialize;
use simdb::{Comparison, Item, Metadata, Relation, Segment, Transform, Value, Verdict};

pub type MetadataJson<'a> = BTreeMap<&'a str, serde_json::Value>;

pub fn metadata(metadata: &Metadata) -> MetadataJson<'_> {
    let bare = |value: &Value| match value {
        Value::Bool(value) => (*value).into(),
        Value::Integer(value) => (*value).into(),
        Value::Float(value) => (*value).into(),
        Value::Text(value) => value.as_str().into(),
    };
    metadata.iter().map(|(key, value)| (key.as_str(), bare(value))).collect()
}

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Same => "same",
        Verdict::Different => "different",
    }
}

#[derive(Serialize)]
pub struct ItemJson<'a> {
    name: String,
    points: usize,
    #[serde(flatten)]
    video: Option<VideoJson<'a>>,
    hash: String,
    metadata: MetadataJson<'a>,
}

#[derive(Serialize)]
struct VideoJson<'a> {
    seconds: f32,
    width: u32,
    height: u32,
    frame_rate: f32,
    codec: &'a str,
    has_sound: bool,
    partial: bool,
    size_bytes: u64,
}

impl<'a> From<&'a Item> for ItemJson<'a> {
    fn from(item: &'a Item) -> ItemJson<'a> {
        let video = item.facts.as_ref().map(|facts| VideoJson {
            seconds: facts.seconds,
            width: facts.width,
            height: facts.height,
            frame_rate: facts.frame_rate,
            codec: &facts.codec,
            has_sound: facts.has_sound,
            partial: facts.partial,
            size_bytes: facts.size_bytes,
        });
        let (name, hash) = (item.name.to_string(), item.hash.to_string());
        ItemJson { name, points: item.point_count, video, hash, metadata: metadata(&item.metadata) }
    }
}

#[derive(Serialize)]
pub struct ComparisonJson {
    relation: Option<Relation>,
    query_coverage: f32,
    item_coverage: f32,
    #[serde(flatten)]
    best: Option<PlacementJson>,
    segments: Vec<SegmentJson>,
}

#[derive(Serialize)]
struct SegmentJson {
    score: f32,
    #[serde(flatten)]
    placement: PlacementJson,
}

#[derive(Serialize)]
struct PlacementJson {
    query_start: f32,
    query_end: f32,
    item_start: f32,
    item_end: f32,
    transform: Transform,
}

impl From<&Comparison> for ComparisonJson {
    fn from(comparison: &Comparison) -> ComparisonJson {
        let placement = |segment: &Segment| PlacementJson {
            query_start: segment.query.start_s,
            query_end: segment.query.end_s,
            item_start: segment.item.start_s,
            item_end: segment.item.end_s,
            transform: segment.transform,
        };
        let segments = comparison.segments().iter();
        ComparisonJson {
            relation: comparison.relation(),
            query_coverage: comparison.query_coverage(),
            item_coverage: comparison.item_coverage(),
            best: comparison.segments().first().map(placement),
            segments: segments.map(|it| SegmentJson { score: it.score, placement: placement(it) }).collect(),
        }
    }
}
