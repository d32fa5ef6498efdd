//! An awkward file is the same video as a plain encoding of its footage, at the same times.

use std::fs;

use crate::footage::footage;
use crate::sameness::assert_same;
use crate::{Studio, decode};

const PLAIN: &str = "-c:v mpeg4 -q:v 3";

/// A studio with `plain.mp4`, which is six seconds of 160×120 at 12 frames a second.
fn with_plain() -> Studio {
    let studio = Studio::new();
    studio.ffmpeg("plain.mp4", &format!("-filter_complex {} {PLAIN}", footage(1, 6)));
    studio
}

#[test]
fn shapes_depths_and_clocks_change_nothing() {
    let studio = with_plain();
    let plain = decode(studio.path("plain.mp4"));
    let cases = [
        ("narrow-pixels.mkv", "-vf scale=320:120,setsar=1/2 -c:v ffv1", (160, 120)),
        ("odd.mkv", "-vf scale=161:119,setsar=1 -c:v ffv1", (161, 119)),
        ("deep.mkv", "-pix_fmt yuv444p10le -c:v ffv1", (160, 120)),
        ("interlaced.ts", "-vf framerate=50:scene=100,interlace -flags +ilme+ildct -q:v 3", (160, 120)),
        ("late.ts", "-r 24 -q:v 3 -output_ts_offset 5000", (160, 120)),
        ("wrapping.ts", "-r 24 -q:v 3 -output_ts_offset 95439", (160, 120)),
        ("uneven.mkv", "-vf select='between(t,2,4)+not(mod(n,3))+gte(n,70)' -c:v ffv1", (160, 120)),
    ];
    for (name, options, size) in cases {
        let video = decode(studio.ffmpeg(name, &format!("-i plain.mp4 {options}")));
        assert_eq!(
            ((video.facts().width, video.facts().height), video.facts().partial),
            (size, false),
            "{name}"
        );
        assert_same(name, &video, &plain);
    }
}

#[test]
fn every_turn_and_reflection_is_undone() {
    const ONE: i32 = 1 << 16;
    let studio = with_plain();
    let plain = decode(studio.path("plain.mp4"));
    // What is done to the stored picture, and the display matrix that sets it right.
    let cases = [
        ("transpose=cclock", [0, ONE, 0, -ONE, 0]),
        ("transpose=clock", [0, -ONE, 0, ONE, 0]),
        ("hflip,vflip", [-ONE, 0, 0, 0, -ONE]),
        ("hflip", [-ONE, 0, 0, 0, ONE]),
        ("vflip", [ONE, 0, 0, 0, -ONE]),
        ("transpose=cclock_flip", [0, ONE, 0, ONE, 0]),
        ("transpose=clock_flip", [0, -ONE, 0, -ONE, 0]),
    ];
    for (n, (filters, matrix)) in cases.into_iter().enumerate() {
        let stored = studio.ffmpeg(&format!("{n}.mp4"), &format!("-i plain.mp4 -vf {filters} {PLAIN}"));
        let video = decode(studio.with_matrix(&stored, matrix));
        assert_eq!((video.facts().width, video.facts().height), (160, 120), "{filters}");
        assert_same(filters, &video, &plain);
    }
}

#[test]
fn hdr_is_the_same_as_its_tone_mapped_copy() {
    let studio = with_plain();
    for curve in ["smpte2084", "arib-std-b67"] {
        let to_hdr = format!(
            "-i plain.mp4 -vf zscale=tin=bt709:min=bt709:pin=bt709:t={curve}:m=bt2020nc:p=bt2020:npl=600,\
             format=yuv420p10le -color_trc {curve} -color_primaries bt2020 -colorspace bt2020nc -c:v ffv1"
        );
        let to_sdr = format!(
            "-i {curve}.mkv -vf zscale=t=linear:npl=100,format=gbrpf32le,zscale=p=bt709,tonemap=hable,\
             zscale=t=bt709:m=bt709:r=tv,format=yuv420p {PLAIN}"
        );
        let hdr = decode(studio.ffmpeg(&format!("{curve}.mkv"), &to_hdr));
        assert_same(curve, &hdr, &decode(studio.ffmpeg(&format!("{curve}.mp4"), &to_sdr)));
    }
}

#[test]
fn the_clock_holds_however_often_the_size_changes() {
    let studio = with_plain();
    let plain = decode(studio.path("plain.mp4"));
    for (name, size) in [("small", "160x120"), ("large", "240x180")] {
        studio.ffmpeg(&format!("{name}%d.jpg"), &format!("-i plain.mp4 -s {size} -q:v 3"));
    }
    for run_frames in [36, 5, 1] {
        let picture = |n: usize| {
            let name = if (n / run_frames).is_multiple_of(2) { "small" } else { "large" };
            fs::read(studio.path(format!("{name}{}.jpg", n + 1))).unwrap()
        };
        studio.write("pictures", Vec::from_iter((0..72).flat_map(picture)));
        let name = format!("{run_frames}.mkv");
        assert_same(
            &name,
            &decode(studio.ffmpeg(&name, "-f mjpeg -framerate 12 -i pictures -c copy")),
            &plain,
        );
    }
}
