//! Each limit refuses what is over it, by name and for good, and lets through what is under it.

use std::path::Path;
use std::time::Duration;

use simdb::{DecodeError, DecodeLimit, Extractor};

use crate::{Studio, decode};

#[track_caller]
fn assert_refused(extractor: &Extractor, path: &Path, limit: DecodeLimit, words: &str) {
    let error = extractor.from_path(path).unwrap_err();
    assert!(matches!(error, DecodeError::OverLimit(it) if it == limit), "{error:?}");
    assert!(error.to_string().contains(words), "{error}");
    assert_eq!((error.cause(), error.may_pass()), (simdb::Cause::OverLimit, false));
}

#[test]
fn length_frames_and_pixels_can_be_set() {
    let studio = Studio::new();
    let (clip, second, new) = (studio.clip("clip.mp4"), Duration::from_secs(1), Extractor::new);
    assert_refused(&new().max_length(second), &clip, DecodeLimit::Length(second), "limit of 1s");
    assert_refused(&new().max_frames(49), &clip, DecodeLimit::Frames(49), "limit of 49");
    assert_refused(&new().max_pixels(10_000), &clip, DecodeLimit::Pixels(10_000), "limit of 100×100");
    new().max_length(2 * second).max_frames(50).max_pixels(400 * 400).from_path(clip).unwrap();
}

#[test]
fn a_huge_picture_is_refused_unless_the_limit_is_raised() {
    let studio = Studio::new();
    let huge = studio.generate("huge.png", "nullsrc=s=8200x8200,format=monob -frames:v 1");
    assert_refused(&Extractor::new(), &huge, DecodeLimit::Pixels(8192 * 8192), "8192×8192");
    assert_eq!(Extractor::new().max_pixels(u64::MAX).from_path(huge).unwrap().facts().width, 8200);
}

#[test]
fn a_small_file_of_great_length_is_refused_without_being_decoded() {
    let studio = Studio::new();
    // To decode as far as this limit would take hours.
    let month = Duration::from_secs(30 * 24 * 3600);
    let path = studio.generate("long.mkv", "testsrc2=s=32x32:r=1/3000:d=3000000 -c:v ffv1");
    assert_refused(&Extractor::new().max_length(month), &path, DecodeLimit::Length(month), "720h");
}

#[test]
fn slides_that_only_seem_to_head_for_the_limit_are_decoded() {
    let studio = Studio::new();
    let path = studio.generate("slides.mkv", "testsrc2=s=32x32:r=1/10:d=130 -c:v ffv1");
    assert_eq!(decode(path).facts().seconds, 130.0);
}

#[test]
fn streams_are_counted() {
    let studio = Studio::new();
    studio.clip("clip.mkv");
    let options = format!("-i clip.mkv{} -c copy -frames:v 1", " -map 0".repeat(501));
    assert_refused(&Extractor::new(), &studio.ffmpeg("many.mkv", &options), DecodeLimit::Streams(500), "500");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_watched() {
    let studio = Studio::new();
    studio.generate("still.png", "color=s=4096x4096,format=rgb24 -frames:v 1");
    let large = studio.ffmpeg("large.mov", "-loop 1 -i still.png -frames:v 500 -c copy");
    assert_refused(&Extractor::new().max_memory(40 << 20), &large, DecodeLimit::Memory(40 << 20), "40 MiB");
    assert!(Extractor::new().max_memory(200 << 20).from_path(studio.clip("clip.mp4")).is_ok());
}
