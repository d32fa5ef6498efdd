//! Which files an ingest takes: lists, exclusions, dry runs, links, and drives that take turns.

use std::fs::{self, File};

use simdb::{Db, Occurrence};

use super::crawls::with_clips;
use super::sandbox::{Run, Sandbox, assert_says, column};

fn piped(sandbox: &Sandbox, options: &str, list: &str) -> Run {
    sandbox.write("list", list);
    let mut command = sandbox.command(format!("ingest store --json {options}").split(' '));
    sandbox.finished(command.stdin(File::open(sandbox.path("list")).unwrap()).output().unwrap())
}

#[test]
fn paths_come_from_standard_input() {
    let sandbox = with_clips(1);
    ["-dash", "a:b", "line\nbreak", "old/a.mp4"].into_iter().for_each(|name| sandbox.copy("1.mp4", name));
    let run = piped(&sandbox, "- --exclude old", "-dash\r\n\nspy\nold/a.mp4\ngone\n-dash\na:b").ending(3);
    assert_eq!(column(&run.lines(), "status"), ["added", "skipped", "failed", "added"]);
    assert_says(&piped(&sandbox, "-", "line\nbreak\0").ending(1).stderr, "add -0");
    piped(&sandbox, "-0 -", "line\nbreak\0").ending(0);
    assert_eq!(sandbox.stored(), ["-dash", "a:b", "line\nbreak"]);
    assert!(sandbox.json("list store --failed").is_empty());
}

#[test]
fn what_is_excluded_is_neither_read_nor_removed() {
    let sandbox = with_clips(1);
    ["v/a.mp4", "v/b.gif", "v/raw/c.mp4"].into_iter().for_each(|name| sandbox.copy("1.mp4", name));
    assert_eq!(sandbox.ingest("v --exclude *.gif --exclude raw/", 0), ["v/a.mp4 added"]);
    assert_eq!(sandbox.ingest("v --exclude *.mp4", 0), ["v/b.gif added"]);
    assert_eq!(sandbox.stored(), ["v/a.mp4", "v/b.gif"]);
    assert_says(&sandbox.run("ingest store v --exclude [a").ending(1).stderr, "cannot exclude `[a`");
}

#[test]
fn a_dry_run_changes_and_creates_nothing() {
    let sandbox = with_clips(2);
    sandbox.copy("1.mp4", "v/a.mp4");
    sandbox.write("v/b.warc", sandbox.response("x", 1));
    sandbox.write("v/notes", "text");
    assert_eq!(sandbox.ingest("v --dry-run", 0), ["v/a.mp4 added", "v/b.warc added", "v/notes skipped"]);
    assert!(!sandbox.path("store").exists() && sandbox.ffmpeg_starts() == 0);

    sandbox.ingest("v", 0);
    sandbox.copy("2.mp4", "v/a.mp4");
    let bytes = || {
        Vec::from_iter(sandbox.path("store").read_dir().unwrap().map(|it| fs::read(it.unwrap().path()).ok()))
    };
    let before = bytes();
    let expected = ["v/a.mp4 updated", "v/b.warc#http://a.test/x unchanged", "v/notes skipped"];
    assert_eq!(sandbox.ingest("v --dry-run --set a=1", 0), expected);
    assert!(bytes() == before);
}

#[test]
fn hard_links_and_names_like_those_of_members_are_items_of_their_own() {
    let sandbox = with_clips(1);
    sandbox.write("v/a", sandbox.response("x", 1));
    sandbox.ingest("v", 0);
    sandbox.ffmpeg_starts();
    sandbox.copy("1.mp4", "v/a#b");
    fs::hard_link(sandbox.path("v/a#b"), sandbox.path("v/c")).unwrap();
    sandbox.write("v/a#notes", "text");
    let expected = ["v/a#http://a.test/x unchanged", "v/a#b added", "v/a#notes skipped", "v/c added"];
    assert_eq!(sandbox.ingest("v", 0), expected);
    sandbox.write("v/a", sandbox.response("y", 1));
    assert_eq!(sandbox.ingest("v/a", 0), ["v/a#http://a.test/y added"]);
    assert_eq!(sandbox.stored(), ["v/a#b", "v/a#http://a.test/y", "v/c"]);
    assert_eq!(sandbox.ffmpeg_starts(), 0);
}

#[test]
fn another_drive_in_the_same_place_costs_no_item() {
    let sandbox = with_clips(2);
    ["mnt/a.mp4", "mnt/b.mp4", "mnt/c.mp4"].into_iter().for_each(|name| sandbox.copy("1.mp4", name));
    sandbox.write("mnt/d.warc", sandbox.response("x", 1));
    sandbox.ingest("mnt", 0);
    // Mounting takes privileges, so the store is told that those came from another drive.
    let db = Db::open(sandbox.path("store")).unwrap();
    let mut batch = db.write().unwrap();
    for item in db.read().unwrap().items().map(Result::unwrap) {
        let mut place = item.place.unwrap();
        place.root.volume = Some("unplugged".into());
        batch.replace_known(Occurrence::new(item.name).at(place, item.stamp.unwrap()), item.hash).unwrap();
    }
    batch.commit().unwrap();
    let before = sandbox.json("list store");

    sandbox.copy("2.mp4", "mnt/a.mp4");
    sandbox.rename("mnt/b.mp4", "mnt/same-inode.mp4");
    sandbox.write("mnt/c.mp4", "text");
    sandbox.write("mnt/d.warc", sandbox.response("y", 2));
    assert_eq!(column(&sandbox.json("ingest store mnt"), "status"), ["added", "skipped", "added", "added"]);
    let again = column(&sandbox.json("ingest store mnt"), "status");
    assert_eq!(again, ["unchanged", "skipped", "unchanged", "unchanged"]);
    let after = sandbox.json("list store");
    assert!(after.len() == 7 && before.iter().all(|item| after.contains(item)), "{after:?}");
}

#[test]
fn failures_are_listed_until_their_files_are_mended_or_deleted() {
    let sandbox = with_clips(1);
    let head = &fs::read(sandbox.path("1.mp4")).unwrap()[..2000];
    ["v/a.mp4", "v/b.mp4", "v/c.mp4"].into_iter().for_each(|name| sandbox.write(name, head));
    std::os::unix::fs::symlink("nowhere", sandbox.path("v/d.mp4")).unwrap();
    assert_says(&sandbox.run("ingest store v").ending(3).stdout, "4 failed (3 damaged, 1 unreadable)");
    sandbox.copy("1.mp4", "v/a.mp4");
    fs::remove_file(sandbox.path("v/b.mp4")).unwrap();
    sandbox.ingest("v", 3);
    let failures = sandbox.json("list store --failed");
    assert_eq!(column(&failures, "name"), ["v/c.mp4", "v/d.mp4"]);
    assert_eq!(column(&failures, "cause"), ["damaged", "unreadable"]);
    assert_says(&sandbox.run("list store --failed --csv").ending(0).stdout, "v/c.mp4,damaged,");
}
