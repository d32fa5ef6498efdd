//! The parts of JSON lines that several commands share.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::present::text::is_unprintable;
use crate::{Comparison, Item, Metadata, Relation, Segment, Transform, Value, Verdict};

/// JSON on one line, which is safe to show in a terminal.
pub fn text(object: &impl Serialize) -> serde_json::Result<String> {
    let mut line = String::new();
    // JSON lets more characters through than a terminal can take. They occur only inside strings.
    for character in serde_json::to_string(object)?.chars() {
        if is_unprintable(character) {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    Ok(line)
}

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

/// The word that JSON has for it.
pub fn relation(relation: Relation) -> String {
    serde_json::json!(relation).as_str().unwrap_or_default().into()
}

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Same => "same",
        Verdict::Different => "different",
    }
}

/// A time or a share, without the digits that are only the noise of a fit. Scores keep theirs, to sort by.
pub fn rounded(number: f32) -> f32 {
    // Adding zero turns -0 into 0.
    ((f64::from(number) * 1e4).round() / 1e4) as f32 + 0.0
}

fn rounded_transform(mut transform: Transform) -> Transform {
    let Transform { degrees, speed, query_region, item_region, .. } = &mut transform;
    for number in [degrees, speed].into_iter().chain(query_region).chain(item_region) {
        *number = rounded(*number);
    }
    transform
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
            seconds: rounded(facts.seconds),
            width: facts.width,
            height: facts.height,
            frame_rate: rounded(facts.frame_rate),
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
            query_start: rounded(segment.query.start_s),
            query_end: rounded(segment.query.end_s),
            item_start: rounded(segment.item.start_s),
            item_end: rounded(segment.item.end_s),
            transform: rounded_transform(segment.transform),
        };
        let segments = comparison.segments().iter();
        ComparisonJson {
            relation: comparison.relation(),
            query_coverage: rounded(comparison.query_coverage()),
            item_coverage: rounded(comparison.item_coverage()),
            best: comparison.segments().first().map(placement),
            segments: segments.map(|it| SegmentJson { score: it.score, placement: placement(it) }).collect(),
        }
    }
}
