//! Files that are no videos, and decoders that do not work.

use std::fs;
use std::process::Command;

use super::sandbox::{Sandbox, assert_says, footage};

fn mixed_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.render("videos/good.mp4", &footage(1, 2));
    sandbox.write("videos/broken.mp4", &fs::read(sandbox.path("videos/good.mp4")).unwrap()[..2000]);
    sandbox.write("videos/notes.txt", "not a video\n");
    sandbox.render("videos/photo.png", &format!("{},trim=end_frame=1", footage(2, 1)));
    sandbox.render("videos/song.m4a", "sine=duration=1");
    sandbox
}

#[test]
fn bad_files_are_named_and_a_second_ingest_starts_no_ffmpeg() {
    let sandbox = mixed_folder();
    let expected = |good: &str| {
        ["broken.mp4 failed", good, "notes.txt skipped", "photo.png skipped", "song.m4a skipped"]
            .map(|line| format!("videos/{line}"))
    };
    assert_eq!(sandbox.ingest("videos", 3), expected("good.mp4 added"));
    assert!(sandbox.ffmpeg_starts() > 0);
    assert_eq!(sandbox.ingest("videos", 3), expected("good.mp4 unchanged"));
    let run = sandbox.run("ingest store videos").ending(3);
    assert_says(&run.stderr, "videos/broken.mp4: cannot be decoded");
    assert_says(&run.stdout, "1 unchanged, 3 skipped (not video), 1 failed");
    assert_eq!(sandbox.ffmpeg_starts(), 0);

    sandbox.ingest("videos --retry-failed", 3);
    assert!(sandbox.ffmpeg_starts() > 0);
}

#[test]
fn what_is_no_video_fails_only_if_it_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("videos/notes.txt", "not a video\n");
    assert!(Command::new("mkfifo").arg(sandbox.path("pipe")).status().unwrap().success());
    assert_eq!(sandbox.ingest("videos", 0), ["videos/notes.txt skipped"]);
    let expected = ["videos/notes.txt failed", "pipe failed", "gone.mp4 failed"];
    assert_eq!(sandbox.ingest("videos videos/notes.txt pipe gone.mp4", 3), expected);
}

#[test]
fn a_failed_download_is_named_among_many_other_files() {
    let sandbox = Sandbox::new();
    (0..30).for_each(|number| sandbox.write(&format!("videos/{number:02}.txt"), "notes"));
    sandbox.write("videos/film.MP4", "<html>Not found</html>");
    let printed = sandbox.run("ingest store videos").ending(0).stderr;
    for words in ["videos/00.txt: not a video", "videos/film.MP4: not a video: it is text", "--verbose"] {
        assert_says(&printed, words);
    }
    assert!(!printed.contains("29.txt"), "{printed}");
}

#[test]
fn a_file_that_hangs_the_decoder_fails_alone_and_is_tried_again() {
    let sandbox = Sandbox::new();
    sandbox.render("videos/good.mp4", &footage(1, 2));
    sandbox.render("videos/hangs.mp4", &footage(2, 2));
    let run = sandbox.run("ingest store videos --timeout 10 --threads 2").ending(3);
    assert_says(&run.stderr, "videos/hangs.mp4: timed out");
    assert_eq!(sandbox.stored(), ["videos/good.mp4"]);

    let again =
        sandbox.command(["ingest", "store", "videos"]).env("SIMDB_FFMPEG", "ffmpeg").output().unwrap();
    assert_says(&sandbox.finished(again).ending(0).stdout, "1 added");
}

#[test]
fn a_missing_ffmpeg_stops_the_run_and_leaves_no_store() {
    let sandbox = mixed_folder();
    let without_ffmpeg = |line: &str| {
        let output = sandbox.command(line.split(' ')).env("SIMDB_FFMPEG", sandbox.path("nothing")).output();
        assert_says(&sandbox.finished(output.unwrap()).ending(1).stderr, "apt install ffmpeg");
    };
    without_ffmpeg("ingest store videos");
    assert!(!sandbox.path("store").exists());

    sandbox.ingest("videos/good.mp4", 0);
    without_ffmpeg("search store videos/good.mp4");
    without_ffmpeg("compare videos/good.mp4 videos/good.mp4");
}
