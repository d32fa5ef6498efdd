//! Different videos that other matchers call equal.

use super::*;

#[test]
fn black_and_flat_frames_never_match() {
    let in_bars = flat(120.0).excerpt(0.0, 4.0).inside(&flat(0.0), region(0.2, 0.0, 0.8, 1.0));
    for blank in [Clip::black(4.0), flat(200.0).excerpt(0.0, 4.0), in_bars] {
        assert!(blank.video().is_blank());
        assert_eq!(relation(&blank, &blank), None);
    }
    let after_black = |seed| Clip::black(8.0).then(&Clip::moving(seed, 3.0));
    assert_eq!(relation(&after_black(1), &after_black(2)), None);
    assert_eq!(relation(&after_black(1), &Clip::moving(1, 3.0)), Some(Relation::Same));
}

#[test]
fn one_logo_and_caption_make_no_match() {
    let dark = |clip: Clip| clip.edited(|grey, x, y, t| grey(x, y, t) / 16.0);
    for make in [Clip::moving, Clip::still] {
        assert_eq!(relation(&dressed(&make(1, 5.0)), &dressed(&make(2, 5.0))), None);
        assert_eq!(relation(&dressed(&dark(make(1, 5.0))), &dressed(&dark(make(2, 5.0)))), None);
    }
}

#[test]
fn another_moment_of_a_fixed_view_is_no_copy() {
    assert_eq!(relation(&fixed_view(1, 8.0).copy(1), &fixed_view(1, 8.0)), Some(Relation::Same));
    for take in 2..6 {
        assert_eq!(relation(&fixed_view(take, 8.0), &fixed_view(1, 8.0)), None, "take {take}");
    }
}

#[test]
fn two_takes_in_one_studio_share_only_their_intro() {
    let episode = |take| Clip::moving(9, 6.0).then(&fixed_view(take, 6.0));
    let found = compare(&episode(1), &episode(2));
    assert_eq!(found.relation(), Some(Relation::Overlaps));
    assert_near(found.query_coverage(), 0.5, 0.1);
}

#[test]
fn stills_match_by_their_picture() {
    assert_eq!(relation(&Clip::still(1, 5.0).copy(1), &Clip::still(1, 5.0)), Some(Relation::Same));
    assert_eq!(relation(&Clip::still(2, 5.0), &Clip::still(1, 5.0)), None);
    let half_other = Clip::still(2, 5.0).inside(&Clip::still(1, 5.0), region(0.25, 0.25, 0.8, 0.8));
    assert_eq!(relation(&half_other, &Clip::still(1, 5.0)), None);
}

#[test]
fn slide_shows_match_slide_by_slide() {
    let show = |seeds: [u32; 3]| {
        seeds.map(|seed| Clip::still(seed, 4.0)).into_iter().reduce(|a, b| a.then(&b)).unwrap()
    };
    assert_eq!(relation(&show([1, 2, 3]).copy(1), &show([1, 2, 3])), Some(Relation::Same));
    assert_eq!(relation(&show([1, 4, 3]), &show([1, 2, 3])), Some(Relation::Overlaps));
    assert_eq!(relation(&show([4, 5, 6]), &show([1, 2, 3])), None);
}
