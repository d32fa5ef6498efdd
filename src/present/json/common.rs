//! Footage that many videos have.

use serde::Serialize;

use super::{NameJson, rounded};
use crate::CommonFootage;

#[derive(Serialize)]
pub struct FootageJson {
    seconds: f32,
    videos: usize,
    places: usize,
    items: Vec<SightingJson>,
}

#[derive(Serialize)]
struct SightingJson {
    #[serde(flatten)]
    name: NameJson,
    start: f32,
    end: f32,
}

impl FootageJson {
    pub fn new(footage: &CommonFootage, max_places: usize) -> FootageJson {
        let items = footage.sightings.iter().take(max_places).map(|it| SightingJson {
            name: (&it.name).into(),
            start: rounded(it.span.start_s),
            end: rounded(it.span.end_s),
        });
        FootageJson {
            seconds: rounded(footage.seconds),
            videos: footage.videos,
            places: footage.sightings.len(),
            items: items.collect(),
        }
    }
}
