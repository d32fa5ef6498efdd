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
