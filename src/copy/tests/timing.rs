//! Edits in time.

use super::*;

/// Where each segment starts in the query, and how much later it is in the item, in order of time.
#[track_caller]
fn assert_segments(found: &Comparison, expected: &[(f32, f32)]) {
    let mut segments = found.segments().to_vec();
    segments.sort_by(|a, b| a.query.start_s.total_cmp(&b.query.start_s));
    assert_eq!(segments.len(), expected.len(), "{segments:?}");
    for (segment, &(start_s, later_s)) in segments.iter().zip(expected) {
        assert_near(segment.query.start_s, start_s, 0.7);
        assert_near(segment.item.start_s - segment.query.start_s, later_s, 0.2);
    }
}

#[test]
fn two_seconds_are_located_in_a_long_video() {
    let long = Clip::moving(1, 70.0);
    let found = compare(&long.excerpt(51.2, 2.0).mirrored(), &long);
    assert_eq!(found.relation(), Some(Relation::PartOf));
    assert_segments(&found, &[(0.0, 51.2)]);
}

#[test]
fn a_long_copy_is_one_segment() {
    let long = Clip::moving(1, 70.0);
    let found = compare(&long.faster(1.04), &long);
    assert_eq!(found.segments().len(), 1);
    assert!(found.query_coverage().min(found.item_coverage()) > 0.99);
}

#[test]
fn speeds_from_half_to_double_are_measured() {
    let original = Clip::moving(1, 8.0);
    for speed in [0.5, 0.8, 1.25, 2.0] {
        let found = compare(&original.faster(speed), &original);
        assert_eq!(found.relation(), Some(Relation::Same), "{speed}");
        assert_near(found.segments()[0].transform.speed / speed, 1.0, 0.03);
    }
}

#[test]
fn an_excerpt_in_slow_motion_has_its_speed_and_its_ends() {
    let original = fixed_view(1, 24.0).mixed(&Clip::moving(2, 24.0).faster(0.3), 0.3).excerpt(0.0, 24.0);
    for speed in [0.5, 0.65, 0.8] {
        let found = compare(&original.excerpt(9.0, 5.0).faster(speed), &original);
        let [segment] = found.segments() else { panic!("{found:?}") };
        assert_near(segment.transform.speed / speed, 1.0, 0.05);
        assert_near(segment.item.start_s, 9.0, 0.35);
        assert_near(segment.item.end_s, 14.0, 0.35);
    }
}

#[test]
fn dropped_inserted_and_reordered_parts_give_a_segment_each() {
    for original in [Clip::moving(1, 14.0), fixed_view(1, 14.0)] {
        let (start, end) = (original.excerpt(0.0, 5.0), original.excerpt(9.0, 5.0));
        let dropped = compare(&start.then(&end), &original);
        assert_eq!(dropped.relation(), Some(Relation::PartOf));
        assert_segments(&dropped, &[(0.0, 0.0), (5.0, 4.0)]);

        let inserted = compare(&start.then(&Clip::moving(2, 4.0)).then(&end), &original);
        assert_eq!(inserted.relation(), Some(Relation::Overlaps));
        assert_segments(&inserted, &[(0.0, 0.0), (9.0, 0.0)]);

        let reordered = compare(&original.excerpt(5.0, 9.0).then(&start), &original);
        assert_eq!(reordered.relation(), Some(Relation::Same));
        assert_segments(&reordered, &[(0.0, 5.0), (9.0, -9.0)]);
    }
}

#[test]
fn a_still_picture_finds_its_moment() {
    let original = Clip::moving(1, 10.0);
    let found = compare(&original.excerpt(6.4, 0.0), &original);
    assert_eq!(found.relation(), Some(Relation::PartOf));
    assert_segments(&found, &[(0.0, 6.4)]);
    assert_eq!(relation(&original.excerpt(20.0, 0.0), &original), None);
}

#[test]
fn an_edited_excerpt_is_located_in_minutes_of_one_view() {
    let long = fixed_view(1, 150.0);
    let excerpt = dressed(&long.excerpt(117.0, 5.0).cropped(region(0.05, 0.1, 0.87, 0.9)));
    assert_segments(&compare(&excerpt, &long), &[(0.0, 117.0)]);
}
