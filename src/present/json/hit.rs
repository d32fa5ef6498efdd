//! An item that a search found.

use serde::Serialize;

use super::comparison::{ComparisonJson, TestJson};
use super::{MetadataJson, metadata};
use crate::{Hit, Name, Verdict};

#[derive(Serialize)]
pub struct HitJson<'a> {
    query: String,
    item: String,
    score: f32,
    r#match: bool,
    distance: f32,
    #[serde(flatten)]
    test: Option<TestJson>,
    common: bool,
    verdict: Option<&'static str>,
    #[serde(flatten)]
    comparison: Option<ComparisonJson>,
    metadata: MetadataJson<'a>,
}

impl<'a> HitJson<'a> {
    pub fn new(query: &Name, hit: &'a Hit) -> HitJson<'a> {
        HitJson {
            query: query.to_string(),
            item: hit.name.to_string(),
            score: hit.score,
            r#match: hit.is_match,
            distance: hit.distance,
            test: hit.test.map(TestJson::from),
            common: hit.is_common,
            verdict: hit.verdict.map(Verdict::name),
            comparison: hit.comparison.as_ref().map(ComparisonJson::from),
            metadata: metadata(&hit.metadata),
        }
    }
}
