//! Edits of the picture.

use super::*;

fn original() -> Clip {
    Clip::moving(1, 6.0)
}

#[test]
fn a_plain_copy_is_the_same_and_scores_nearly_one() {
    let found = compare(&original().copy(1), &original());
    assert_eq!(found.relation(), Some(Relation::Same));
    assert!(found.score() > 0.98, "{}", found.score());
    let transform = found.segments()[0].transform;
    assert_eq!((transform.mirrored, transform.degrees), (false, 0.0));
    assert_near(transform.speed, 1.0, 0.01);
}

#[test]
fn mirrors_turns_and_tilts_are_found_and_named() {
    let turned = |clip: &Clip, degrees: f32| {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        clip.edited(move |grey, x, y, t| {
            let (x, y) = (x - 0.5, y - 0.5);
            grey(0.5 + cosine * x + sine * y, 0.5 - sine * x + cosine * y, t)
        })
    };
    for (mirrored, degrees) in
        [(true, 0.0), (false, 90.0), (false, -90.0), (true, 90.0), (false, 180.0), (false, 6.0)]
    {
        let edit = turned(&if mirrored { original().mirrored() } else { original() }, degrees);
        let found = compare(&edit, &original());
        assert_eq!(found.relation(), Some(Relation::Same), "{mirrored} {degrees}");
        let transform = found.segments()[0].transform;
        assert_eq!((transform.mirrored, transform.degrees), (mirrored, degrees));
    }
}

#[test]
fn crops_to_half_the_picture_are_found_where_they_were_cut() {
    for crop in [
        region(0.0, 0.0, 0.72, 0.72),
        region(0.2, 0.1, 0.95, 0.8),
        region(0.37, 0.0, 0.87, 1.0),
        region(0.0, 0.5, 1.0, 1.0),
    ] {
        let found = compare(&original().cropped(crop), &original());
        assert_eq!(found.relation(), Some(Relation::Same), "{crop:?}");
        let expected = [crop.left, crop.top, crop.width(), crop.height()];
        for (found, expected) in found.segments()[0].transform.item_region.into_iter().zip(expected) {
            assert_near(found, expected, 0.02);
        }
    }
}

#[test]
fn a_crop_is_found_turned_too() {
    let edit = original().cropped(region(0.25, 0.0, 1.0, 0.7)).edited(|grey, x, y, t| grey(y, 1.0 - x, t));
    assert_eq!(compare(&edit, &original()).segments()[0].transform.degrees, 90.0);
    assert_eq!(relation(&edit, &original()), Some(Relation::Same));
}

#[test]
fn bars_backdrops_captions_and_grey_levels_change_nothing() {
    let blurred = Clip::moving(2, 6.0).cropped(region(0.0, 0.0, 0.1, 0.1));
    let edits = [
        original().inside(&flat(0.0), region(0.34, 0.0, 0.66, 1.0)),
        original().inside(&flat(255.0), region(0.05, 0.4, 0.6, 0.9)),
        original().inside(&blurred, region(0.0, 0.34, 1.0, 0.66)),
        dressed(&original()).mirrored().inside(&flat(90.0), region(0.2, 0.0, 0.8, 1.0)),
        original().edited(|grey, x, y, t| (grey(x, y, t) / 255.0).powi(2) * 40.0),
    ];
    for (number, edit) in edits.iter().enumerate() {
        assert_eq!(relation(edit, &original()), Some(Relation::Same), "edit {number}");
    }
}

#[test]
fn a_video_that_shows_two_pictures_is_a_copy_of_neither() {
    let other = Clip::moving(2, 6.0);
    let inset = original().inside(&other, region(0.35, 0.1, 0.9, 0.65));
    let beside =
        original().inside(&other.inside(&flat(0.0), region(0.5, 0.0, 1.0, 1.0)), region(0.0, 0.0, 0.5, 1.0));
    for both in [inset, beside] {
        assert_eq!(relation(&both, &original()), Some(Relation::Contains));
        assert_eq!(relation(&both, &other), Some(Relation::Contains));
    }
}

#[test]
fn a_wall_that_passes_for_bars_in_one_copy_changes_nothing() {
    let before_wall = |wall: &Clip| Clip::still(1, 5.0).inside(wall, region(0.35, 0.0, 0.65, 1.0));
    let (clean, grainy) = (before_wall(&flat(90.0)), before_wall(&flat(90.0).copy(1).copy(2).copy(3)));
    let found = compare(&clean, &grainy);
    assert!(found.relation() == Some(Relation::Same) && found.score() > 0.8, "{found:?}");
}
