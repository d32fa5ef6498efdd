//! Archives that stay, grow, change and move.

use std::fs;

use super::{page, record, with_clips};
use crate::tool::sandbox::{assert_says, column};

#[test]
fn members_are_items_and_an_unchanged_archive_is_not_read_again() {
    let sandbox = with_clips(1);
    let broken = record("response", "z", "C", &fs::read(sandbox.path("1.mp4")).unwrap()[..2000]);
    sandbox
        .write("c/a.warc", [sandbox.response("x", 1), page("p"), sandbox.response("y", 1), broken].concat());
    sandbox.write("c/b.warc", page("p"));
    let expected = |it: &str| {
        [&format!("a.warc#x {it}"), &format!("a.warc#y {it}"), "a.warc#z failed", "b.warc skipped"]
            .map(|it| format!("c/{it}"))
    };
    assert_eq!(sandbox.crawl("c", 3), expected("added"));
    assert!(sandbox.ffmpeg_starts() > 0);
    assert_eq!(column(&sandbox.json("list store --failed"), "name"), ["c/a.warc#http://a.test/z"]);

    sandbox.json("compact store");
    ["c/a.warc", "c/b.warc"].into_iter().for_each(|name| sandbox.spoil(name));
    assert_eq!(sandbox.crawl("c --set year=2020", 3), expected("unchanged"));
    assert_eq!(sandbox.ingest("1.mp4", 0), ["1.mp4 added"]);
    assert_eq!(sandbox.ffmpeg_starts(), 0);
    let metadata = &sandbox.json("list store")[2]["metadata"];
    assert!(metadata["url"] == "http://a.test/y" && metadata["year"] == 2020, "{metadata}");
}

#[test]
fn a_record_that_was_cut_off_is_completed_when_its_archive_grows() {
    let sandbox = with_clips(2);
    let whole = [sandbox.response("x", 1), sandbox.response("y", 2), sandbox.response("z", 1)].concat();
    let first = sandbox.response("x", 1).len();
    // Within the head of the second record, and then within its body.
    for stretch in [0..first + 40, first + 40..first + 3000] {
        sandbox.append("a.warc", &whole[stretch]);
        sandbox.run("ingest store a.warc").ending(3);
    }
    sandbox.append("a.warc", &whole[first + 3000..]);
    let mut lines = sandbox.crawl("a.warc", 0);
    lines.sort();
    assert_eq!(lines, ["a.warc#x unchanged", "a.warc#y added", "a.warc#z added"]);
    assert!(sandbox.json("list store --failed").is_empty());

    sandbox.json("ingest whole a.warc");
    assert_eq!(sandbox.json("list store"), sandbox.json("list whole"));
}

#[test]
fn a_changed_archive_replaces_its_items_even_if_it_is_longer() {
    let sandbox = with_clips(2);
    sandbox.write("a.warc", [sandbox.response("x", 1), sandbox.response("y", 2)].concat());
    sandbox.crawl("a.warc", 0);
    sandbox.ffmpeg_starts();
    sandbox.write("a.warc", [sandbox.response("w", 2), sandbox.response("y", 1), page("p")].concat());
    let run = sandbox.run("ingest store a.warc").ending(0);
    assert_says(&run.stdout, "1 added, 1 updated");
    assert_says(&run.stdout, "1 removed");
    assert_eq!(sandbox.stored(), ["a.warc#http://a.test/w", "a.warc#http://a.test/y"]);
    assert_eq!(sandbox.ffmpeg_starts(), 0);

    sandbox.json("remove store a.warc#http://a.test/w");
    assert_eq!(sandbox.crawl("a.warc", 0), ["a.warc#w added", "a.warc#y unchanged"]);
}

#[test]
fn a_renamed_archive_moves_its_items_and_another_crawl_of_the_same_bytes_does_not() {
    let sandbox = with_clips(1);
    sandbox.write("c/a.warc.open", [sandbox.response("x", 1), sandbox.response("y", 1)].concat());
    sandbox.crawl("c --set owner=ann", 0);
    sandbox.ffmpeg_starts();
    sandbox.append("c/a.warc.open", &page("p"));
    sandbox.rename("c/a.warc.open", "c/b.warc");
    sandbox.write("c/0.warc", sandbox.response("w", 1));
    assert_eq!(sandbox.crawl("c", 0), ["c/0.warc#w added", "c/b.warc#x moved", "c/b.warc#y moved"]);
    assert_eq!(sandbox.json("list store --where owner=ann").len(), 2);

    sandbox.rename("c", "d");
    sandbox.json("relocate store c d");
    sandbox.spoil("d/b.warc");
    assert_eq!(sandbox.crawl("d/b.warc", 0), ["d/b.warc#x unchanged", "d/b.warc#y unchanged"]);
    assert_eq!((sandbox.stored().len(), sandbox.ffmpeg_starts()), (3, 0));
}

#[test]
fn the_kind_of_a_new_store_goes_by_what_archives_hold() {
    let sandbox = with_clips(1);
    for name in ["shards/0.csv", "tables/0.csv", "tables/1.csv"] {
        sandbox.write(name, "x,y\n1,2\n3,4\n");
    }
    sandbox.tar("shards/0.tar", "1.mp4");
    sandbox.tar("tables/all.tar", "shards/0.csv");
    assert_eq!(sandbox.ingest("shards", 0), ["shards/0.csv skipped", "shards/0.tar#1.mp4 added"]);
    let lines = sandbox.json("ingest points tables");
    assert_eq!(column(&lines, "status"), ["added", "added", "skipped"]);
}
