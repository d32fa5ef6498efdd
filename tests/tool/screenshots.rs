//! Searching by a picture of a page with a player in it.

use super::sandbox::{Sandbox, column, footage};

/// The frame at 3 s under a player's controls, at 30,110 in a page of 960×600 with a toolbar and a list beside it.
pub fn screenshot(seed: u32) -> String {
    let frame = format!("{},trim=start_frame=36:end_frame=37,setpts=0,scale=560:420", footage(seed, 5));
    let boxes = [
        "30:470:560:60:black@0.6",
        "40:480:300:4:red",
        "50:496:20:20:white",
        "0:0:960:70:0xdee1e6",
        "30:545:330:14:black",
        "620:110:130:74:navy",
        "620:200:130:74:olive",
    ];
    let boxes = boxes.map(|it| format!("drawbox={it}:t=fill")).join(",");
    format!("{frame},pad=960:600:30:110:white,{boxes}")
}

#[test]
fn a_player_in_a_page_is_found_with_its_moment_and_place() {
    let sandbox = Sandbox::new();
    (1..=2).for_each(|seed| sandbox.render(&format!("videos/{seed}.mp4"), &footage(seed, 5)));
    sandbox.ingest("videos", 0);
    sandbox.render("known.jpg", &screenshot(1));
    let hits = sandbox.json("search store known.jpg");
    assert_eq!(column(&hits, "item"), ["videos/1.mp4"]);
    let segment = &hits[0]["segments"][0];
    assert!((segment["item_start"].as_f64().unwrap() - 3.0).abs() < 0.5, "{segment}");
    let across = [0, 2].map(|side| 960.0 * segment["transform"]["query_region"][side].as_f64().unwrap());
    assert!((across[0] - 30.0).abs() < 20.0 && (across[1] - 560.0).abs() < 40.0, "{segment}");
    for files in ["known.jpg videos/1.mp4", "videos/1.mp4 known.jpg"] {
        assert_eq!(sandbox.json(&format!("compare {files}"))[0]["match"], true);
    }

    sandbox.render("unknown.png", &screenshot(3));
    assert!(sandbox.run("search store unknown.png --json").lines().iter().all(|hit| hit["match"] != true));
}
