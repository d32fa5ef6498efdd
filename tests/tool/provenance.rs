//! Filters, the origin of a cluster, and CSV.

use std::collections::BTreeMap;

use super::sandbox::{Sandbox, assert_says, column, footage};

const TITLE: &str = "=HYPERLINK(\"x\"),\n\u{1b}[2J\u{202e}\u{200f}";

/// Three identical files from two sites, and a longer video without a date.
fn crawl() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.render("v/a.mp4", &footage(1, 2));
    sandbox.render("v/long.mp4", &footage(2, 4));
    ["v/b.mp4", "w/c.mp4"].iter().for_each(|copy| sandbox.copy("v/a.mp4", copy));
    sandbox.ingest("v w", 0);
    sandbox.ingest("v/a.mp4 --set site=example.org --set date=2021-03-04T05:06:07Z", 0);
    sandbox.ingest("v/b.mp4 --set site=cdn.example.org --set date=2022-01-01", 0);
    sandbox.ingest("w/c.mp4 --set site=other.net --set date=2023-01-01 --set uploaded=2019-05-31", 0);
    let mut titled = sandbox.command(["ingest", "store", "v/a.mp4", "--set", &format!("title={TITLE}")]);
    sandbox.finished(titled.output().unwrap()).ending(0);
    sandbox
}

fn rows(csv: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn filters_narrow_listings_searches_and_clusters_alike() {
    let sandbox = crawl();
    for (filters, expected) in [
        ("--site https://www.example.org/watch?v=1", &["v/a.mp4", "v/b.mp4"][..]),
        ("--words W/C.M", &["w/c.mp4"]),
        ("--until 2019-05", &["w/c.mp4"]),
        ("--since 2022 --under v --max-length 0:03", &["v/b.mp4"]),
    ] {
        assert_eq!(column(&sandbox.json(&format!("list store {filters}")), "name"), expected);
        let hits = sandbox.json(&format!("search store v/a.mp4 --top {} {filters}", expected.len()));
        assert_eq!(column(&hits, "item"), expected);
        assert_eq!(sandbox.clusters(filters), sandbox.clusters(""));
    }
    assert_eq!(column(&sandbox.json("list store --min-length 3s"), "name"), ["v/long.mp4"]);
    assert_says(&sandbox.run("clusters store --min-length 3").ending(0).stdout, "No group has");
    assert_says(&sandbox.run("list store --since May").ending(2).stderr, "give a date such as");

    // The kept copy is the same under any filter, so no two lists add up to all copies.
    let redundant = |filters| column(&sandbox.json(&format!("clusters store --redundant {filters}")), "name");
    assert_eq!(redundant("--under v"), ["v/b.mp4"]);
    assert_eq!(redundant("--site other.net"), ["w/c.mp4"]);
    assert_eq!(redundant("--under v/a.mp4"), [""; 0]);
}

#[test]
fn a_cluster_shows_its_earliest_copy_and_its_sites() {
    let sandbox = crawl();
    let cluster = sandbox.json("clusters store --keep earliest").remove(0);
    assert_eq!([&cluster["earliest"], &cluster["keep"]], ["w/c.mp4"; 2]);
    assert_eq!(cluster["earliest_date"], "2019-05-31");
    let text = sandbox.run("clusters store").ending(0).stdout;
    assert_says(
        &text,
        "earliest  2019-05-31  w/c.mp4\n  sites     other.net, example.org, cdn.example.org\n",
    );
}

#[test]
fn titles_stay_text_in_every_form() {
    let sandbox = crawl();
    for command in ["list store", "search store v/a.mp4", "clusters store"] {
        for form in ["", "--json", "--csv"] {
            let printed = sandbox.run(&format!("{command} {form}")).ending(0).stdout;
            assert!(!printed.contains(['\u{1b}', '\u{202e}', '\u{200f}']), "{printed:?}");
        }
        let csv = sandbox.run(&format!("{command} --csv")).stdout;
        let rows = rows(&csv);
        assert_eq!(rows.len() + 1, csv.lines().count());
        assert_eq!(rows[0]["title"], r#"'=HYPERLINK("x"),\n\u{1b}[2J\u{202e}\u{200f}"#);
        assert_eq!([&rows[0]["site"], &rows[0]["date"]], ["example.org", "2021-03-04T05:06:07Z"]);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&rows[0]["metadata"]).unwrap()["title"], TITLE);
        sandbox.run(&format!("--json {command} --csv")).ending(2);
    }
    let failed = rows(&sandbox.run("search store nothing.mp4 --csv").ending(3).stdout);
    assert!(failed[0]["item"].is_empty() && !failed[0]["error"].is_empty());
    assert_eq!(rows(&sandbox.run("clusters store --redundant --csv").ending(0).stdout).len(), 2);
}
