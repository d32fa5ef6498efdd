//! Files of point sets on their way into a store.

use std::fs::File;
use std::io::{self, Read};

use serde_json::json;

use super::sandbox::{Sandbox, assert_says, column, footage};

#[test]
fn a_folder_of_tables_becomes_a_store_of_their_space_without_ffmpeg() {
    let sandbox = Sandbox::new();
    sandbox.write("in/README.txt", "Strokes of a pen, recorded in\n2024 by 3 people.\n");
    sandbox.write("in/a-odd.csv", "1,2,3\n");
    sandbox.write("in/b.csv", "x,y\n0,0\n1,0\n");
    sandbox.write("in/c.tsd", "0\t0\n1\t5\n");
    sandbox.write("in/labels.csv", "name,label\nb.csv,1\nc.tsd,2\n");
    let statuses = [
        "in/README.txt skipped",
        "in/a-odd.csv failed",
        "in/b.csv added",
        "in/c.tsd added",
        "in/labels.csv skipped",
    ];
    assert_eq!(sandbox.ingest("in --metric l1 --element i8 --tag pen", 3), statuses);
    let space = json!({"dimension": 2, "element": "i8", "metric": "l1", "tag": "pen"});
    assert_eq!(sandbox.json("info store")[0]["space"], space);
    assert_eq!(sandbox.ingest("in/b.csv", 0), ["in/b.csv unchanged"]);

    // A query need not fit the store's type of number.
    sandbox.write("query.csv", "0;0,25\n1;4,5\n");
    assert_eq!(
        column(&sandbox.json("search store query.csv --measure chamfer"), "item"),
        ["in/c.tsd", "in/b.csv"]
    );
    assert_says(&sandbox.run("ingest store query.csv").ending(3).stderr, "0.25 is no whole number");
    assert_says(
        &sandbox.run("ingest store in --metric l2").ending(1).stderr,
        "the store holds pen (2 x i8, l1)",
    );
    assert_eq!(sandbox.ffmpeg_starts(), 0);
}

#[test]
fn tables_beside_videos_are_skipped() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.csv", "0,0\n1,0\n");
    sandbox.render("in/b.ts", &footage(1, 2));
    sandbox.write("in/b.txt", "1 2 3\n");
    assert_eq!(sandbox.ingest("in", 0), ["in/a.csv skipped", "in/b.ts added", "in/b.txt skipped"]);
}

#[test]
fn the_sets_of_a_file_follow_it_through_changes_and_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.csv", "id,x,label\np,1,up\nq,2,up\nr,3,up\ns,4,up\n");
    sandbox.write("in/a.csv#x.csv", "7\n");
    sandbox.ingest("in --set run=1", 0);

    sandbox.write("in/a.csv", "id,x,label\np,1,up\nq,2.5,up\ns,4,down\nt,5,up\n");
    let statuses = ["in/a.csv#p unchanged", "in/a.csv#q updated", "in/a.csv#s updated", "in/a.csv#t added"];
    assert_eq!(sandbox.ingest("in/a.csv", 0), statuses);
    assert_eq!(sandbox.stored(), ["in/a.csv#p", "in/a.csv#q", "in/a.csv#s", "in/a.csv#t", "in/a.csv#x.csv"]);

    sandbox.rename("in/a.csv", "in/b.csv");
    assert_eq!(sandbox.ingest("in/b.csv", 0), ["p", "q", "s", "t"].map(|id| format!("in/b.csv#{id} moved")));
    assert_eq!(sandbox.json("list store")[3]["metadata"], json!({"label": "down", "run": 1}));

    // A mistaken option costs nothing, but a file that has turned bad has no sets.
    assert_eq!(sandbox.ingest("in/b.csv --id-column nothing", 3), ["in/b.csv failed"]);
    assert_eq!(sandbox.stored().len(), 5);
    sandbox.write("in/b.csv", "id,x\np,1\np,NaN\n");
    assert_says(&sandbox.run("ingest store in").ending(3).stderr, "in/b.csv: line 3: column `x` is NaN");
    assert_eq!(sandbox.stored(), ["in/a.csv#x.csv"]);
}

#[test]
fn a_table_that_is_refused_leaves_no_store_and_can_be_read_with_an_option() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "id,x\n1.5,0.5\n2.5,0.7\n");
    assert_says(&sandbox.run("ingest store a.csv").ending(3).stderr, "--ignore-column");
    assert!(!sandbox.path("store").exists());
    assert_eq!(sandbox.ingest("a.csv --ignore-column id", 0), ["a.csv added"]);
    assert_eq!(sandbox.ingest("a.csv --id-column id", 0), ["a.csv#1.5 added", "a.csv#2.5 added"]);
    assert_eq!(sandbox.stored(), ["a.csv#1.5", "a.csv#2.5"]);
}

#[test]
fn a_table_that_cannot_be_read_hides_no_video_deep_in_an_archive() {
    const PADDING_BYTES: u64 = 66 << 20;
    let sandbox = Sandbox::new();
    sandbox.render("a.mp4", &footage(1, 2));
    sandbox.write("in/index.xls", b"\xd0\xcf\x11\xe0\0");
    let mut archive = tar::Builder::new(File::create(sandbox.path("in/crawl.tar")).unwrap());
    let mut header = tar::Header::new_gnu();
    header.set_size(PADDING_BYTES);
    for padding in ["first.bin", "second.bin"] {
        archive.append_data(&mut header, padding, io::repeat(0).take(PADDING_BYTES)).unwrap();
    }
    archive.append_path_with_name(sandbox.path("a.mp4"), "a.mp4").unwrap();
    archive.into_inner().unwrap();
    sandbox.ingest("in", 0);
    assert_eq!(sandbox.stored(), ["in/crawl.tar#a.mp4"]);
}

#[test]
fn a_table_that_cannot_be_read_is_not_taken_for_a_video() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.csv", "x,y\n1,2\n3,\u{0}4\n");
    sandbox.write("b.xlsx", "PK\u{3}\u{4}\u{0}");
    for inputs in ["in/a.csv", "in"] {
        assert_says(
            &sandbox.run(&format!("ingest store {inputs}")).ending(3).stderr,
            "line 3: has a NUL byte",
        );
    }
    assert_says(&sandbox.run("ingest store b.xlsx").stderr, "save the table as CSV");
    assert!(!sandbox.path("store").exists());
    assert_eq!(sandbox.ffmpeg_starts(), 0);
}

#[test]
fn a_mistyped_path_is_not_remembered_as_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "x,y\n1,2\n");
    sandbox.run("ingest store a.csv b.csv a.csv/b.csv").ending(3);
    assert!(sandbox.json("list store --failed").is_empty());
}

#[test]
fn coordinates_are_matched_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.csv", "x,y,z\n1,2,3\n4,5,9\n");
    sandbox.write("in/b.csv", "z,x,y\n3,1,2\n9,4,5\n");
    sandbox.write("c.csv", "Y,X,Z\n2,1,3\n5,4,9\n");
    sandbox.write("odd.csv", "y,z,w\n1,2,3\n4,5,9\n");
    let distances = |line: &str| Vec::from_iter(sandbox.json(line).iter().map(|it| it["distance"].clone()));
    assert_eq!(distances("compare in/a.csv in/b.csv"), [0.0]);
    assert_says(&sandbox.run("compare in/a.csv odd.csv").ending(1).stderr, "share only some names");

    sandbox.ingest("in", 0);
    sandbox.json("compact store");
    sandbox.ingest("c.csv", 0);
    assert_eq!(sandbox.ingest("odd.csv", 3), ["odd.csv failed"]);
    sandbox.ingest("odd.csv --columns 1-3", 0);
    assert_eq!(sandbox.json("info store")[0]["contents"], 1);
    assert_eq!(sandbox.json("list store")[0]["metadata"], json!({}));
    sandbox.json("merge merged store");
    assert_eq!(distances("search merged in/b.csv"), [0.0; 4]);

    sandbox.json("ingest other in/b.csv");
    for line in ["merge store other", "merge both store other", "search store --queries-from other"] {
        assert_says(&sandbox.run(line).ending(1).stderr, "x,y,z and the other z,x,y");
    }
    assert!(!sandbox.path("both").exists());
    for file in ["other.npz", "other.parquet"] {
        sandbox.json(&format!("export other {file}"));
        assert_eq!(distances(&format!("search store {file}")), [0.0; 4]);
    }
}

#[test]
fn a_removed_set_comes_back_with_its_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "id,x\np,1\nq,2\n");
    sandbox.ingest("a.csv", 0);
    sandbox.json("remove store a.csv#q");
    sandbox.json("compact store");
    assert_eq!(sandbox.ingest("a.csv", 0), ["a.csv#p unchanged", "a.csv#q added"]);
}

#[test]
fn an_export_makes_a_store_of_the_same_space() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "1,2\n3,4\n");
    sandbox.ingest("a.csv --metric cosine --element f16 --tag pen", 0);
    for file in ["a.npz", "a.parquet"] {
        sandbox.json(&format!("export store {file}"));
        sandbox.json(&format!("ingest {file}.simdb {file}"));
        assert_eq!(
            sandbox.json(&format!("info {file}.simdb"))[0]["space"],
            sandbox.json("info store")[0]["space"]
        );
    }
    sandbox.json("ingest told a.npz --metric l1");
    assert_eq!(sandbox.json("info told")[0]["space"]["metric"], "l1");
}

#[test]
fn a_videos_points_are_exported_with_their_times() {
    let sandbox = Sandbox::new();
    sandbox.render("in/a.avi", &footage(1, 4));
    sandbox.render("in/b.mp4", &footage(1, 4));
    sandbox.ingest("in", 0);
    let points = &sandbox.json("info store")[0]["points"];
    assert_eq!(sandbox.json("export store points.npz")[0]["rows"], *points);
    let sets = simdb::SetReader::new().read(sandbox.path("points.npz")).unwrap();
    assert_eq!(sets[0].member.as_deref(), sandbox.path("in/a.avi").to_str());
    assert_eq!((sets[0].set.element(), sets[0].set.times().unwrap()[3]), (simdb::Element::I8, 1.0));
    assert_eq!(sandbox.json("ingest sets points.npz").len(), 2);

    assert_eq!(sandbox.json("export store signatures.npz --what signatures")[0]["rows"], 2);
    assert_eq!(sandbox.json("export store edges.parquet --what edges")[0]["rows"], 1);
    assert_says(&sandbox.run("export store points.npz").ending(1).stderr, "overwrites no file");
    assert_says(&sandbox.run("export store points.csv").ending(2).stderr, ".npz or .parquet");
}
