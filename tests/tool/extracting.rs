//! `simdb extract`

use std::fs;
use std::io::Write;
use std::process::Command;

use super::sandbox::{Sandbox, assert_says, footage, text};

fn record(kind: &str, url: &str, block: &[u8]) -> Vec<u8> {
    let head = format!(
        "WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Payload-Digest: sha1:A\r\n\
         Content-Length: {}\r\n\r\n",
        block.len()
    );
    let mut member = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    member.write_all(&[head.as_bytes(), block, b"\r\n\r\n"].concat()).unwrap();
    member.finish().unwrap()
}

#[test]
fn extract_gives_the_bytes_back_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.render("a.mp4", &footage(1, 2));
    let read = |name: &str| fs::read(sandbox.path(name)).unwrap();
    let video = read("a.mp4");
    sandbox.write("1.warc.gz", record("resource", "http://a.org/../../up.sh", &video));
    sandbox.write("2.warc.gz", record("revisit", "http://b.org/again", b""));
    sandbox.ingest("1.warc.gz 2.warc.gz", 0);
    let (original, revisit) = ("1.warc.gz#http://a.org/../../up.sh", "2.warc.gz#http://b.org/again");

    let lines = sandbox.json(&format!("extract store {original} {revisit} -o out/"));
    let file = text(&lines[0]["file"]);
    assert_eq!(file, format!("out/{:.20}.mp4", simdb::ContentHash::of(&video)));
    assert!(lines[1]["file"] == file && read(file) == video);
    assert!(sandbox.command(["extract", "store", revisit, "-o", "-"]).output().unwrap().stdout == video);

    sandbox.write("mine", "mine");
    assert_says(
        &sandbox.run(&format!("extract store {original} -o mine")).ending(1).stderr,
        "exists already",
    );
    assert_eq!(read("mine"), b"mine");
    sandbox.run(&format!("extract store {original} {revisit} -o one")).ending(2);

    sandbox.write("1.warc.gz", record("resource", "http://a.org/../../up.sh", &video[1..]));
    assert_says(&sandbox.run(&format!("extract store {original} -o new")).ending(1).stderr, "has changed");
    fs::remove_file(sandbox.path("1.warc.gz")).unwrap();
    assert_says(
        &sandbox.run(&format!("extract store {revisit} -o new")).ending(1).stderr,
        "1.warc.gz is gone",
    );
    assert!(!sandbox.path("new").exists());
}

#[test]
fn another_archive_serves_a_stream_and_its_sound() {
    let sandbox = Sandbox::new();
    let make = "-nostdin -v error -f lavfi -i testsrc=size=96x72:duration=2 -f lavfi -i sine=duration=2 \
                -map 0 -map 1 -c:v mpeg4 -c:a aac -f dash";
    let made = Command::new("ffmpeg").args(make.split(' ')).arg(sandbox.path("site/a.mpd")).status();
    assert!(made.unwrap().success());
    let records = fs::read_dir(sandbox.path("site")).unwrap().map(Result::unwrap).flat_map(|file| {
        let url = format!("http://a.org/{}", file.file_name().display());
        record("resource", &url, &fs::read(file.path()).unwrap())
    });
    sandbox.write("1.warc.gz", Vec::from_iter(records));
    sandbox.copy("1.warc.gz", "2.warc.gz");
    sandbox.ingest("1.warc.gz 2.warc.gz", 0);
    fs::remove_file(sandbox.path("1.warc.gz")).unwrap();
    let lines = sandbox.json("extract store 1.warc.gz#http://a.org/a.mpd -o a.mp4");
    assert_eq!(lines[0]["sound_file"], "a.sound.mp4");
    assert!(sandbox.path("a.sound.mp4").metadata().unwrap().len() > 0);
}
