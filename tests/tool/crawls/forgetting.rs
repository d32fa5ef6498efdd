//! What `remove` takes, and what it leaves.

use std::fs;
use std::process::Command;

use super::{record, revisit, with_clips};
use crate::tool::sandbox::{Sandbox, column, footage};

impl Sandbox {
    fn store_holds(&self, text: &str) -> bool {
        let found = Command::new("grep").args(["-rqaF", text]).arg(self.path("store")).status().unwrap();
        assert!(matches!(found.code(), Some(0 | 1)));
        found.success()
    }
}

#[test]
fn failures_and_waiting_revisits_go_with_their_folder() {
    let sandbox = with_clips(1);
    let cut = &fs::read(sandbox.path("1.mp4")).unwrap()[..2000];
    sandbox.copy("1.mp4", "other/a.mp4");
    sandbox.write("other/broken.mp4", cut);
    sandbox.ingest("other", 3);
    for removal in ["-r c", "--under c", "--root c --yes", "--missing --yes"] {
        sandbox.copy("1.mp4", "c/a.mp4");
        sandbox.write("c/secret.vtt", "WEBVTT");
        sandbox.write("c/b.warc", [record("response", "secret", "C", cut), revisit("secret2", 2)].concat());
        sandbox.ingest("c", 3);
        sandbox.json("remove store --under c --site none.test");
        assert_eq!(sandbox.json("list store --failed --under c/b.warc").len(), 1);
        assert!(sandbox.store_holds("secret"));

        if removal.contains("missing") {
            ["c/secret.vtt", "c/b.warc"].iter().for_each(|file| fs::remove_file(sandbox.path(file)).unwrap());
        }
        sandbox.json(&format!("remove store {removal}"));
        assert_eq!(column(&sandbox.json("list store --failed"), "name"), ["other/broken.mp4"]);
        sandbox.json("compact store");
        assert!(!sandbox.store_holds("secret"), "{removal}");
    }
}

#[test]
fn the_url_of_a_removed_segment_does_not_outlast_compaction() {
    let sandbox = with_clips(1);
    sandbox.render("a.ts", &footage(2, 2));
    let segment = record("response", "secret", "C", &fs::read(sandbox.path("a.ts")).unwrap());
    sandbox.write("a.warc", [sandbox.response("x", 1), segment].concat());
    sandbox.ingest("a.warc", 0);
    sandbox.json("remove store a.warc#http://a.test/secret");
    sandbox.json("compact store");
    assert!(sandbox.store_holds("a.test/x") && !sandbox.store_holds("secret"));
}

#[test]
fn a_hash_sign_in_another_path_does_not_make_it_a_member() {
    let sandbox = with_clips(1);
    ["v/C/a.mp4", "v/C#/a.mp4", "v/C#2.mp4"].iter().for_each(|copy| sandbox.copy("1.mp4", copy));
    sandbox.tar("v/a.tar", "1.mp4");
    sandbox.ingest("v", 0);
    sandbox.json("remove store -r v/C v/a.tar");
    assert_eq!(sandbox.stored(), ["v/C#/a.mp4", "v/C#2.mp4"]);
}

#[test]
fn a_hash_sign_in_a_members_name_does_not_make_it_a_folder() {
    let sandbox = with_clips(1);
    ["C/a.mp4", "C#/a.mp4", "C#2.mp4", "Cat.mp4"].iter().for_each(|copy| sandbox.copy("1.mp4", copy));
    sandbox.tar("in.tar", "1.mp4");
    sandbox.tar("a.tar", "C C# C#2.mp4 Cat.mp4 in.tar");
    sandbox.ingest("a.tar", 0);
    sandbox.json("remove store -r a.tar#C a.tar#in.tar");
    assert_eq!(sandbox.stored(), ["a.tar#C#/a.mp4", "a.tar#C#2.mp4", "a.tar#Cat.mp4"]);

    sandbox.write("sets.csv", "id,x\nC,1\nC#,2\nC#2,3\n");
    sandbox.json("ingest sets sets.csv");
    assert_eq!(sandbox.json("remove sets -r sets.csv#C").len(), 1);
    assert_eq!(sandbox.json("remove sets -r sets.csv").len(), 2);
}
