//! The routes that read a store of videos.

use serde_json::{Value, json};

use super::server::{Server, list, names};
use super::with_copies;
use crate::tool::sandbox::{Sandbox, assert_says, column, footage, joined, text};

#[test]
fn clusters_and_items_are_those_of_the_command_line_a_page_at_a_time() {
    let sandbox = with_copies();
    let server = Server::start(&sandbox, "");
    for (route, command) in [("clusters", "clusters store"), ("items", "list store")] {
        let (mut paged, mut after) = (Vec::new(), Some(String::new()));
        while let Some(cursor) = after {
            let page = server.get(&format!("/api/{route}?limit=1&after={cursor}")).json();
            assert_eq!(list(&page[route]).len(), 1);
            paged.push(page[route][0].clone());
            after = page["next"].as_str().map(String::from);
        }
        assert_eq!(paged, sandbox.json(command));
    }
    let short = &server.get("/api/clusters?max_length=5&sort=size&members=1").json()["clusters"];
    assert_eq!(
        (list(short).len(), names(&short[0]), &short[0]["size"]),
        (1, vec!["videos/news.mp4"], &json!(2))
    );
    assert_eq!(names(&server.get("/api/items?under=$/videos/old").json()), ["videos/old/film.mp4"]);
    let protecting = Server::start(&sandbox, "--protect videos/old");
    assert_eq!(protecting.get("/api/clusters").json()["clusters"][0]["keep"], "videos/old/film.mp4");

    let info = server.get("/api/info").json();
    assert_eq!(
        [&info["kind"], &info["items"], &info["clusters"]["count"]],
        [&json!("video"), &json!(6), &json!(2)]
    );
    let statistics = server.get("/api/statistics").json();
    assert_eq!(statistics["clusters"], sandbox.json("info store")[0]["clusters"]);
    assert_eq!(statistics["codecs"], json!([{"label": "mpeg4", "items": 6}]));
    assert_eq!(statistics["resolutions"], json!([{"label": "under 240p", "items": 6}]));
    assert_eq!(column(list(&statistics["lengths"]), "label"), ["0:02 to 0:04", "0:04 to 0:08"]);
    assert_eq!(statistics["sites"], json!([]));
}

#[test]
fn an_item_leads_to_its_cluster_its_tree_and_its_pairs() {
    let sandbox = with_copies();
    let server = Server::start(&sandbox, "");
    let item = server.get("/api/items/$/videos%2Ffilm-small.mp4").json();
    assert_eq!([&item["width"], &item["presence"]], [&json!(96), &json!("present")]);
    let path = format!("/api/clusters/{}", text(&item["hash"]));
    let cluster = server.get(&path).json();
    assert_eq!(cluster["id"], item["cluster"]);
    assert_eq!(column(list(&cluster["items"]), "role"), ["keep", "copy", "identical"]);
    let mut tree =
        Vec::from_iter(list(&cluster["tree"]).iter().map(|it| json!([it["a"], it["b"], it["kind"]])));
    tree.sort_by_key(Value::to_string);
    assert_eq!(tree, [json!([0, 1, "match"]), json!([0, 2, "identical"])]);
    let part = server.get(&format!("{path}?members=2")).json();
    assert_eq!(
        json!([part["size"], names(&part).len(), list(&part["tree"]).len(), part["tree"][0]["b"]]),
        json!([3, 2, 1, 1])
    );

    let lone = server.get("/api/items/$/videos%2Flone.mp4").json();
    assert!(lone["cluster"].is_null());
    server.get(&format!("/api/clusters/{}", text(&lone["hash"]))).assert_fails(404, "no such cluster");

    let with = |other: &str| server.get(&format!("/api/pair?item=$/videos/film.mp4&query={other}"));
    let pair = with(text(&item["key"])).json();
    assert_eq!(json!([pair["query"], pair["relation"], pair["verdict"]]), json!([item, "same", null]));
    assert_eq!(pair["segments"][0]["changes"], json!(["mirrored"]));
    assert_eq!(with("$/videos/old/film.mp4").json()["identical"], true);
    assert_eq!(with("$/videos/lone.mp4").json()["match"], false);
    with("$/videos/lone.mp4&measure=dtw").assert_fails(400, "point sets");
}

#[test]
fn words_find_titles_and_markup_stays_data() {
    let sandbox = with_copies();
    let title = "<script>alert(\"Crème\")</script>\u{202e}";
    sandbox.ingest(
        &format!("videos/film-small.mp4 videos/lone.mp4 --set title={title} --set site=a.example"),
        0,
    );
    let server = Server::start(&sandbox, "");
    let reply = server.get("/api/words?q=creme+SCRIPT");
    assert!(!reply.text().contains('\u{202e}'));
    let groups = &reply.json()["groups"];
    assert_eq!(
        Vec::from_iter(list(groups).iter().map(names)),
        [["videos/film-small.mp4"], ["videos/lone.mp4"]]
    );
    assert_eq!(json!([groups[0]["cluster"]["keep"], groups[1]["cluster"]]), json!(["videos/film.mp4", null]));
    assert_eq!(groups[0]["items"][0]["origin"]["title"], title);
    assert_eq!(server.get("/api/words?q=news&site=a.example").json()["groups"], json!([]));
    let sites = json!([{"label": "a.example", "items": 2}, {"label": null, "items": 4}]);
    assert_eq!(server.get("/api/statistics").json()["sites"], sites);
}

#[test]
fn common_footage_is_listed_with_its_places() {
    let sandbox = Sandbox::new();
    (1..=4).for_each(|seed| {
        sandbox.render(&format!("videos/{seed}.mp4"), &joined(&footage(9, 4), &footage(seed, 8)))
    });
    sandbox.ingest("videos", 0);
    let server = Server::start(&sandbox, "");
    assert_eq!(list(&server.get("/api/common").json()["footage"]), sandbox.json("common store"));
    let piece = &server.get("/api/common?members=1").json()["footage"][0];
    assert_eq!((&piece["places"], names(piece)), (&json!(4), vec!["videos/1.mp4"]));
    assert_eq!(server.get("/api/common?after=1").json(), json!({"footage": [], "next": null}));
}

#[test]
fn the_redundant_list_is_that_of_the_command_line() {
    let sandbox = with_copies();
    sandbox.copy("videos/lone.mp4", "videos/with\nbreak.mp4");
    sandbox.ingest("videos", 0);
    let server = Server::start(&sandbox, "");
    let printed = |option| sandbox.run(&format!("clusters store --redundant {option}")).ending(0).stdout;
    for (format, option) in [("text", ""), ("null", "-0"), ("csv", "--csv")] {
        let download = server.post(&format!("/api/redundant?format={format}"), "");
        assert_says(download.header("content-disposition"), "attachment");
        assert_says(&download.text(), "videos/old/film.mp4");
        assert_eq!((download.text(), download.text().contains("break")), (printed(option), format == "null"));
    }
    assert_eq!(
        list(&server.post("/api/redundant", "").json()["files"]),
        sandbox.json("clusters store --redundant")
    );

    let lone = server.get("/api/items/$/videos%2Flone.mp4").json();
    let path = format!("/api/redundant?progress=true&format=text&cluster={}", text(&lone["cluster"]));
    let result = &server.post(&path, "").lines().pop().unwrap()["result"];
    assert_eq!(
        json!([result["export"], result["withheld"][0]["name"]]),
        json!(["", "videos/with\nbreak.mp4"])
    );
}

/// Other systems refuse such names.
#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_stay_apart_by_their_keys() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new();
    sandbox.render("a.mp4", &footage(1, 2));
    [b"videos/\xfe", b"videos/\xff"].iter().for_each(|name| sandbox.copy("a.mp4", OsStr::from_bytes(*name)));
    sandbox.ingest("videos", 0);
    let server = Server::start(&sandbox, "");
    let page = server.get("/api/items").json();
    assert_eq!(names(&page), ["videos/\u{fffd}"; 2]);
    for key in column(list(&page["items"]), "key") {
        assert_eq!(server.get(&format!("/api/items/{key}")).json()["key"], key);
        server.post("/api/marks", json!({"mark": "keep", "items": [key]}).to_string()).json();
        assert_eq!(server.get("/api/clusters").json()["clusters"][0]["items"][0]["key"], key);
    }
    assert_eq!(server.post("/api/redundant", "").json()["files"], json!([]));
    assert!(server.post("/api/redundant?format=null", "").body.ends_with(b"videos/\xfe\0"));
}
