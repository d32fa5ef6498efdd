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
fn footage_that_the_other_has_blacked_out_is_not_shared() {
    let whole = Clip::moving(1, 12.0);
    for black_s in [0.0, 1.0] {
        let censored = whole.excerpt(0.0, 4.0).then(&Clip::black(4.0)).then(&whole.excerpt(8.0, 4.0));
        let (censored, whole) =
            (censored.then(&Clip::black(black_s)), whole.then(&Clip::black(1.0 - black_s)));
        assert_eq!(relation(&censored, &whole), Some(Relation::PartOf));
    }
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

/// A channel's backdrop around a cover, which is all that differs between its videos.
fn cover(seed: u32) -> Clip {
    Clip::still(seed, 6.0).inside(&Clip::still(50, 6.0), region(0.1, 0.1, 0.6, 0.6)).copy(seed)
}

/// The second ends between two samples.
fn intros() -> [Clip; 3] {
    [Clip::moving(9, 4.0), Clip::moving(9, 4.2), Clip::still(9, 4.0)]
}

#[test]
fn an_intro_does_not_vouch_for_the_fixed_view_after_it() {
    let coverages = intros().map(|intro| {
        [cover, |seed| Clip::still(seed, 6.0), |take| fixed_view(take, 6.0)]
            .map(|rest| compare(&intro.then(&rest(1)), &intro.then(&rest(2))).query_coverage())
    });
    assert!(coverages.as_flattened().iter().all(|it| (0.3..=0.5).contains(it)), "{coverages:?}");
}

#[test]
fn a_captioned_copy_of_an_intro_and_a_still_picture_is_whole() {
    for episode in intros().map(|intro| intro.then(&cover(1))) {
        assert_eq!(relation(&dressed(&episode), &episode), Some(Relation::Same));
    }
}

#[test]
fn shared_footage_vouches_for_no_still_picture_on_either_side() {
    let (advert, end_card) = (Clip::moving(9, 4.0), Clip::moving(8, 4.0));
    let [a, b] = [1, 2].map(|seed| cover(seed).then(&advert).then(&cover(seed)));
    assert_near(compare(&a, &b).query_coverage(), 4.0 / 16.0, 0.1);
    let [a, b] = [1, 2].map(|seed| advert.then(&cover(seed)).then(&end_card));
    assert_near(compare(&a, &b).query_coverage(), 8.0 / 14.0, 0.1);
}

#[test]
fn the_last_of_a_shared_shot_makes_no_match_of_what_follows() {
    for rest in [cover, |seed| Clip::still(seed, 6.0)] {
        let [a, b] = [1, 2].map(|seed| Clip::moving(9, 0.35).then(&rest(seed)));
        assert_eq!(relation(&a, &b), None);
    }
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

/// A terminal on one desktop. Each seed writes lines of other lengths, at other times.
fn screen(seed: u32, lines_a_second: f32, first_lines: f32) -> Clip {
    let chance = Clip::still(seed, 8.0);
    chance.edited(move |chance, x, y, t| {
        let line = ((y - 0.15) * 24.0).floor();
        let [length, delay] = [0.0, 0.5].map(|at| chance(at, line * 0.37, 0.0) / 255.0);
        let is_written = line < first_lines + t * lines_a_second + 4.0 * (delay - 0.5) * lines_a_second;
        let in_window = (0.15..0.9).contains(&x) && (0.1..0.9).contains(&y);
        let in_text =
            line >= 0.0 && is_written && (0.17..0.1 + length * 0.9).contains(&x) && (y * 24.0).fract() < 0.6;
        let in_icon = (0.03..0.09).contains(&x) && y < 0.8 && (y * 7.0).fract() < 0.6;
        [(in_window && in_text, 70.0), (in_window, 0.0), (in_icon, 200.0)]
            .iter()
            .find(|it| it.0)
            .map_or(100.0, |it| it.1)
    })
}

#[test]
fn other_text_on_one_screen_is_no_copy() {
    for (lines_a_second, first_lines) in [(1.5, 0.0), (0.0, 12.0)] {
        let recording = |seed| screen(seed, lines_a_second, first_lines);
        assert_eq!(relation(&recording(1).copy(1), &recording(1)), Some(Relation::Same));
        for seed in 2..5 {
            assert_ne!(relation(&recording(seed), &recording(1)), Some(Relation::Same), "seed {seed}");
        }
    }
}

#[test]
fn a_slide_does_not_match_the_blend_of_two_others() {
    let slide = |seed| screen(seed, 0.0, 12.0).excerpt(0.0, 3.0);
    let show = slide(1).then(&slide(2)).then(&slide(3));
    assert_eq!(relation(&slide(2).excerpt(0.0, 0.0), &show), Some(Relation::PartOf));
    for seed in 4..9 {
        assert_eq!(relation(&slide(seed).excerpt(0.0, 0.0), &show), None, "seed {seed}");
    }
}

/// Lines of other words for each seed, which all roll up alike.
fn credits(seed: u32) -> Clip {
    Clip::still(seed, 8.0).edited(|letters, x, y, t| {
        let place = (y + t * 0.1) * 7.0;
        let is_ink = (0.2..0.8).contains(&x)
            && place.fract() < 0.4
            && letters(x * 3.0, place.floor() * 0.37, 0.0) > 85.0;
        if is_ink { 220.0 } else { 0.0 }
    })
}

#[test]
fn credits_that_only_roll_alike_are_no_copies() {
    assert_eq!(relation(&credits(1).copy(1), &credits(1)), Some(Relation::Same));
    for seed in 2..5 {
        assert_eq!(relation(&credits(seed), &credits(1)), None, "seed {seed}");
    }
}

#[test]
fn a_moment_of_footage_between_black_frames_is_found() {
    let flash = Clip::black(2.0).then(&Clip::moving(1, 0.5)).then(&Clip::black(2.0));
    assert_eq!(relation(&flash, &flash), Some(Relation::Same));
}
