//! A folder with copies in it: ingest, clusters, search, and a person's verdicts.

use super::sandbox::{Sandbox, assert_says, column, footage, joined, text};

fn folder_with_copies() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.render("videos/film.mp4", &footage(1, 10));
    sandbox.render("videos/film-small.mp4", &format!("{},scale=96:72,hflip", footage(1, 10)));
    sandbox.copy("videos/film.mp4", "videos/old/film.mp4");
    sandbox.render("videos/other.mp4", &footage(2, 5));
    sandbox.ingest("videos", 0);
    sandbox
}

#[test]
fn clusters_name_the_copy_to_keep_and_the_space_to_gain() {
    let sandbox = folder_with_copies();
    assert_eq!(sandbox.clusters(""), [["videos/film.mp4", "videos/film-small.mp4", "videos/old/film.mp4"]]);
    let size = |name| sandbox.path(name).metadata().unwrap().len();
    let cluster = &sandbox.json("clusters store")[0];
    assert_eq!(cluster["keep"], "videos/film.mp4");
    assert_eq!(cluster["gain_bytes"], size("videos/film-small.mp4") + size("videos/old/film.mp4"));

    let printed = sandbox.run("clusters store").ending(0).stdout;
    for words in ["3 videos", "keep", "identical", "96×72", "1 group of copies, with 3 of the 4 videos"] {
        assert_says(&printed, words);
    }
    assert_eq!(sandbox.clusters("--protect videos/old")[0][0], "videos/old/film.mp4");
    assert_eq!(sandbox.clusters("--threshold 0"), [["videos/film.mp4", "videos/old/film.mp4"]]);
    assert_eq!(sandbox.clusters("--sort size --top 1"), sandbox.clusters("--item videos/old/film.mp4"));
    let statistics = &sandbox.json("info store")[0]["clusters"];
    assert_eq!(
        [&statistics["count"], &statistics["items"], &statistics["largest"][0]["locations"]],
        [1, 3, 2]
    );
    assert_says(&sandbox.run("info store").ending(0).stdout, "0.67");
    assert_says(&sandbox.run("clusters store --protect vidoes").ending(1).stderr, "cannot protect vidoes");
}

#[test]
fn a_search_says_which_video_a_clip_comes_from_and_when() {
    let sandbox = Sandbox::new();
    sandbox.render("videos/film.mp4", &footage(1, 12));
    sandbox.render("videos/other.mp4", &footage(2, 5));
    sandbox.render("clip.mp4", &format!("{},trim=5:9,setpts=PTS-STARTPTS,hflip", footage(1, 12)));
    sandbox.ingest("videos", 0);

    let hits = sandbox.json("search store clip.mp4");
    assert_eq!(column(&hits, "item"), ["videos/film.mp4"]);
    let hit = &hits[0];
    assert_eq!((text(&hit["query"]), text(&hit["relation"])), ("clip.mp4", "part-of"));
    assert!(hit["match"] == true && hit["common"] == false && hit["transform"]["mirrored"] == true);
    let offset_s = hit["item_start"].as_f64().unwrap() - hit["query_start"].as_f64().unwrap();
    assert!((offset_s - 5.0).abs() < 0.5, "{hit}");
    for number in hit["transform"]["item_region"].as_array().unwrap().iter().chain([&hit["item_coverage"]]) {
        assert!(number.to_string().len() <= "-0.1234".len(), "{hit}");
    }

    let printed = sandbox.run("search store clip.mp4").ending(0).stdout;
    assert_says(&printed, "part of  videos/film.mp4");
    assert_says(&printed, "mirrored");
    assert_says(&sandbox.run("compare clip.mp4 videos/film.mp4").ending(0).stdout, "A is part of B");
    let unrelated = &sandbox.json("compare clip.mp4 videos/other.mp4")[0];
    assert!(unrelated["measure"] == "copy" && unrelated["distance"].as_f64() > Some(0.5), "{unrelated}");
}

#[test]
fn verdicts_bind_the_clusters_and_outlast_a_move() {
    let sandbox = folder_with_copies();
    sandbox.json("mark store videos/film.mp4 ./videos/old/../film-small.mp4 --different");
    sandbox.json("mark store videos/film.mp4 videos/other.mp4 --same");
    sandbox.json("mark store videos/other.mp4 --keep");
    sandbox.rename("videos/other.mp4", "videos/renamed.mp4");
    sandbox.ingest("videos", 0);
    assert_eq!(sandbox.clusters(""), [["videos/renamed.mp4", "videos/film.mp4", "videos/old/film.mp4"]]);
}

#[test]
fn a_shared_intro_is_listed_and_joins_nothing() {
    let sandbox = Sandbox::new();
    for seed in 1..=3 {
        sandbox.render(&format!("videos/{seed}.mp4"), &joined(&footage(9, 4), &footage(seed, 4)));
    }
    sandbox.ingest("videos", 0);
    assert!(sandbox.clusters("").is_empty());
    let common = sandbox.json("common store");
    assert!(common.len() == 1 && common[0]["videos"] == 3, "{common:?}");

    let hits = sandbox.json("search store --item videos/1.mp4");
    assert!(
        hits.len() == 2 && hits.iter().all(|hit| hit["common"] == true && hit["match"] == false),
        "{hits:?}"
    );
    let printed = sandbox.run("search store --item videos/1.mp4").ending(0).stdout;
    assert_says(&printed, "no match");
    assert_says(&printed, "only common footage");
}

#[test]
fn deferred_clusters_are_flagged_and_the_next_ingest_makes_them() {
    let sandbox = Sandbox::new();
    sandbox.render("videos/a.mp4", &footage(1, 4));
    sandbox.render("videos/b.mp4", &format!("{},scale=96:72", footage(1, 4)));
    sandbox.ingest("videos --defer", 0);
    assert_eq!(sandbox.json("info store")[0]["pending"], 2);
    assert_says(&sandbox.run("clusters store").ending(0).stderr, "2 items not matched yet");
    assert_eq!(column(&sandbox.json("search store --item videos/a.mp4"), "item"), ["videos/b.mp4"]);

    sandbox.ingest("videos", 0);
    assert_eq!(sandbox.clusters(""), [["videos/a.mp4", "videos/b.mp4"]]);
}
