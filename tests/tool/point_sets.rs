//! Search, clusters and evaluation in a store of point sets.

use std::fs;

use super::sandbox::{Sandbox, assert_says, column};

/// Sets `a0` to `a2` with the label 1 lie together, and far from `b0` to `b2` with the label 2.
fn two_groups() -> Sandbox {
    let mut table = String::from("id,x,y,label\n");
    for (group, x, label) in [("a", 0, 1), ("b", 100, 2)] {
        for (set, y) in [0, 1, 3].into_iter().enumerate() {
            table.extend((x..x + 3).map(|x| format!("{group}{set},{x},{y},{label}\n")));
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("s.csv", table);
    sandbox.ingest("s.csv", 0);
    sandbox
}

#[test]
fn search_lists_the_nearest_sets() {
    let sandbox = two_groups();
    let hits = sandbox.json("search store s.csv#a0 --top 3 --measure dtw");
    assert_eq!(column(&hits, "item"), ["s.csv#a0", "s.csv#a1", "s.csv#a2"]);
    assert_eq!([&hits[0]["match"], &hits[1]["match"]], [true, false]);
    assert_eq!(
        sandbox.json("search store s.csv --top 2"),
        sandbox.json("search store s.csv --top 2 --exhaustive")
    );
    assert_eq!(column(&sandbox.json("search store s.csv#a0 --where label=2 --top 1"), "item"), ["s.csv#b0"]);
    assert_says(&sandbox.run("search store s.csv#c").ending(3).stderr, "no set with the id");
}

#[test]
fn clusters_are_the_groups_and_a_threshold_regroups() {
    let sandbox = two_groups();
    let sizes = |options| Vec::from_iter(sandbox.clusters(options).iter().map(Vec::len));
    assert_eq!([sizes(""), sizes("--threshold 1000"), sizes("--threshold 0")], [vec![3, 3], vec![6], vec![]]);
}

#[test]
fn eval_takes_labels_from_a_file_or_the_items_and_plots_each_measure() {
    let sandbox = two_groups();
    let lines = sandbox.json("eval store --measure dtw --measure mean --plot curves.svg");
    assert_eq!(column(&lines, "measure"), ["dtw", "mean"]);
    assert!(lines.iter().all(|line| line["map"] == 1.0 && line["queries"] == 6));
    let plot = fs::read_to_string(sandbox.path("curves.svg")).unwrap();
    for words in ["<svg", "<polyline", "dtw", "mean"] {
        assert_says(&plot, words);
    }

    // a1 is nearer to both a0 and a2 than they are to each other.
    sandbox
        .write("labels.csv", "\u{feff}Labels\r\nname;label\r\ns.csv#a0;x\r\na1;y\r\n\r\na2;x\r\nb0;#N/A\r\n");
    let run = sandbox.run("eval store --labels labels.csv --json").ending(0);
    assert_eq!(run.lines()[0]["map"], 0.5);
    assert_says(&run.stderr, "3 items without a label");
    assert_says(&run.stderr, "1 item whose label no other has");

    let flawed: [(&[u8], _); 3] = [
        (b"name,label\nc,x\n", "line 2: no item is named c"),
        (b"name,label\na0,\xe9\n", "line 2: the label is not UTF-8"),
        (b"a0,x\n", "start with the line name,label"),
    ];
    for (bytes, words) in flawed {
        sandbox.write("labels.csv", bytes);
        assert_says(&sandbox.run("eval store --labels labels.csv").ending(1).stderr, words);
    }
}
