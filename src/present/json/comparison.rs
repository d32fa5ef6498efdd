//! What two videos or point sets have in common.

use serde::Serialize;

use super::rounded;
use crate::present::wording;
use crate::{Comparison, Floats, Measure, Outcome, Relation, Segment, Test, Transform};

/// A pair under the measure `copy`.
#[derive(Serialize)]
pub struct CopyJson {
    measure: &'static str,
    distance: f32,
    score: f32,
    r#match: bool,
    #[serde(flatten)]
    comparison: ComparisonJson,
}

impl From<&Comparison> for CopyJson {
    fn from(comparison: &Comparison) -> CopyJson {
        CopyJson {
            measure: Measure::Copy.name(),
            distance: 1.0 - comparison.score(),
            score: comparison.score(),
            r#match: comparison.is_match(),
            comparison: comparison.into(),
        }
    }
}

/// A pair under any other measure.
#[derive(Serialize)]
pub struct SetsJson {
    measure: &'static str,
    distance: f64,
    #[serde(flatten)]
    test: Option<TestJson>,
    query_points: usize,
    item_points: usize,
}

impl SetsJson {
    pub fn new(measure: Measure, outcome: Outcome, compared: &[Floats; 2]) -> SetsJson {
        SetsJson {
            measure: measure.name(),
            distance: outcome.distance,
            test: outcome.test.map(TestJson::from),
            query_points: compared[0].point_count(),
            item_points: compared[1].point_count(),
        }
    }
}

#[derive(Serialize)]
pub struct TestJson {
    statistic: f64,
    p_value: f64,
}

impl From<Test> for TestJson {
    fn from(test: Test) -> TestJson {
        TestJson { statistic: test.statistic, p_value: test.p_value }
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
    changes: Vec<String>,
}

impl From<&Comparison> for ComparisonJson {
    fn from(comparison: &Comparison) -> ComparisonJson {
        let placement = |segment: &Segment| PlacementJson {
            query_start: rounded(segment.query.start_s),
            query_end: rounded(segment.query.end_s),
            item_start: rounded(segment.item.start_s),
            item_end: rounded(segment.item.end_s),
            transform: rounded_transform(segment.transform),
            changes: wording::changes(segment),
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

fn rounded_transform(mut transform: Transform) -> Transform {
    let Transform { degrees, speed, query_region, item_region, .. } = &mut transform;
    for number in [degrees, speed].into_iter().chain(query_region).chain(item_region) {
        *number = rounded(*number);
    }
    transform
}
