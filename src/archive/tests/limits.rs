use std::cell::Cell;
use std::ops::ControlFlow;

use super::build::*;
use super::*;
use crate::archive::limits::*;
use crate::archive::{ArchiveEvent, ArchiveReader};

#[track_caller]
fn assert_refused_then_read(found: &[Audited], words: &str) {
    let found = outline(found);
    assert!(found.iter().any(|it| it.starts_with("over a limit") && it.contains(words)), "{found:?}");
    assert!(found.contains(&"video good".into()), "{found:?}");
}

#[test]
fn nesting_has_an_end() {
    let nest = |depth| (0..depth).fold(mp4(1), |inner, _| tar(&[("a", &inner)]));
    assert_eq!(events(&nest(MAX_NESTING))[0].what, "video");
    assert_refused_then_read(&events(&tar(&[("deep", &nest(MAX_NESTING)), ("good", &mp4(2))])), "nested");
}

#[test]
fn heads_have_a_size() {
    let (long, good) = (format!("X: {}\r\n", "x".repeat(MAX_HEAD_BYTES)), ok("good", mp4(2)));
    for bad in [record("resource", "a", &long, &mp4(1)), response("a", 200, &long, &mp4(1))] {
        assert_refused_then_read(&events(&[bad, good.clone()].concat()), "256 KiB");
    }
    assert_refused_then_read(&events(&tar(&[(&long[..], &b""[..]), ("good", &mp4(2))])), "256 KiB");
}

#[test]
fn a_playlist_cannot_multiply_its_segments_without_end() {
    let segment = ts(1).repeat(100);
    let list = format!("#EXTM3U\n{}", "#EXTINF:1,\na\n".repeat(2000));
    assert_refused_then_read(
        &events(&[ok("list", list), ok("a", segment), ok("good", mp4(2))].concat()),
        "over and over",
    );
}

#[test]
fn a_manifest_cannot_nest_without_end() {
    for level in ["<a>", "<a><!-- </a> -->", "<a b='/>'>"] {
        let found =
            events(&[ok("a.mpd", format!("<MPD>{}", level.repeat(100_000))), ok("good", mp4(2))].concat());
        assert_eq!(outline(&found), ["video good"]);
    }
}

/// A gzip file that starts with `head`, and goes on with so many MiB of `byte`.
fn bomb(head: &[u8], byte: u8, mebibytes: usize) -> Vec<u8> {
    [gzip(head), gzip(&vec![byte; 1 << 20]).repeat(mebibytes)].concat()
}

#[test]
fn a_video_cannot_unpack_without_end() {
    let fields = "Content-Encoding: gzip, gzip\r\n";
    let archive = [
        response("a", 200, fields, &gzip(&bomb(&mp4(1), 0, 400))),
        ok("good", mp4(2)),
        ok("x", noise(1, 99_000)),
    ];
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a"), archive.concat()).unwrap();
    let (found, _) = crate::archive::audit::read(&folder.path().join("a"), Default::default()).unwrap();
    assert_refused_then_read(&found, "200 times");
}

#[test]
fn an_archive_cannot_unpack_without_end() {
    let found = events(&gzip(&bomb(&tar(&[("good", &mp4(2)[..99])]), 0, 2000)));
    assert!(outline(&found).last().unwrap().contains("2500 times"), "{:?}", outline(&found));
}

#[test]
fn reading_stops_when_it_is_told_to_even_inside_a_member() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a"), tar(&[("a", &mp4(1).repeat(50))])).unwrap();
    let asked = Cell::new(0);
    let should_stop = || asked.replace(asked.get() + 1) > 4;
    let mut on_event =
        |event: ArchiveEvent, _| -> ControlFlow<()> { panic!("{event:?} came from half a member") };
    assert!(
        ArchiveReader::open(&folder.path().join("a"))
            .unwrap()
            .read(&should_stop, &mut on_event)
            .unwrap()
            .is_none()
    );
}
