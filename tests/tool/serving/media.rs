//! Files, pieces and pictures of stored videos.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::process::Command;

use serde_json::{Value, json};

use super::server::{Reply, Server, list};
use super::{wait_until, with_sets};
use crate::tool::sandbox::{Sandbox, assert_says, footage, joined, text};

const FILM: &str = "/api/items/$/film.mp4";

/// In a codec that no browser has.
fn with_film() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.render("film.mp4", &footage(1, 6));
    sandbox.ingest("film.mp4", 0);
    sandbox
}

fn ranged(server: &Server, item: &str, range: &str) -> Reply {
    server.request("GET", &format!("{item}/file"), &[("Range", range)], b"")
}

/// The grey levels of each frame of an answer, squeezed as a stored thumbnail is.
fn frames(sandbox: &Sandbox, reply: &Reply, crop: &str) -> Vec<Vec<u8>> {
    assert_eq!(reply.status, 200, "{}", reply.text());
    sandbox.write("answer", &reply.body);
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i"]).arg(sandbox.path("answer"));
    ffmpeg.args([
        "-vf",
        &format!("{crop}scale=32:32:flags=area,format=gray"),
        "-vsync",
        "0",
        "-f",
        "rawvideo",
        "-",
    ]);
    ffmpeg.output().unwrap().stdout.chunks(32 * 32).map(Vec::from).collect()
}

fn difference(a: &[u8], b: &[u8]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>() / a.len() as u32
}

#[test]
fn a_file_is_served_in_ranges_and_never_as_a_page() {
    let sandbox = with_film();
    let (server, film) = (Server::start(&sandbox, ""), fs::read(sandbox.path("film.mp4")).unwrap());
    let (whole, size) = (server.get(&format!("{FILM}/file")), film.len());
    assert_eq!((whole.status, whole.header("content-type"), &whole.body), (200, "video/mp4", &film));
    assert_says(whole.header("content-disposition"), "attachment");
    for part in ["file", "stream", "poster", "thumbnail", "thumbnails"] {
        let reply = server.get(&format!("{FILM}/{part}"));
        assert_eq!((reply.status, reply.header("x-content-type-options")), (200, "nosniff"), "{part}");
        assert_says(reply.header("content-security-policy"), "sandbox; default-src 'none'");
    }

    for (range, part) in
        [("10-19", 10..20), ("100-", 100..size), ("-7", size - 7..size), ("5-99999999", 5..size)]
    {
        let reply = ranged(&server, FILM, &format!("bytes={range}"));
        assert_eq!(reply.header("content-range"), format!("bytes {}-{}/{size}", part.start, part.end - 1));
        assert_eq!((reply.status, &reply.body[..]), (206, &film[part]));
    }
    ranged(&server, FILM, &format!("bytes={size}-")).assert_fails(416, "past the end");
    for range in ["bytes=0-1,5-6", "bytes=9-2", "frames=1-2"] {
        assert_eq!(ranged(&server, FILM, range).body, film);
    }
    let resumed = |tag| {
        server.request("GET", &format!("{FILM}/file"), &[("Range", "bytes=5-"), ("If-Range", tag)], b"")
    };
    assert_eq!([whole.header("etag"), "\"other\""].map(|tag| resumed(tag).status), [206, 200]);
}

#[test]
fn a_member_of_an_archive_is_served_alone() {
    let sandbox = Sandbox::new();
    for (seed, flags, archive) in [(1, "-cf", "plain.tar"), (2, "-czf", "packed.tar.gz")] {
        sandbox.render("clip.avi", &footage(seed, 2));
        let mut tar = Command::new("tar");
        assert!(
            tar.args([flags, archive, "spy", "clip.avi"])
                .current_dir(sandbox.path(""))
                .status()
                .unwrap()
                .success()
        );
        sandbox.ingest(archive, 0);
        let (server, clip) = (Server::start(&sandbox, ""), fs::read(sandbox.path("clip.avi")).unwrap());
        let item = format!("/api/items/$/{archive}#clip.avi");
        let whole = server.get(&format!("{item}/file"));
        assert_eq!((whole.header("content-type"), &whole.body), ("application/octet-stream", &clip));
        assert_eq!(ranged(&server, &item, "bytes=50-99999999").body, clip[50..]);
        assert_eq!(server.get(&format!("{item}/poster")).header("content-type"), "image/jpeg");
        server.get(&format!("/api/items/$/{archive}/file")).assert_fails(404, archive);
    }
}

#[test]
fn pieces_posters_and_thumbnails_show_the_moment_that_is_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.render("film.mp4", &joined(&footage(1, 3), &footage(2, 3)));
    sandbox.ingest("film.mp4", 0);
    let server = Server::start(&sandbox, "");
    let media = server.get(&format!("{FILM}/media")).json();
    assert_eq!((&media["original"], &media["reason"]), (&Value::Null, &Value::Null));
    let sheets = json!({ "count": 18, "per_second": 3.0, "side": 32, "columns": 16, "per_sheet": 256 });
    assert_eq!(media["thumbnails"], sheets);

    let first = |path: &str, crop| frames(&sandbox, &server.get(&format!("{FILM}/{path}")), crop).remove(0);
    let (early, late) = (first("poster?at=1", ""), first("poster?at=5.4", ""));
    let mut shown = vec![first("thumbnail?at=5.4", ""), first("thumbnails", "crop=32:32:0:32,")];
    assert!(!list(&media["streams"]).is_empty());
    for stream in list(&media["streams"]) {
        shown.push(first(&format!("stream?format={}&start=5.4", text(&stream["format"])), ""));
    }
    for frame in shown {
        assert!(2 * difference(&frame, &late) < difference(&frame, &early));
    }
}

#[test]
fn a_poster_is_not_blank_and_is_decoded_once() {
    let sandbox = Sandbox::new();
    sandbox.render("film.mp4", &format!("{},drawbox=c=black:t=fill:enable='lt(t,2.6)'", footage(1, 6)));
    sandbox.ingest("film.mp4", 0);
    let server = Server::start(&sandbox, "");
    let poster = server.get(&format!("{FILM}/poster"));
    assert_eq!(poster.header("content-type"), "image/jpeg");
    assert!(difference(&frames(&sandbox, &poster, "")[0], &[0; 32 * 32]) > 40);
    sandbox.ffmpeg_starts();
    let again =
        server.request("GET", &format!("{FILM}/poster"), &[("If-None-Match", poster.header("etag"))], b"");
    assert_eq!((again.status, sandbox.ffmpeg_starts()), (304, 0));
}

#[test]
fn a_file_that_is_replaced_or_gone_leaves_only_thumbnails() {
    let sandbox = with_film();
    sandbox.copy("film.mp4", "kept.mp4");
    sandbox.render("private.mp4", &footage(2, 6));
    let (server, path) = (Server::start(&sandbox, ""), sandbox.path("film.mp4"));
    let overwrite = || {
        let mut file = File::options().write(true).open(&path).unwrap();
        let modified = file.metadata().unwrap().modified().unwrap();
        file.write_all(b"the same size and time").and_then(|()| file.set_modified(modified)).unwrap();
    };
    let remove = || fs::remove_file(&path).unwrap();
    let link = || {
        remove();
        std::os::unix::fs::symlink("private.mp4", &path).unwrap();
    };
    let changes: [(&dyn Fn(), _); 3] =
        [(&overwrite, "has changed"), (&remove, "is gone"), (&link, "has changed")];
    for (change, words) in changes {
        sandbox.copy("kept.mp4", "film.mp4");
        assert_eq!(server.get(&format!("{FILM}/file")).status, 200);
        change();
        ["file", "stream"]
            .iter()
            .for_each(|part| server.get(&format!("{FILM}/{part}")).assert_fails(410, words));
        let media = server.get(&format!("{FILM}/media")).json();
        assert_says(text(&media["reason"]), words);
        assert_eq!((list(&media["streams"]).len(), &media["thumbnails"]["count"]), (0, &json!(18)));
        assert_eq!(server.get(&format!("{FILM}/poster")).body, server.get(&format!("{FILM}/thumbnail")).body);
    }
    sandbox.ingest("kept.mp4", 0);
    assert_eq!(server.get(&format!("{FILM}/file")).body, fs::read(sandbox.path("kept.mp4")).unwrap());
}

#[test]
fn what_is_written_during_an_answer_is_not_sent() {
    const PADDING_BYTES: usize = 40 << 20;
    let sandbox = Sandbox::new();
    sandbox.render("film.mp4", &footage(1, 2));
    // More than the sockets hold, in a box that players skip.
    let padding = [&(PADDING_BYTES as u32 + 8).to_be_bytes(), b"free", &vec![0; PADDING_BYTES][..]].concat();
    sandbox.append("film.mp4", &padding);
    sandbox.ingest("film.mp4", 0);
    sandbox.render("other.mp4", &footage(2, 2));
    let server = Server::start(&sandbox, "");
    let key = server.get(FILM).json()["key"].take();

    server.get(&format!("{FILM}/media")).json();
    sandbox.write("spy.first", "cp film.mp4 kept.mp4; cat other.mp4 > film.mp4");
    server.get(&format!("{FILM}/stream")).assert_fails(409, "changed while");
    sandbox.rename("kept.mp4", "film.mp4");

    let mut answer =
        server.begin(&format!("GET /api/items/{}/file", text(&key)), "Connection: close\r\n\r\n");
    answer.read_exact(&mut [0; 1000]).unwrap();
    let mut file = File::options().write(true).open(sandbox.path("film.mp4")).unwrap();
    file.write_all(&b"secret".repeat(PADDING_BYTES / 6)).unwrap();
    let mut rest = Vec::new();
    answer.read_to_end(&mut rest).ok();
    assert!(rest.len() < PADDING_BYTES && !rest.windows(6).any(|it| it == b"secret"));
}

#[test]
fn only_stored_videos_have_media() {
    let sandbox = with_film();
    sandbox.copy("film.mp4", "unknown.mp4");
    let server = Server::start(&sandbox, "");
    let mistakes = [
        ("stream?start=6", "`start`: the video ends"),
        ("stream?start=NaN", "`start`"),
        ("stream?seconds=11", "`seconds`"),
        ("stream?format=avi", "`format`: choose one of: mp4, webm"),
        ("poster?size=9999", "`size`"),
        ("thumbnail?at=-1", "`at`"),
        ("thumbnails?sheet=1", "`sheet`: the last is 0"),
        ("file?path=unknown.mp4", "no parameter `path`"),
    ];
    mistakes.iter().for_each(|(path, words)| server.get(&format!("{FILM}/{path}")).assert_fails(400, words));

    assert_eq!(server.get(&format!("{FILM}/file")).status, 200);
    sandbox.run("remove store film.mp4").ending(0);
    let sets = with_sets();
    let of_sets = Server::start(&sets, "");
    for part in ["media", "file", "stream", "poster", "thumbnail", "thumbnails"] {
        for name in ["film.mp4", "unknown.mp4"] {
            server.get(&format!("/api/items/$/{name}/{part}")).assert_fails(404, name);
        }
        of_sets.get(&format!("/api/items/$/sets.csv#c/{part}")).assert_fails(400, "only a video");
    }
}

#[test]
fn without_ffmpeg_the_file_and_thumbnails_are_left() {
    let sandbox = with_film();
    let server = Server::spawn(&sandbox, Server::command(&sandbox).env("SIMDB_FFMPEG", sandbox.path("none")));
    let media = server.get(&format!("{FILM}/media")).json();
    assert_eq!(media["original"], "video/mp4");
    assert_says(text(&media["reason"]), "ffmpeg");
    server.get(&format!("{FILM}/stream")).assert_fails(501, "ffmpeg");
    assert_eq!(server.get(&format!("{FILM}/poster")).header("content-type"), "image/png");
}

#[test]
fn decoders_are_few_and_end_with_their_clients() {
    let sandbox = with_film();
    let server = Server::start(&sandbox, "");
    let key = server.get(FILM).json()["key"].take();
    server.get(&format!("{FILM}/media")).json();
    sandbox.write("spy.first", "echo >> hanging; exec sleep 600");
    let hanging = || fs::read(sandbox.path("hanging")).map_or(0, |lines| lines.len());
    let piece =
        || server.begin(&format!("GET /api/items/{}/stream", text(&key)), "Connection: close\r\n\r\n");
    let stuck = [piece(), piece()];
    wait_until(|| hanging() == 2);
    let waiting = piece();
    for part in ["file", "thumbnail"] {
        assert_eq!(server.get(&format!("{FILM}/{part}")).status, 200);
    }
    assert_eq!(hanging(), 2);
    sandbox.write("spy.first", "");
    drop(stuck);
    let mut status = [0; 12];
    (&waiting).read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 200");
}
