//! Verdicts, their undo, and the queue of pairs to review.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::thread;

use serde_json::json;

use super::server::{Server, list};
use super::{wait_until, with_copies, with_sets};
use crate::tool::interruption::interrupt;
use crate::tool::sandbox::{Sandbox, column, footage, text};

const NEWS: [&str; 2] = ["videos/news.mp4", "videos/news-small.mp4"];

#[test]
fn a_mark_regroups_at_once_and_can_be_taken_back() {
    let sandbox = with_copies();
    let server = Server::start(&sandbox, "");
    let kept = || column(list(&server.get("/api/clusters").json()["clusters"]), "keep");
    let queue = |query| {
        let pairs = &server.get(&format!("/api/review?{query}")).json()["pairs"];
        Vec::from_iter(list(pairs).iter().map(|pair| pair["query"]["name"].clone()))
    };
    assert_eq!(queue(""), ["videos/film-small.mp4", NEWS[1]]);
    assert_eq!(
        [queue("max_length=5").len(), queue("limit=1").len(), queue("max_score=0.5").len()],
        [1, 1, 0]
    );

    server.mark("same", &["videos/film.mp4", "videos/film-small.mp4"]).json();
    assert_eq!(queue("limit=1"), [NEWS[1]]);
    let parted = server.mark("different", &NEWS).json();
    assert_eq!(json!([parted["mark"], parted["items"]]), json!(["different", NEWS]));
    assert_eq!((kept(), queue("")), (vec!["videos/film.mp4".into()], vec![]));
    assert_eq!(sandbox.clusters("").len(), 1);
    server.post("/api/marks", parted["undo"].to_string()).json();
    server.post("/api/marks", parted["undo"].to_string()).assert_fails(409, "nothing to take back");

    for (mark, item) in [("keep", NEWS[1]), ("retire", NEWS[0])] {
        let undo = server.mark(mark, &[item]).json()["undo"].to_string();
        assert_eq!(kept()[1], NEWS[1]);
        server.post("/api/marks", undo).json();
        assert_eq!(kept()[1], NEWS[0]);
    }
    sandbox.json(&format!("mark store {} --keep", NEWS[1]));
    assert_eq!(kept()[1], NEWS[1]);
    sandbox.json(&format!("mark store {} --unkeep", NEWS[1]));
    sandbox.json("mark store videos/film.mp4 videos/film-small.mp4 --unmark");
    assert_eq!(queue(""), ["videos/film-small.mp4", NEWS[1]]);

    server.mark("same", &NEWS[..1]).assert_fails(400, "2 items");
    server.mark("same", &["videos/film.mp4", "videos/old/film.mp4"]).assert_fails(400, "identical");
    server.mark("keep", &["none"]).assert_fails(404, "no item");
    server.mark("delete", &NEWS).assert_fails(400, "unknown variant");
}

#[test]
fn the_queue_leads_through_all_pairs_of_large_clusters() {
    let sandbox = Sandbox::new();
    let rows = (0..120).map(|id| format!("s{id},{},0\n", id / 60 * 9000 + id));
    sandbox.write("sets.csv", format!("id,x,y\n{}", String::from_iter(rows)));
    sandbox.ingest("sets.csv", 0);
    let server = Server::start(&sandbox, "");
    let (mut after, mut sizes, mut met) = (Some(String::new()), Vec::new(), BTreeSet::new());
    while let Some(place) = after {
        let page = server.get(&format!("/api/review?threshold=100&limit=1&after={place}")).json();
        sizes.push(list(&page["pairs"]).len());
        met.extend(list(&page["pairs"]).iter().map(|pair| text(&pair["query"]["name"]).to_owned()));
        after = page["next"].as_str().map(String::from);
    }
    sizes.retain(|&size| size > 0);
    assert_eq!((sizes, met.len()), (vec![50, 9, 50, 9], 118));
    server.get("/api/review?after=some").assert_fails(400, "not a cursor");
}

#[test]
fn a_request_that_is_repeated_counts_once() {
    let sandbox = with_sets();
    let server = Server::start(&sandbox, "");
    let pair = ["sets.csv#a1", "sets.csv#c"];
    let send = |mark| {
        server.request(
            "POST",
            "/api/marks",
            &[("Idempotency-Key", "1")],
            server.marking(mark, &pair).as_bytes(),
        )
    };
    ["same", "same", "different", "unmark", "unmark"].iter().for_each(|mark| _ = send(mark).json());
    let verdict = || server.get("/api/pair?query=$/sets.csv#a1&item=$/sets.csv#c").json()["verdict"].clone();
    assert_eq!(verdict(), "same");
    server.mark("unmark", &pair).json();
    assert!(verdict().is_null());
}

#[test]
fn a_mark_on_content_that_was_replaced_is_refused() {
    let sandbox = with_sets();
    let server = Server::start(&sandbox, "");
    let [a, b, c] = ["a1", "b1", "c"].map(|id| server.get(&format!("/api/items/$/sets.csv#{id}")).json());
    let send = |hashes: serde_json::Value| {
        let body = json!({ "mark": "same", "items": [a["key"], c["key"]], "hashes": hashes });
        server.post("/api/marks", body.to_string())
    };
    send(json!([a["hash"], b["hash"]])).assert_fails(409, "other content");
    send(json!([a["hash"]])).assert_fails(400, "one for each");
    assert!(server.get("/api/pair?query=$/sets.csv#a1&item=$/sets.csv#c").json()["verdict"].is_null());
    let undo = send(json!([a["hash"], c["hash"]])).json()["undo"].clone();
    assert_eq!(undo["hashes"], json!([a["hash"], c["hash"]]));
    server.post("/api/marks", undo.to_string()).json();
}

#[test]
fn no_verdict_is_lost_during_an_ingest() {
    let sandbox = with_copies();
    (10..18).for_each(|seed| sandbox.render(&format!("later/{seed}.mp4"), &footage(seed, 2)));
    std::fs::create_dir_all(sandbox.path("crawl")).unwrap();
    let server = Server::start(&sandbox, "");
    let mut watch = sandbox.command("ingest store crawl --watch --interval 0.05".split(' '));
    let mut ingest = watch.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let others = ["videos/film.mp4", "videos/news.mp4", "videos/lone.mp4"];
    for seed in 10..18 {
        let name = format!("crawl/{seed}.mp4");
        sandbox.rename(&format!("later/{seed}.mp4"), &name);
        // Its matches and clusters are then still to come.
        wait_until(|| server.get(&format!("/api/items/$/crawl%2F{seed}.mp4")).status == 200);
        thread::scope(|clients| {
            let (server, name) = (&server, name.as_str());
            for (other, mark) in others.into_iter().zip(["different", "different", "same"]) {
                clients.spawn(move || server.mark(mark, &[name, other]).json());
            }
        });
    }
    wait_until(|| server.get("/api/info").json()["pending"] == 0);
    interrupt(&ingest);
    assert!(ingest.wait().unwrap().success());
    drop(server);

    let server = Server::start(&sandbox, "");
    for seed in 10..18 {
        let verdict =
            |other| server.get(&format!("/api/pair?query=$/crawl/{seed}.mp4&item=$/{other}")).json();
        assert_eq!(others.map(|other| verdict(other)["verdict"].clone()), ["different", "different", "same"]);
    }
    assert_eq!(sandbox.clusters("--item videos/lone.mp4")[0].len(), 9);
    sandbox.run("verify store").ending(0);
}
