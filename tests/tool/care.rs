//! Removing items, and looking after a store.

use std::fs;
use std::ops::ControlFlow;
use std::sync::Once;

use serde_json::json;
use simdb::{CareStage, Db};

use super::sandbox::{Sandbox, assert_says, column, footage};

/// `a` and its mirror image, `b`, and `c` in a folder whose name starts like theirs.
fn stored() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.render("videos/a.mp4", &footage(1, 2));
    sandbox.render("videos/mirror.mp4", &format!("{},hflip", footage(1, 2)));
    sandbox.render("videos/b.mp4", &footage(2, 2));
    sandbox.render("videos2/c.mp4", &footage(3, 2));
    sandbox.ingest("videos", 0);
    sandbox.ingest("videos2 --set year=1999", 0);
    sandbox
}

#[test]
fn remove_takes_all_that_is_named_or_nothing() {
    let sandbox = stored();
    assert_says(
        &sandbox.run("remove store videos/a.mp4 videos/x.mp4").ending(1).stderr,
        "no item is named videos/x.mp4",
    );
    assert_says(&sandbox.run("remove store videos").ending(1).stderr, "add --recursive");
    sandbox.run("remove store").ending(2);
    sandbox.run("remove store -r video").ending(1);
    assert_eq!(sandbox.json("remove store -r videos/ --dry-run").len(), 3);
    assert_eq!(sandbox.stored().len(), 4);

    assert_eq!(column(&sandbox.json("remove store --where year=1999"), "name"), ["videos2/c.mp4"]);
    assert!(sandbox.path("videos2/c.mp4").exists());
    sandbox.rename("videos", "gone");
    assert_eq!(sandbox.json("remove store -r videos").len(), 3);
    assert!(sandbox.stored().is_empty());
}

#[test]
fn a_retired_copy_is_not_the_one_to_keep() {
    let sandbox = stored();
    let kept = || sandbox.clusters("")[0][0].clone();
    let first = kept();
    sandbox.run(&format!("mark store {first} --retire")).ending(0);
    assert_ne!(kept(), first);
    sandbox.run(&format!("mark store {first} --unretire")).ending(0);
    assert_eq!(kept(), first);
}

#[test]
fn damage_is_named_repaired_and_made_good_from_a_backup() {
    let sandbox = stored();
    assert_eq!(sandbox.json("backup store copy")[0]["items"], 4);
    assert_says(&sandbox.run("backup store copy").ending(1).stderr, "choose a new folder");
    assert_says(&sandbox.run("backup store videos").ending(1).stderr, "not an empty folder");
    assert_says(&sandbox.run("repair videos").ending(1).stderr, "not a simdb store");
    assert_says(&sandbox.run("repair store").ending(0).stdout, "Nothing to repair");

    let mut thumbnails = fs::read(sandbox.path("store/thumbnails-0001.col")).unwrap();
    thumbnails[100] ^= 1;
    sandbox.write("store/thumbnails-0001.col", thumbnails);
    let verified = sandbox.run("verify store --json").ending(1);
    assert_says(&verified.stderr, "run `simdb repair store`");
    let lost = json!([{ "name": "videos/a.mp4", "lost": "content" }]);
    assert_eq!(verified.lines()[0]["affected"], lost);
    assert_eq!(sandbox.run("repair store --json").ending(3).lines()[0]["losses"], lost);
    assert_says(&sandbox.run("verify store").ending(0).stdout, "sound: 3 items");
    assert_says(&sandbox.run("compact store").ending(0).stderr, "store/damaged-1 may still hold");

    let merged = &sandbox.json("merge store copy")[0];
    assert_eq!((&merged["added"], &merged["unchanged"]), (&json!(1), &json!(3)));
    assert_eq!(sandbox.clusters("").len(), 1);
}

#[test]
fn merge_refuses_what_it_can_before_it_creates_anything() {
    let sandbox = stored();
    Db::create(sandbox.path("sets"), simdb::Space::euclidean(2)).unwrap();
    assert_says(&sandbox.run("merge all store sets").ending(1).stderr, "merge only stores of one kind");
    assert_says(&sandbox.run("merge all store absent").ending(1).stderr, "there is no store");
    assert!(!sandbox.path("all").exists());
    assert_says(&sandbox.run("merge sets store").ending(1).stderr, "the store holds");
    assert_says(&sandbox.run("merge store ./store").ending(1).stderr, "is the destination");
    sandbox.run("merge all store").ending(0);
    assert_eq!(sandbox.json("clusters all"), sandbox.json("clusters store"));
}

#[test]
fn other_processes_search_mark_and_ingest_during_a_compaction() {
    let (sandbox, once) = (stored(), Once::new());
    sandbox.render("late/b.mp4", &format!("{},hflip", footage(2, 2)));
    let meanwhile = || {
        assert!(!sandbox.json("search store videos/mirror.mp4").is_empty());
        sandbox.run("mark store videos/a.mp4 videos2/c.mp4 --same").ending(0);
        sandbox.ingest("late", 0);
        sandbox.run("verify store").ending(0);
    };
    let db = Db::open(sandbox.path("store")).unwrap();
    db.compact_with(|progress| {
        if progress.stage == CareStage::Copying {
            once.call_once(meanwhile);
        }
        ControlFlow::Continue(())
    })
    .unwrap();
    let mut sizes: Vec<_> = sandbox.clusters("").iter().map(Vec::len).collect();
    sizes.sort();
    assert_eq!(sizes, [2, 3]);
    sandbox.run("verify store").ending(0);
}
