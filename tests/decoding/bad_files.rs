//! Files that are not videos, or not whole.

use std::fs;

use simdb::{DecodeError, Extractor};

use crate::Studio;

#[test]
fn plain_non_videos_are_refused_without_ffmpeg() {
    let extractor = Extractor::new().ffmpeg("no-such-program");
    let subtitles = "1\n00:00:01,000 --> 00:00:02,000\nHello\n";
    for bytes in ["", "{\"title\": \"clip\"}", subtitles, "\x1b[1mbold\n", "%PDF-1.7\0", "PK\x03\x04"] {
        let result = extractor.from_bytes(bytes.as_bytes());
        assert!(matches!(result, Err(DecodeError::NotVideo(_))), "{bytes:?}: {result:?}");
    }
    assert!(matches!(extractor.from_path(Studio::new().path("")), Err(DecodeError::NotVideo(_))));
}

#[test]
fn sound_and_data_are_not_drawn() {
    let studio = Studio::new();
    studio.generate("cover.jpg", "testsrc2 -frames:v 1");
    let art = b"A\x07B\x07".repeat(1000);
    let paths = [
        studio.generate("song.mka", "sine=d=1 -c:a mp2"),
        studio.generate("song.mp2", "sine=d=1"),
        studio.generate(
            "song.m4a",
            "sine=d=1 -i cover.jpg -map 0 -map 1 -c:v copy -disposition:v attached_pic",
        ),
        studio.write("art.bin", &art),
        studio.write("art.ans", &art),
        studio.write("notes.txt", b"a long line of text\n\0".repeat(500)),
    ];
    for path in paths {
        let error = Extractor::new().from_path(&path).unwrap_err();
        assert!(matches!(error, DecodeError::NotVideo(_)) && !error.may_pass(), "{path:?}: {error}");
    }
}

#[test]
fn a_file_without_frames_has_a_readable_cause() {
    let studio = Studio::new();
    let bytes = fs::read(studio.clip("clip.mp4")).unwrap();
    let error = Extractor::new().from_bytes(&bytes[..bytes.len() / 2]).unwrap_err();
    assert_eq!(error.to_string(), "cannot be decoded: its index is missing, as after an unfinished download");
}

#[test]
fn a_missing_file_is_worth_another_try() {
    let error = Extractor::new().from_path("no/such/file.mp4").unwrap_err();
    assert!(matches!(error, DecodeError::Io(_)) && error.may_pass());
}
