//! Searches by an upload and by a stored video.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use super::server::{Server, list};
use super::{wait_until, with_copies};
use crate::tool::sandbox::{assert_says, column, footage};
use crate::tool::screenshots::screenshot;

#[test]
fn an_upload_finds_where_it_comes_from() {
    let sandbox = with_copies();
    sandbox.render("clip.mp4", &format!("{},trim=2:5,setpts=PTS-STARTPTS", footage(1, 6)));
    sandbox.render("shot.png", &screenshot(2));
    sandbox.render("black.mp4", "color=black:duration=2");
    let server = Server::start(&sandbox, "");
    let upload =
        |query, file| server.post(&format!("/api/search?{query}"), fs::read(sandbox.path(file)).unwrap());

    let (answer, printed) = (upload("", "clip.mp4").json(), sandbox.json("search store clip.mp4"));
    assert_eq!((list(&answer["hits"]).len(), &answer["seconds"]), (3, &json!(3.0)));
    for (hit, line) in list(&answer["hits"]).iter().zip(&printed) {
        line.as_object()
            .unwrap()
            .iter()
            .filter(|it| it.0 != "query")
            .for_each(|(key, it)| assert_eq!(hit[key], *it));
        assert_eq!(
            [&hit["details"]["name"], &hit["cluster"]],
            [&hit["item"], &sandbox.json("clusters store")[0]["id"]]
        );
    }
    let mut lines = upload("progress=true", "clip.mp4").lines();
    assert_eq!(lines.pop().unwrap()["result"], answer);
    assert!(!lines.is_empty() && lines.iter().all(|line| line["stage"].is_string()));
    assert_says(&upload("", "shot.png").json()["hits"][0]["item"].to_string(), "videos/news");

    upload("", "black.mp4").assert_fails(422, "blank");
    upload("", "spy").assert_fails(422, "not a video");
    assert_says(&upload("progress=true", "black.mp4").lines().pop().unwrap()["error"].to_string(), "blank");

    let like = |query| column(list(&server.get(&format!("/api/search?item={query}")).json()["hits"]), "item");
    assert_eq!(like("$/videos/news.mp4"), ["videos/news-small.mp4"]);
    assert_eq!(like("$/videos/film-small.mp4&under=$/videos/old"), ["videos/old/film.mp4"]);
    assert_eq!(like("$/videos/film.mp4&top=1").len(), 1);
}

#[test]
fn ffmpeg_ends_when_the_client_leaves() {
    let sandbox = with_copies();
    let server = Server::start(&sandbox, "");
    sandbox.write("spy.first", r#"echo $$ > "$0.new"; mv "$0.new" "$0.pid"; exec sleep 600"#);
    let clip = fs::read(sandbox.path("videos/lone.mp4")).unwrap();
    let jobs = [
        ("/api/search", &clip[..], None),
        ("/api/search?progress=true", &clip, Some("decoding")),
        ("/api/redundant?progress=true&max_length=5", b"", Some("checking")),
    ];
    for (path, body, stage) in jobs {
        let client = server.begin_post(path, body);
        wait_until(|| sandbox.path("spy.pid").exists());
        assert!(
            stage.is_none_or(|stage| BufReader::new(&client)
                .lines()
                .any(|line| line.unwrap().contains(stage)))
        );
        let pid = fs::read_to_string(sandbox.path("spy.pid")).unwrap();
        fs::remove_file(sandbox.path("spy.pid")).unwrap();
        let mut probe = Command::new("sh");
        probe.args(["-c", "kill -0 $0", pid.trim()]).stderr(Stdio::null());
        server.get("/api/clusters").json();
        assert!(probe.status().unwrap().success());
        drop(client);
        wait_until(|| !probe.status().unwrap().success());
    }
}

#[test]
fn without_ffmpeg_all_else_works() {
    let sandbox = with_copies();
    let server = Server::spawn(&sandbox, Server::command(&sandbox).env("SIMDB_FFMPEG", sandbox.path("none")));
    server
        .post("/api/search", fs::read(sandbox.path("videos/lone.mp4")).unwrap())
        .assert_fails(501, "install ffmpeg");
    server.post("/api/redundant", "").assert_fails(501, "install ffmpeg");
    assert_eq!(list(&server.get("/api/search?item=$/videos/news.mp4").json()["hits"]).len(), 1);
}
