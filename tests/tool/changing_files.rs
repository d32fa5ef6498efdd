//! A folder that lives: files stay, move, change and multiply.

use std::fs::{self, File};
use std::time::SystemTime;

use super::sandbox::{Sandbox, assert_says, column, footage};

fn ingested() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.render("videos/a.mp4", &footage(1, 2));
    sandbox.render("videos/b.mp4", &footage(2, 3));
    assert_eq!(sandbox.ingest("videos --set owner=ann", 0), ["videos/a.mp4 added", "videos/b.mp4 added"]);
    assert!(sandbox.ffmpeg_starts() > 0);
    sandbox
}

#[test]
fn a_touched_file_is_not_decoded_again() {
    let sandbox = ingested();
    File::options()
        .write(true)
        .open(sandbox.path("videos/a.mp4"))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
    assert_eq!(
        sandbox.ingest("videos --set year=2020", 0),
        ["videos/a.mp4 unchanged", "videos/b.mp4 unchanged"]
    );
    assert_eq!(sandbox.ffmpeg_starts(), 0);
    for item in sandbox.json("list store") {
        assert_eq!(item["metadata"], serde_json::json!({ "owner": "ann", "year": 2020 }));
    }
}

#[test]
fn moved_and_copied_files_are_not_decoded_again() {
    let sandbox = ingested();
    sandbox.rename("videos/a.mp4", "videos/c/a.mp4");
    sandbox.copy("videos/b.mp4", "videos/d.mp4");
    let expected = ["videos/b.mp4 unchanged", "videos/c/a.mp4 moved", "videos/d.mp4 added"];
    assert_eq!(sandbox.ingest("videos", 0), expected);
    assert_eq!(sandbox.ffmpeg_starts(), 0);
    let items = sandbox.json("list store");
    assert_eq!(column(&items, "name"), ["videos/b.mp4", "videos/c/a.mp4", "videos/d.mp4"]);
    assert_eq!(items[1]["metadata"]["owner"], "ann");
}

#[test]
fn a_copy_of_a_file_whose_root_is_gone_removes_nothing() {
    let sandbox = ingested();
    sandbox.copy("videos/a.mp4", "backup/a.mp4");
    sandbox.rename("videos", "unplugged");
    assert_eq!(sandbox.ingest("backup", 0), ["backup/a.mp4 added"]);
    assert_eq!(sandbox.stored(), ["backup/a.mp4", "videos/a.mp4", "videos/b.mp4"]);
}

#[test]
fn a_renamed_root_moves_its_files() {
    let sandbox = ingested();
    sandbox.rename("videos", "films");
    assert_eq!(sandbox.ingest("films", 0), ["films/a.mp4 moved", "films/b.mp4 moved"]);
    assert_eq!(sandbox.stored(), ["films/a.mp4", "films/b.mp4"]);
}

#[test]
fn files_that_swap_names_swap_items() {
    let sandbox = ingested();
    let mut hashes = column(&sandbox.json("list store"), "hash");
    for (from, to) in [("videos/a.mp4", "aside"), ("videos/b.mp4", "videos/a.mp4"), ("aside", "videos/b.mp4")]
    {
        sandbox.rename(from, to);
    }
    assert_eq!(sandbox.ingest("videos", 0), ["videos/a.mp4 updated", "videos/b.mp4 updated"]);
    hashes.reverse();
    assert_eq!(column(&sandbox.json("list store"), "hash"), hashes);
}

#[test]
fn a_changed_file_replaces_its_item_or_loses_it() {
    let sandbox = ingested();
    sandbox.render("videos/a.mp4", &footage(3, 5));
    let head = fs::read(sandbox.path("videos/b.mp4")).unwrap()[..200].to_vec();
    sandbox.write("videos/b.mp4", head);
    assert_eq!(sandbox.ingest("videos", 3), ["videos/a.mp4 updated", "videos/b.mp4 failed"]);
    let items = sandbox.json("list store");
    assert!(items.len() == 1 && items[0]["seconds"].as_f64() > Some(4.5), "{items:?}");
}

#[test]
fn identical_files_in_one_run_are_decoded_once() {
    let sandbox = Sandbox::new();
    sandbox.render("a.mp4", &footage(1, 2));
    sandbox.json("ingest other a.mp4");
    let starts_for_one = sandbox.ffmpeg_starts();
    (0..100).for_each(|number| sandbox.copy("a.mp4", format!("videos/{number:02}.mp4")));
    let expected: Vec<_> = (0..100).map(|number| format!("videos/{number:02}.mp4 added")).collect();
    assert_eq!(sandbox.ingest("videos --threads 4", 0), expected);
    assert_eq!(sandbox.ffmpeg_starts(), starts_for_one);
}

#[test]
fn a_file_that_changes_while_it_is_read_is_not_stored() {
    let sandbox = Sandbox::new();
    sandbox.render("a.mp4", &footage(1, 2));
    sandbox.render("next.mp4", &footage(2, 3));
    sandbox.write("spy.first", "cp next.mp4 a.mp4");
    assert_says(
        &sandbox.run("ingest store a.mp4").ending(3).stderr,
        "a.mp4: changed while it was being read",
    );
    assert!(sandbox.stored().is_empty());

    sandbox.write("spy.first", "");
    assert_eq!(sandbox.ingest("a.mp4", 0), ["a.mp4 added"]);
}
