use super::build::*;
use super::*;
use crate::points::Random;

#[test]
fn ranges_join_in_any_order_up_to_the_first_gap() {
    let (video, mut random) = (mp4(1), Random::new(1));
    for _ in 0..20 {
        let mut starts = vec![0];
        starts.extend((0..5).map(|_| 1 + random.below(video.len() - 1)));
        let mut spans: Vec<_> =
            starts.iter().map(|&it| (it, video.len().min(it + 100 + random.below(12_000)))).collect();
        spans.swap(0, random.below(6));
        let records: Vec<_> = spans.iter().map(|&(start, end)| ranged("a", "", &video, start, end)).collect();
        let end = (0..video.len()).find(|it| !spans.iter().any(|(start, end)| (start..end).contains(&it)));
        let what = if end.is_some() { "partial a" } else { "video a" };
        assert_found(&crawl(&records), &[(what, &video[..end.unwrap_or(video.len())])]);
    }
}

#[test]
fn a_range_completes_a_download_that_broke_off() {
    let video = mp4(1);
    let broken = response("a", 200, "Content-Length: 20012\r\n", &video[..7000]);
    let found = crawl(&[ranged("a", "", &video, 0, 2), broken, ranged("a", "", &video, 7000, 20_012)]);
    assert_found(&found, &[("video a", &video)]);
}

#[test]
fn versions_of_a_url_are_never_mixed() {
    let (old, new, longer) = (mp4(1), mp4(2), [mp4(2), mp4(3)].concat());
    let (tag_1, tag_2) = ("ETag: \"1\"\r\n", "ETag: \"2\"\r\n");
    let by_tag = [
        (tag_1, &old, 0, 9000),
        (tag_2, &new, 0, 9000),
        (tag_1, &old, 9000, 20_012),
        (tag_2, &new, 9000, 20_012),
    ];
    let found = crawl(&by_tag.map(|(tag, video, start, end)| ranged("a", tag, video, start, end)));
    assert_found(&found, &[("video a", &old), ("video a (2)", &new)]);

    let by_size = [ranged("a", "", &old, 0, 9000), ranged("a", "", &longer, 9000, longer.len())];
    let by_overlap = [ranged("a", "", &old, 0, 9000), ranged("a", "", &new, 8000, new.len())];
    for records in [by_size, by_overlap] {
        assert_found(&crawl(&records), &[("partial a", &old[..9000])]);
    }
}

#[test]
fn a_player_s_probes_add_nothing_to_the_whole_file() {
    let video = mp4(1);
    let found = crawl(&[ranged("a", "", &video, 0, 5000), ranged("a", "", &video, 0, video.len())]);
    assert_found(&found, &[("video a", &video)]);
}

#[test]
fn ranges_without_a_beginning_are_reported_if_they_claim_to_be_video() {
    let found = crawl(&[
        ranged("a", "Content-Type: video/mp4\r\n", &mp4(1), 10, 99),
        ranged("b", "", &mp4(1), 10, 99),
    ]);
    assert_eq!(outline(&found), ["it cannot be played: the archive lacks its first bytes a"]);
}
