//! The options of `search`, and queries that cannot be asked.

use super::sandbox::{Sandbox, assert_says, column, footage};

#[test]
fn filters_apply_before_the_top_and_other_stores_can_ask() {
    let sandbox = Sandbox::new();
    sandbox.render("a.mp4", &footage(1, 4));
    sandbox.render("b.mp4", &format!("{},scale=96:72", footage(1, 4)));
    sandbox.ingest("a.mp4 --set tenant=1", 0);
    sandbox.ingest("b.mp4 --set tenant=2 --set code=007", 0);
    let items = |options: &str| column(&sandbox.json(&format!("search store {options}")), "item");

    assert_eq!(items("a.mp4"), ["a.mp4", "b.mp4"]);
    assert_eq!(items("a.mp4 --exhaustive --measure copy --threads 1"), ["a.mp4", "b.mp4"]);
    assert_eq!(items("a.mp4 --exact"), items("a.mp4 --recall 0.9"));
    assert_says(&sandbox.run("search store a.mp4 --recall 99").ending(2).stderr, "up to 1");
    let lines = sandbox.json("search store a.mp4 --explain");
    let compared = lines.iter().find(|line| line["stage"] == "compare").unwrap();
    assert_eq!((&compared["examined"], &compared["kept"]), (&2.into(), &2.into()));
    assert_says(&sandbox.run("search store a.mp4 --explain").ending(0).stdout, "scan lists");
    assert_eq!(items("a.mp4 --top 1"), ["a.mp4"]);
    assert_eq!(items("a.mp4 --top 1 --where tenant=2"), ["b.mp4"]);
    assert!(items("a.mp4 --where code=7").is_empty());
    let hit = &sandbox.json("search store --item a.mp4")[0];
    assert_eq!(hit["metadata"], serde_json::json!({ "tenant": 2, "code": "007" }));
    let distance = hit["distance"].as_f64().unwrap();
    assert_eq!(items(&format!("--item a.mp4 --within {}", distance + 0.01)), ["b.mp4"]);
    assert!(items(&format!("--item a.mp4 --within {}", distance / 2.0)).is_empty());

    sandbox.json("ingest other b.mp4");
    assert_eq!(column(&sandbox.json("search store --queries-from other"), "query"), ["b.mp4", "b.mp4"]);
}

#[test]
fn blank_and_unreadable_queries_are_reported_in_their_places() {
    let sandbox = Sandbox::new();
    sandbox.render("a.mp4", &footage(1, 3));
    sandbox.render("unknown.mp4", &footage(2, 3));
    sandbox.render("black.mp4", "color=black:size=160x120:duration=2");
    sandbox.write("notes.txt", "not a video\n");
    sandbox.ingest("a.mp4", 0);

    let run = sandbox.run("search store black.mp4 a.mp4 notes.txt unknown.mp4 gone.mp4 --json").ending(3);
    let lines = run.lines();
    assert_eq!(column(&lines, "query"), ["black.mp4", "a.mp4", "notes.txt", "gone.mp4"]);
    assert!(lines.iter().all(|line| line["error"].is_string() != line["item"].is_string()));
    assert_says(&run.stderr, "black.mp4: the query is blank");
    assert_says(&run.stderr, "notes.txt: not a video");

    assert_eq!(sandbox.run("search store black.mp4").ending(3).stdout, "");
    assert_eq!(sandbox.run("search store unknown.mp4").ending(0).stdout, "unknown.mp4\n  no match\n");
}

#[test]
fn several_stores_give_one_ranking_and_every_item_has_a_group() {
    let sandbox = Sandbox::new();
    for (name, x) in [("a", 0), ("b", 5), ("c", 1), ("twin", 1)] {
        sandbox.write(&format!("{name}.csv"), format!("x,y\n{x},0\n{x},1\n"));
    }
    sandbox.json("ingest store a.csv b.csv");
    sandbox.json("ingest other c.csv twin.csv");
    let hits = sandbox.json("search store a.csv --also other --top 2");
    assert_eq!([column(&hits, "item"), column(&hits, "store")], [["a.csv", "c.csv"], ["store", "other"]]);
    assert_says(
        &sandbox.run("search store --item c.csv --also other").ending(0).stdout,
        "twin.csv  (in other)",
    );
    assert_says(&sandbox.run("search store a.csv --also other --csv").ending(0).stdout, "query,store,item,");
    sandbox.json("ingest tagged c.csv --tag model");
    assert_says(&sandbox.run("search store a.csv --also tagged").ending(1).stderr, "tagged holds model");

    sandbox.json("merge store other");
    let groups = column(&sandbox.json("list store --groups --threshold 0"), "group");
    assert!(groups[0] != groups[1] && groups[1] != groups[2] && groups[2] == groups[3], "{groups:?}");
    assert_eq!(sandbox.run("list store --groups --csv").ending(0).stdout.lines().count(), 5);
}
