//! Requests that are wrong, too large or too slow.

use std::io::Write;

use super::server::{Server, heard};
use super::with_sets;
use crate::tool::sandbox::assert_says;

#[test]
fn a_mistake_is_named() {
    let sandbox = with_sets();
    let server = Server::start(&sandbox, "");
    let mistakes = [
        ("clusters?limit=201", "`limit`: 201 is not in 1..=200"),
        ("clusters?members=0", "`members`"),
        ("clusters?sort=age", "`sort`: choose one of: gain, size"),
        ("clusters?sort=size&sort=gain", "`sort`: it is given twice"),
        ("clusters?after=x", "`after`"),
        ("clusters?min_length=long", "`min_length`: give a length"),
        ("clusters?limt=1", "no parameter `limt`; this route takes members, limit"),
        ("info?limit=1", "this route takes none"),
        ("items/a?limit=1", "this route takes none"),
        ("clusters/12", "hash"),
        ("items?limit=1001", "`limit`"),
        ("items/%FF", "key"),
        ("words", "`q`: this route needs it"),
        ("search?item=a&top=1001", "`top`"),
        ("search?item=a&all=yes", "`all`: give true or false"),
        ("search?item=a&measure=mean&band=2", "band is only for"),
        ("pair?query=a&item=b&measure=fr&permutations=10001", "`permutations`"),
        ("common", "only a store of videos"),
    ];
    mistakes.iter().for_each(|(path, words)| server.get(&format!("/api/{path}")).assert_fails(400, words));
    server.get("/api/clusters?site=&after=").json();
    server.get("/api/none").assert_fails(404, "no route");
    server.get("/api/marks").assert_fails(405, "GET");
    assert_eq!(server.get("/api/marks").header("allow"), "POST");
    server.post("/api/redundant", "").assert_fails(400, "only a store of videos");
    server.post("/api/search", "").assert_fails(400, "empty");
    server
        .request("POST", "/api/search", &[("Content-Type", "multipart/form-data")], b"-")
        .assert_fails(400, "form");
}

#[test]
fn a_large_body_is_refused_early() {
    let sandbox = with_sets();
    let server = Server::start(&sandbox, "--max-upload 1");
    assert_eq!(server.get("/api/info").json()["max_upload_bytes"], 1_000_000);
    // No byte of it is ever sent.
    assert_says(&heard(server.begin("POST /api/search", "Content-Length: 1000001\r\n\r\n")), "HTTP/1.1 413");
    server.post("/api/search", vec![b'1'; 4_000_000]).assert_fails(413, "1.0 MB");
    server.post("/api/marks", vec![b' '; 64_001]).assert_fails(413, "64.0 kB");

    let mut endless = server.begin("POST /api/search", "Transfer-Encoding: chunked\r\n\r\n");
    (0..16).for_each(|_| write!(endless, "10000\r\n{}\r\n", "1".repeat(0x10000)).unwrap());
    assert_says(&heard(endless), "HTTP/1.1 413");
}

#[test]
fn clients_that_stall_hold_up_nobody_and_are_dropped() {
    let sandbox = with_sets();
    let server = Server::start(&sandbox, "");
    let heads = Vec::from_iter((0..32).map(|_| server.begin("GET /api/info", "")));
    let bodies = ["search", "marks"]
        .map(|route| server.begin(&format!("POST /api/{route}"), "Content-Length: 9\r\n\r\n1"));
    server.get("/api/info").json();
    server.post("/api/search", "x,y\n1,2\n").json();
    bodies.into_iter().for_each(|body| assert_says(&heard(body), "HTTP/1.1 408"));
    heads.into_iter().for_each(|head| assert_eq!(heard(head), ""));
}
