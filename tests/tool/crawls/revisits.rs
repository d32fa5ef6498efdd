//! Records that stand for the bytes of another.

use super::{page, revisit, with_clips};
use crate::tool::sandbox::column;

#[test]
fn a_revisit_is_an_occurrence_whichever_comes_first() {
    let sandbox = with_clips(1);
    sandbox.write("c/a.warc", revisit("early", 1));
    sandbox.write("c/b.warc", [sandbox.response("x", 1), revisit("near", 1)].concat());
    sandbox.write("c/c.warc", [revisit("late", 1), revisit("lost", 2)].concat());
    let expected =
        ["b.warc#x added", "a.warc#early added", "b.warc#near added", "c.warc#late added", "c.warc skipped"];
    assert_eq!(sandbox.crawl("c", 0), expected.map(|line| format!("c/{line}")));
    let items = sandbox.json("list store");
    assert!(column(&items, "hash").windows(2).all(|pair| pair[0] == pair[1]));
    assert_eq!(items[0]["metadata"]["url"], "http://a.test/early");

    for name in ["c", "b", "a"] {
        sandbox.json(&format!("ingest backwards c/{name}.warc"));
        sandbox.json("compact backwards");
    }
    assert_eq!(sandbox.json("list backwards"), items);
}

#[test]
fn a_waiting_revisit_follows_its_archive() {
    let sandbox = with_clips(2);
    sandbox.write("c/changed.warc", revisit("x", 1));
    sandbox.write("c/kept.warc", [revisit("y", 1), sandbox.response("z", 2)].concat());
    sandbox.crawl("c", 0);
    sandbox.write("c/changed.warc", revisit("other", 3));
    sandbox.crawl("c", 0);
    sandbox.rename("c", "d");
    sandbox.json("relocate store c d");

    sandbox.write("a.warc", sandbox.response("x", 1));
    assert_eq!(sandbox.crawl("a.warc", 0), ["a.warc#x added", "d/kept.warc#y added"]);
}

#[test]
fn a_revisit_is_not_kept_in_place_of_the_bytes() {
    let sandbox = with_clips(1);
    sandbox.write("a.warc", revisit("x", 1));
    sandbox.write("b.warc", sandbox.response("x", 1));
    sandbox.crawl("a.warc b.warc", 0);
    assert_eq!(sandbox.clusters(""), [["b.warc#http://a.test/x", "a.warc#http://a.test/x"]]);
}

#[test]
fn a_merged_revisit_outlasts_the_growth_of_its_archive() {
    let sandbox = with_clips(1);
    sandbox.write("a.warc", revisit("x", 1));
    sandbox.write("b.warc", sandbox.response("x", 1));
    sandbox.json("ingest first a.warc b.warc");
    sandbox.json("merge store first");
    sandbox.append("a.warc", &page("p"));
    assert_eq!(sandbox.crawl("a.warc", 0), ["a.warc#x unchanged"]);
}
