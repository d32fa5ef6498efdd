use super::build::*;
use super::*;

fn manifest(attributes: &str, sets: &str) -> Vec<u8> {
    let namespace = "urn:mpeg:dash:schema:mpd:2011";
    ok(
        "a.mpd",
        format!("<?xml version='1.0'?><MPD xmlns='{namespace}' {attributes}><Period>{sets}</Period></MPD>"),
    )
}

/// The events for a manifest of one representation, with fragments at these paths.
fn found(attributes: &str, segments: &str, paths: &[&str]) -> Vec<Audited> {
    let set = format!(
        "<BaseURL>v/</BaseURL><AdaptationSet>{segments}<Representation id='hd' bandwidth='9'/></AdaptationSet>"
    );
    let mut records = vec![ok("v/hd.init", init(0)), manifest(attributes, &set)];
    records.extend((1..).zip(paths).map(|(seed, path)| ok(&format!("v/{path}"), fragment(seed))));
    records[2..].reverse();
    crawl(&records)
}

fn stream(count: u8) -> Vec<u8> {
    [init(0), (1..=count).flat_map(fragment).collect()].concat()
}

#[test]
fn numbered_segments_are_whole_if_they_fill_the_duration() {
    let template = "<SegmentTemplate initialization='$RepresentationID$.init' media='$Bandwidth%02d$-$Number%02d$.m4s' \
        startNumber='9' timescale='10' duration='20'/>";
    let paths = ["09-09.m4s", "09-10.m4s", "09-11.m4s"];
    for (attributes, what) in [
        ("mediaPresentationDuration='PT5.5S'", "video a.mpd"),
        ("mediaPresentationDuration='P0Y0M0DT0H0M6.000S'", "video a.mpd"),
        ("mediaPresentationDuration='PT1M'", "partial a.mpd"),
        ("type='dynamic'", "partial a.mpd"),
    ] {
        assert_found(&found(attributes, template, &paths), &[(what, &stream(3))]);
    }
}

#[test]
fn a_timeline_orders_segments_and_shows_what_is_missing() {
    let timed = |steps| {
        format!(
            "<SegmentTemplate initialization='hd.init' media='$Time$'><SegmentTimeline>{steps}</SegmentTimeline></SegmentTemplate>"
        )
    };
    let steps = timed("<S t='80' d='10' r='1'/><S d='5'/>");
    assert_found(&found("", &steps, &["80", "90", "100"]), &[("video a.mpd", &stream(3))]);
    assert_found(&found("", &steps, &["80", "100"]), &[("partial a.mpd", &stream(2))]);
    let endless = timed("<S t='0' d='1' r='999999999999'/>");
    assert_found(&found("", &endless, &["0", "1"]), &[("partial a.mpd", &stream(2))]);
}

#[test]
fn a_list_names_its_segments() {
    let list = "<SegmentList><Initialization sourceURL='hd.init'/><SegmentURL media='z'/><SegmentURL media='a'/></SegmentList>";
    assert_found(&found("", list, &["z", "a"]), &[("video a.mpd", &stream(2))]);
}

#[test]
fn whole_files_keep_their_own_urls_and_pair_up() {
    let set = |kind, url| {
        format!(
            "<AdaptationSet mimeType='{kind}/mp4'><Representation><BaseURL>{url}</BaseURL><SegmentBase><Initialization range='0-9'/></SegmentBase></Representation></AdaptationSet>"
        )
    };
    let (picture, sound) = (stream(2), [init(7), fragment(8)].concat());
    let found = crawl(&[
        manifest("", &(set("audio", "sound") + &set("video", "picture"))),
        ok("sound", &sound),
        ranged("picture", "", &picture, 900, picture.len()),
        ranged("picture", "", &picture, 0, 900),
    ]);
    assert_found(&found, &[("video picture", &picture)]);
    assert!(found[0].sound == sound);
}

#[test]
fn a_protected_stream_is_refused() {
    let segments = "<ContentProtection/><SegmentTemplate initialization='hd.init' media='$Number$'/>";
    assert_eq!(
        outline(&found("", segments, &["1"])),
        ["it is encrypted; decrypt it, and ingest the result a.mpd"]
    );
}
