//! Who gets an answer.

use super::server::{Server, heard};
use super::with_sets;
use crate::tool::sandbox::assert_says;

/// The page, the API, media, and what is none of them.
const PATHS: [&str; 5] = ["/", "/api/info", "/api/items/$/sets.csv#c/poster", "/api/none", "/none"];

#[test]
fn it_answers_only_under_its_own_names() {
    let sandbox = with_sets();
    let server = Server::start(&sandbox, "");
    assert_eq!(server.token, None);
    let under = |host, path| server.request("GET", path, &[("Host", host)], b"");
    // A tunnel has a port of its own.
    for own in ["localhost", "LocalHost:9000", "127.0.0.1:9000", "[::1]:9000"] {
        assert_eq!(under(own, "/api/info").status, 200, "{own}");
    }
    for other in ["a.example", "localhost.a.example", "127.0.0.1.a.example", "a.example@localhost", "0.0.0.0"]
    {
        PATHS.iter().for_each(|path| under(other, path).assert_fails(403, "--allow-host"));
    }
    let twice = server.begin("GET /api/info", "Host: a.example\r\nConnection: close\r\n\r\n");
    assert!(heard(twice).starts_with("HTTP/1.1 40"));
}

#[test]
fn another_site_can_neither_read_nor_change_anything() {
    let sandbox = with_sets();
    let server = Server::start(&sandbox, "");
    let own = format!("http://127.0.0.1:{}", server.port);
    let mark = server.marking("different", &["sets.csv#a1", "sets.csv#a2"]);
    let others = [
        ("Origin", "https://a.example"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
        ("Sec-Fetch-Site", "cross-site"),
        ("Sec-Fetch-Site", "same-site"),
    ];
    for header in others {
        PATHS
            .iter()
            .for_each(|path| server.request("GET", path, &[header], b"").assert_fails(403, "another site"));
        server.request("POST", "/api/marks", &[header], mark.as_bytes()).assert_fails(403, "another site");
        server.request("OPTIONS", "/api/marks", &[header], b"").assert_fails(403, "another site");
    }
    assert!(server.get("/api/pair?query=$/sets.csv#a1&item=$/sets.csv#a2").json()["verdict"].is_null());

    let linked = |path, destination| {
        server
            .request("GET", path, &[("Sec-Fetch-Site", "cross-site"), ("Sec-Fetch-Dest", destination)], b"")
            .status
    };
    assert_ne!(linked("/", "document"), 403);
    assert_eq!([linked("/", "iframe"), linked("/api/info", "document")], [403, 403]);
    let from_the_page = [("Origin", &*own), ("Sec-Fetch-Site", "same-origin")];
    server.request("POST", "/api/marks", &from_the_page, mark.as_bytes()).json();
}

#[test]
fn every_answer_tells_a_browser_to_keep_it_apart() {
    let sandbox = with_sets();
    let server = Server::start(&sandbox, "");
    let refused = server.request("GET", "/", &[("Host", "a.example")], b"");
    for reply in PATHS.iter().map(|path| server.get(path)).chain([refused, server.post("/api/info", "")]) {
        assert_says(reply.header("content-security-policy"), "default-src 'none'");
        assert_says(reply.header("content-security-policy"), "frame-ancestors 'none'");
        let others = ["x-content-type-options", "cross-origin-resource-policy", "referrer-policy"];
        assert_eq!(others.map(|name| reply.header(name)), ["nosniff", "same-origin", "no-referrer"]);
        assert!(!reply.headers.keys().any(|name| name.as_str().starts_with("access-control")));
    }
}

#[test]
fn any_other_address_or_name_gets_a_token() {
    let sandbox = with_sets();
    let servers =
        ["--host 0.0.0.0", "--allow-host Proxy.example:8443"].map(|options| Server::start(&sandbox, options));
    let tokens = servers.each_ref().map(|server| server.token.clone().unwrap());
    assert!(tokens[0] != tokens[1] && tokens[0].len() == 32);
    for (server, token) in servers.iter().zip(&tokens) {
        PATHS.iter().for_each(|path| server.get(path).assert_fails(401, "token"));
        server.mark("keep", &["sets.csv#a1"]).assert_fails(401, "token");
        let with = |token: &str| {
            server.request("GET", "/api/info", &[("Authorization", &format!("Bearer {token}"))], b"")
        };
        assert_eq!(
            [token, &token[1..], &format!("{token}0"), ""].map(|it| with(it).status),
            [200, 401, 401, 401]
        );
    }

    let bearer = format!("Bearer {}", tokens[1]);
    let status =
        |header| servers[1].request("GET", "/api/info", &[("Authorization", &bearer), header], b"").status;
    assert_eq!([("Host", "proxy.example:8443"), ("Origin", "https://proxy.example")].map(status), [200, 200]);
    assert_eq!([("Host", "a.example"), ("Origin", "https://proxy.example:1")].map(status), [403, 403]);
}

#[test]
fn a_token_in_the_address_moves_into_a_cookie() {
    let sandbox = with_sets();
    let server = Server::spawn(&sandbox, Server::command(&sandbox).env("SIMDB_TOKEN", "a;b&c"));
    server.get("/?token=a").assert_fails(401, "token");
    let arrival = server.get("/search?q=cat&token=a%3Bb%26c");
    assert_eq!((arrival.status, arrival.header("location")), (303, "/search?q=cat"));
    assert_eq!(server.get("//a.example/?token=a%3Bb%26c").header("location"), "/a.example/");

    let (cookie, attributes) = arrival.header("set-cookie").split_once(';').unwrap();
    assert_eq!(attributes, " Path=/; HttpOnly; SameSite=Lax");
    let with = |cookie: &str| {
        server.request("GET", "/api/items", &[("Cookie", &format!("a=b; {cookie}"))], b"").status
    };
    assert_eq!([cookie, &cookie[..cookie.len() - 1]].map(with), [200, 401]);
    server.get("/api/items?token=a%3Bb%26c").json();
    assert_says(&sandbox.run("serve store --token=").ending(2).stderr, "is empty");
}

#[test]
fn no_request_names_a_file() {
    let sandbox = with_sets();
    sandbox.write("secret.csv", "x,y\n1,2\n");
    let server = Server::start(&sandbox, "");
    for path in [
        "/api/items/$/secret.csv",
        "/api/search?item=$/secret.csv",
        "/api/pair?query=secret.csv&item=sets.csv#c",
    ] {
        server.get(path).assert_fails(404, "no item is named");
    }
    server.get("/api/clusters?protect=$/secret.csv").assert_fails(400, "no parameter `protect`");
}
