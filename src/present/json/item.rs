//! A stored item.

use serde::Serialize;

use super::{MetadataJson, metadata, rounded};
use crate::present::key;
use crate::{Item, Name, Provenance};

/// A name for people, and the same exactly.
#[derive(Serialize)]
pub struct NameJson {
    name: String,
    key: String,
}

impl From<&Name> for NameJson {
    fn from(name: &Name) -> NameJson {
        NameJson { name: name.to_string(), key: key::of(name) }
    }
}

#[derive(Serialize)]
pub struct ItemJson<'a> {
    #[serde(flatten)]
    name: NameJson,
    points: usize,
    #[serde(flatten)]
    video: Option<VideoJson<'a>>,
    hash: String,
    metadata: MetadataJson<'a>,
    origin: OriginJson,
}

#[derive(Serialize)]
struct OriginJson {
    title: Option<String>,
    url: Option<String>,
    site: Option<String>,
    date: Option<String>,
    uploader: Option<String>,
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
        let Provenance { title, url, site, date, uploader, .. } = item.provenance();
        ItemJson {
            name: (&item.name).into(),
            points: item.point_count,
            video,
            hash: item.hash.to_string(),
            metadata: metadata(&item.metadata),
            origin: OriginJson { title, url, site, date: date.map(|date| date.to_string()), uploader },
        }
    }
}
