//! Common footage and links, on videos written as strings: a letter for each second of footage.

use std::cell::Cell;
use std::convert::Infallible;

use crate::align::{Span, Spans};
use crate::copy::comparison::Side;
use crate::copy::{Comparison, Inclusion, Link, Segment, Transform, find_common, is_only_common, link};

const INTRO: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

fn span(start: usize, end: usize) -> Span {
    Span { start_s: start as f32, end_s: end as f32 }
}

fn compare(query: &str, item: &str) -> Comparison {
    let frame = [0.0, 0.0, 1.0, 1.0];
    let transform =
        Transform { mirrored: false, degrees: 0.0, speed: 1.0, query_region: frame, item_region: frame };
    let shared = query
        .chars()
        .enumerate()
        .filter_map(|(q, second)| Some((q, item.chars().position(|it| it == second)?)));
    let segments: Vec<_> = shared
        .map(|(q, i)| Segment { query: span(q, q + 1), item: span(i, i + 1), score: 0.75, transform })
        .collect();
    let side = |video: &str| Side {
        footage: [span(0, video.chars().count())].into_iter().collect(),
        shows_more: false,
    };
    Comparison {
        score: if segments.is_empty() { 0.0 } else { 0.75 },
        segments,
        query: side(query),
        item: side(item),
    }
}

fn common_footage<N: Copy + Ord>(
    matches: &[(N, Comparison)],
    between: impl FnMut(N, N) -> Result<Option<Comparison>, Infallible>,
) -> Result<Spans, Infallible> {
    let mut common = Spans::default();
    find_common(&mut common, &[], matches, between).map(|_| common)
}

fn common(video: &str, store: &[&str]) -> Spans {
    let matches: Vec<_> = store.iter().map(|&other| (other, compare(video, other))).collect();
    common_footage(&matches, |a, b| Ok::<_, Infallible>(Some(compare(a, b)))).unwrap()
}

/// Whether the two share only common footage, and their link, which must not depend on which is the query.
fn judge(a: &str, b: &str, store: &[&str]) -> (bool, Option<Link>) {
    let (in_a, in_b) = (common(a, store), common(b, store));
    let verdict = (is_only_common(&compare(a, b), &in_a, &in_b), link(&compare(a, b), &in_a, &in_b));
    let flipped = link(&compare(b, a), &in_b, &in_a).map(Link::flipped);
    assert_eq!(verdict, (is_only_common(&compare(b, a), &in_b, &in_a), flipped));
    verdict
}

const SAME: (bool, Option<Link>) = (false, Some(Link::Same { distance: 0.25 }));

#[test]
fn an_intro_is_common_once_three_different_videos_share_it() {
    assert!(common("XYZabc", &["XYZdef"]).is_empty());
    assert_eq!(common("abcXYZ", &["XYZdef", "ghXYZi"]), [span(3, 6)].into_iter().collect());
}

#[test]
fn copies_excerpts_and_trims_are_no_witnesses() {
    let store = ["abcdefghijkl", "abcdefgh", "cdefghij", "efghijkl", "efgh", "XYabcdefgh", "XYabcdefghijkl"];
    for video in store {
        assert_eq!(common(video, &store), Spans::default(), "{video}");
    }
}

#[test]
fn a_video_that_shows_more_is_no_witness_and_no_copy() {
    let mut inset = compare("XYZabc", "XYZghi");
    inset.item.shows_more = true;
    let matches = [("XYZdef", compare("XYZabc", "XYZdef")), ("XYZghi", inset)];
    assert!(common_footage(&matches, |a, b| Ok::<_, Infallible>(Some(compare(a, b)))).unwrap().is_empty());

    let mut inset = compare("abcd", "abcd");
    inset.item.shows_more = true;
    let inclusion = Inclusion { part_s: 4.0, whole_s: 4.0, share: 0.0 };
    assert_eq!(link(&inset, &Spans::default(), &Spans::default()), Some(Link::PartOf(inclusion)));
}

#[test]
fn videos_that_are_mostly_one_intro_come_apart_when_a_third_is_known() {
    let [a, b, c] = ["ab", "cd", "ef"].map(|own| format!("{INTRO}{own}"));
    assert_eq!(judge(&a, &b, &[&a, &b]), SAME);
    assert_eq!(judge(&a, &b, &[&a, &b, &c]), (true, None));
    assert_eq!(judge(&a, &a, &[&a, &b, &c]), SAME);
    assert_eq!(judge(INTRO, &a, &[&a, &b, &c]), (false, None));
}

#[test]
fn a_common_intro_does_not_keep_a_copy_from_its_source() {
    let inclusion = Inclusion { part_s: 5.0, whole_s: 8.0, share: 0.625 };
    assert_eq!(judge("abcde", "XYZabcde", &[]), (false, Some(Link::PartOf(inclusion))));
    assert_eq!(judge("abcde", "XYZabcde", &["XYZfgh", "XYZijk"]), SAME);
}

#[test]
fn a_clip_inside_many_compilations_is_still_found_but_joins_none() {
    let store = ["abXYZ", "cdXYZ", "XYZef"];
    assert_eq!(judge("XYZ", "abXYZ", &store), (false, None));
    assert_eq!(judge("XYZ", "XYZ", &store), SAME);
    assert_eq!(judge("abXYZ", "cdXYZ", &store), (true, None));
}

#[test]
fn a_very_short_match_without_common_footage_stands() {
    assert_eq!(judge("a", "a", &[]), SAME);
    assert_eq!(judge("abcd", "defg", &[]), (false, None));
}

#[test]
fn thousands_of_sharers_cost_one_comparison_each_and_hide_no_witness() {
    let video = |node| if node < 3000 { "XYZdef" } else { "XYZghi" };
    let matches: Vec<_> = (0..=3000).map(|node| (node, compare("XYZabc", video(node)))).collect();
    let comparisons = Cell::new(0);
    let found = common_footage(&matches, |a, b| {
        comparisons.set(comparisons.get() + 1);
        Ok::<_, Infallible>(Some(compare(video(a), video(b))))
    });
    assert_eq!((found.unwrap().seconds(), comparisons.get()), (3.0, 3000));
}
