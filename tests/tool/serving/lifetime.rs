//! Starting, stopping, and what happens to the store in between.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use simdb::Db;

use super::server::{Server, heard, list};
use super::{wait_until, with_copies, with_sets};
use crate::tool::interruption::interrupt;
use crate::tool::sandbox::assert_says;

#[test]
fn it_says_where_it_listens_or_why_it_cannot() {
    let sandbox = with_sets();
    let mut command = sandbox.command("serve store --port 0 --token a&b".split(' '));
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let port =
        line.strip_prefix("Serving at http://127.0.0.1:").and_then(|it| it.strip_suffix("/?token=a%26b"));
    let second = port.map(|port| sandbox.run(&format!("serve store --port {port}")));
    interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert_says(&second.expect(&line).ending(1).stderr, "choose another --port");
    assert_says(&sandbox.run("serve none --port 0").ending(1).stderr, "there is no store at");
    assert_says(&sandbox.run("serve store --port 0 --protect none").ending(1).stderr, "cannot protect");
}

#[test]
fn a_mark_waits_for_another_writer_past_its_client_and_ctrl_c() {
    let sandbox = with_sets();
    let mut server = Server::spawn(&sandbox, Server::command(&sandbox).stderr(Stdio::piped()));
    let db = Db::open(sandbox.path("store")).unwrap();
    let held = db.write().unwrap();
    let client =
        server.begin_post("/api/marks", server.marking("same", &["sets.csv#a1", "sets.csv#c"]).as_bytes());
    wait_until(|| server.get("/api/info").json()["waiting_marks"] == 1);
    interrupt(&server.child);
    assert_eq!(heard(client), "");
    let said = BufReader::new(server.child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert_says(&said, "to store 1 mark");
    drop(held);
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
    assert!(sandbox.clusters("--item sets.csv#a1")[0].contains(&"sets.csv#c".into()));
}

#[test]
fn it_follows_a_store_that_is_compacted_or_repaired() {
    let sandbox = with_copies();
    let server = Server::start(&sandbox, "");
    let assert_current = |mark| {
        server.mark(mark, &["videos/news.mp4", "videos/lone.mp4"]).json();
        assert_eq!(list(&server.get("/api/clusters").json()["clusters"]), sandbox.json("clusters store"));
        assert_eq!(server.get("/api/statistics").json()["items"], sandbox.stored().len());
        assert_eq!(
            server.get("/api/words?q=lone").json()["groups"][0]["items"][0]["name"],
            "videos/lone.mp4"
        );
        assert_eq!(
            server.get("/api/search?item=$/videos/film.mp4").json()["hits"][0]["item"],
            "videos/old/film.mp4"
        );
    };
    assert_current("same");
    sandbox.json("remove store videos/film-small.mp4");
    sandbox.json("compact store");
    assert_current("different");

    let files = sandbox.path("store").read_dir().unwrap().map(|file| file.unwrap().path());
    let catalog = files.into_iter().find(|file| file.to_string_lossy().contains("catalog")).unwrap();
    fs::remove_file(catalog).unwrap();
    assert_eq!(sandbox.json("repair store")[0]["repaired"], true);
    assert_current("same");

    fs::remove_dir_all(sandbox.path("store")).unwrap();
    server.mark("keep", &["videos/lone.mp4"]).assert_fails(500, "store");
}

#[test]
fn a_store_that_cannot_be_written_to_is_still_served() {
    let sandbox = with_sets();
    let chmod = |mode| {
        assert!(
            Command::new("chmod").args(["-R", mode]).arg(sandbox.path("store")).status().unwrap().success()
        )
    };
    chmod("a-w");
    let mut command = Server::command(&sandbox);
    // No permission stops root, unless it gives up its powers.
    if fs::write(sandbox.path("store/probe"), "").is_ok() {
        let powerless = || {
            let mut setpriv = Command::new("setpriv");
            setpriv.args(["--bounding-set=-all", "--inh-caps=-all"]).current_dir(sandbox.path(""));
            setpriv
        };
        if !powerless().arg("true").status().is_ok_and(|status| status.success()) {
            return eprintln!("skipped: root cannot give up its powers here");
        }
        let tool = std::mem::replace(&mut command, powerless());
        command.arg(tool.get_program()).args(tool.get_args());
    }
    let server = Server::spawn(&sandbox, &mut command);
    server.mark("keep", &["sets.csv#c"]).assert_fails(403, "permissions");
    assert_eq!(list(&server.get("/api/words?q=b2").json()["groups"]).len(), 1);
    chmod("u+w");
}
