//! Whether two files hold the same video.

use simdb::{Relation, Video};

/// One sample. A segment's ends are known to this.
const TOLERANCE_SECONDS: f32 = 0.34;

/// The two match as wholes, at the same times and the same way up.
#[track_caller]
pub fn assert_same(name: &str, query: &Video, item: &Video) {
    let comparison = query.compare(item);
    assert_eq!(comparison.relation(), Some(Relation::Same), "{name}: {query:?} and {item:?}: {comparison:?}");
    for segment in comparison.segments() {
        let shifts = [segment.query.start_s - segment.item.start_s, segment.query.end_s - segment.item.end_s];
        let is_upright = !segment.transform.mirrored && segment.transform.degrees.abs() < 5.0;
        assert!(is_upright && shifts.iter().all(|it| it.abs() < TOLERANCE_SECONDS), "{name}: {segment:?}");
    }
    assert!((query.facts().seconds - item.facts().seconds).abs() < TOLERANCE_SECONDS, "{name}: {query:?}");
}
