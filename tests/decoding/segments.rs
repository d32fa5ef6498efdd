//! The segments of an HLS or DASH stream, put end to end.

use std::fs;

use simdb::{Extractor, Video};

use crate::footage::footage;
use crate::sameness::assert_same;
use crate::{Studio, decode};

/// Twelve seconds in segments of two, named `early0` to `early5`. So are `late0` to `late5`, whose clock is far ahead.
fn with_segments(options: &str) -> Studio {
    let studio = Studio::new();
    let codec =
        "-c:v mpeg4 -q:v 3 -bf 2 -g 24 -flags +cgop -sc_threshold 1000000000 -force_key_frames 2,4,6,8,10";
    studio.ffmpeg("plain.mp4", &format!("-filter_complex {} -f lavfi -i sine=d=12 {codec}", footage(2, 12)));
    for (name, start_s) in [("early", 0), ("late", 500)] {
        let hls = format!("-output_ts_offset {start_s} -hls_time 1.9 -hls_segment_filename {name}%d");
        studio.ffmpeg(&format!("{name}.m3u8"), &format!("-i plain.mp4 -c copy {options} {hls}"));
    }
    studio
}

fn assert_joins_decode(studio: &Studio, header: &str) {
    let join = |names: &str| -> Video {
        let names = header.split_whitespace().chain(names.split(' '));
        let bytes = Vec::from_iter(names.flat_map(|name| fs::read(studio.path(name)).unwrap()));
        Extractor::new().from_bytes(&bytes).unwrap()
    };
    let plain = decode(studio.path("plain.mp4"));
    for names in [
        "early0 early1 early2 early3 early4 early5",
        "early0 early1 early2 late3 late4 late5",
        "late0 late1 late2 early3 early4 early5",
        "early0 late1 early2 late3 late4 early5",
    ] {
        let video = join(names);
        assert!(!video.facts().partial, "{names}");
        assert_same(names, &video, &plain);
    }
    let twice = join("early0 early1 early2 early0 early1 early2");
    assert!((twice.facts().seconds - 12.0).abs() < 0.34 && !twice.facts().partial, "{twice:?}");

    // What follows a missing segment stays at its time.
    let comparison = join("early0 early1 early3 early4 early5").compare(&plain);
    let last = comparison.segments().iter().max_by(|a, b| a.item.end_s.total_cmp(&b.item.end_s)).unwrap();
    assert!(
        last.query.end_s > 11.6 && last.item.end_s > 11.6 && comparison.item_coverage() > 0.7,
        "{comparison:?}"
    );
}

#[test]
fn transport_streams_play_on_through_jumps_and_gaps() {
    assert_joins_decode(&with_segments("-bsf:v dump_extra"), "");
}

#[test]
fn fragments_of_mp4_play_on_through_jumps_and_gaps() {
    let studio = with_segments("-hls_segment_type fmp4 -hls_segment_options movflags=+frag_discont");
    assert_joins_decode(&studio, "init.mp4");
    let error = Extractor::new().from_path(studio.path("early1")).unwrap_err();
    assert!(error.to_string().contains("a segment of a stream"), "{error}");
}
