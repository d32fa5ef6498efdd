use std::fs;
use std::io::Read;

use flate2::Compression;
use flate2::read::DeflateEncoder;

use super::build::*;
use super::*;
use crate::archive::{ArchiveCheckpoint, audit};

#[test]
fn videos_are_known_by_their_bytes_and_only_from_successful_responses() {
    let found = crawl(&[
        record("warcinfo", "", "", b"software: none"),
        record("request", "a", "", &mp4(9)),
        response("a", 200, "Content-Type: text/html\r\n", &mp4(1)),
        response("page.mp4", 200, "Content-Type: video/mp4\r\n", b"<html>Gone</html>"),
        response("lost.mp4", 404, "", &mp4(2)),
        response("moved.mp4", 302, "", &mp4(2)),
        record("resource", "b", "", &mp4(3)),
        record("response", "c", "", &[&b"HTTP/2 200\nodd line\nempty:\n\n"[..], &mp4(4)].concat()),
    ]);
    assert_found(&found, &[("video a", &mp4(1)), ("video b", &mp4(3)), ("video c", &mp4(4))]);
    assert_eq!(
        said(&found[0].metadata),
        "date=2021-03-04T05:06:07Z site=example.org url=https://www.example.org/a"
    );
}

#[test]
fn a_body_is_decoded_as_it_is_rather_than_as_it_is_declared() {
    let (video, mut bare) = (mp4(1), Vec::new());
    DeflateEncoder::new(&video[..], Compression::fast()).read_to_end(&mut bare).unwrap();
    let (in_chunks, coded) =
        ("Transfer-Encoding: chunked\r\n", |name| format!("Content-Encoding: {name}\r\n"));
    let bodies = [
        (in_chunks.into(), chunked(&video)),
        (coded("GZIP"), gzip(&video)),
        (coded("deflate"), zlib(&video)),
        (coded("deflate"), bare),
        (coded("br"), brotli(&video)),
        (coded("br, gzip") + in_chunks, chunked(&gzip(&brotli(&video)))),
        (coded("gzip") + in_chunks + "Content-Length: 9\r\n", video.clone()),
        (coded("br"), video.clone()),
        (String::new(), gzip(&video)),
    ];
    for (fields, body) in bodies {
        assert_found(&crawl(&[response("a", 200, &fields, &body)]), &[("video a", &video)]);
    }
}

#[test]
fn a_brotli_body_that_is_cut_off_can_be_had_again_whatever_follows_it() {
    let video = mp4(1);
    for next_block in 0..=u8::MAX {
        let cut =
            [&((video.len() as u32 - 1) << 4 | 1 << 20).to_le_bytes()[..3], &video, &[next_block]].concat();
        // Reading an archive also follows each video's place to its bytes.
        let found = crawl(&[response("a", 200, "Content-Encoding: br\r\n", &cut), ok("b", mp4(2))]);
        assert_eq!(outline(&found).last().unwrap(), "video b");
    }
}

#[test]
fn each_crawl_of_a_url_has_its_own_id() {
    let found = crawl(&[ok("a", mp4(1)), ok("a (2)", mp4(2)), ok("a", mp4(1)), ok("a", mp4(3))]);
    assert_eq!(outline(&found), ["video a", "video a (2)", "video a (3)", "video a (4)"]);
}

#[test]
fn a_body_that_was_cut_off_is_used_as_far_as_it_goes() {
    let video = mp4(1);
    let found = crawl(&[
        record("resource", "said", "WARC-Truncated: length\r\n", &video[..5000]),
        response("chunks", 200, "Transfer-Encoding: chunked\r\n", &chunked(&video)[..3011 + 9 + 2000]),
        response("short", 200, "Content-Length: 20012\r\n", &video[..5000]),
    ]);
    let start = &video[..5000];
    assert_found(&found, &[("partial said", start), ("partial chunks", start), ("partial short", start)]);
}

#[test]
fn a_revisit_shares_a_key_with_its_original() {
    let original =
        record("resource", "a", "WARC-Payload-Digest: sha1:AB\r\nWARC-Record-ID: <urn:1>\r\n", &mp4(1));
    let by_crawl =
        format!("WARC-Refers-To-Target-URI: <{SITE}a>\r\nWARC-Refers-To-Date: 2021-03-04T05:06:07.89Z\r\n");
    let found = crawl(&[
        original,
        record("revisit", "a", "WARC-Payload-Digest: SHA1:ab\r\n", b"HTTP/1.1 200 OK\r\n\r\n"),
        record("revisit", "b", "WARC-Refers-To: <urn:1>\r\n", b"HTTP/1.1 304 Not Modified\r\n\r\n"),
        record("revisit", "c", &by_crawl, b""),
        record("revisit", "lost", "WARC-Payload-Digest: sha1:AB\r\n", b"HTTP/1.1 404 Not Found\r\n\r\n"),
    ]);
    assert_eq!(outline(&found), ["video a", "revisit a (2)", "revisit b", "revisit c"]);
    assert_eq!(found[1..].iter().flat_map(|it| it.keys.clone()).collect::<Vec<_>>(), found[0].keys);
}

#[test]
fn a_page_s_spinners_are_no_videos() {
    let gif = |side: u8, rest: &[u8]| [&b"GIF89a"[..], &[side, 0, side, 0], rest].concat();
    let clip = gif(200, b"NETSCAPE2.0");
    let found =
        crawl(&[ok("spinner", gif(16, b"NETSCAPE2.0")), ok("still", gif(200, b"")), ok("clip", &clip)]);
    assert_found(&found, &[("video clip", &clip)]);
}

#[test]
fn a_downloaded_archive_is_looked_into() {
    let found = crawl(&[ok("all.zip", zip(&[("a.mp4", &mp4(1))], true)), ok("map.gz", gzip(b"<urlset/>"))]);
    assert_found(&found, &[("video all.zip#a.mp4", &mp4(1))]);
    assert!(said(&found[0].metadata).ends_with("url=https://www.example.org/all.zip"));
}

#[test]
fn a_file_that_has_grown_is_read_on_from_its_last_sure_checkpoint() {
    let records = [ok("a", mp4(1)), ok("1.ts", ts(1)), ok("b", mp4(2)), ok("c", mp4(3))];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("crawl");
    for whole in [records.concat(), records.iter().flat_map(|record| gzip(record)).collect()] {
        fs::write(&path, &whole[..whole.len() - 9000]).unwrap();
        let (early, checkpoints) = audit::read(&path, ArchiveCheckpoint::default()).unwrap();
        let (told, sure) = checkpoints.into_iter().take_while(|it| !it.1.is_provisional()).last().unwrap();
        assert_eq!(outline(&early[..told]), ["video a", "video b"]);

        fs::write(&path, &whole).unwrap();
        let later = audit::read(&path, sure).unwrap().0;
        assert_found(&later, &[("video b", &mp4(2)), ("video c", &mp4(3)), ("video 1.ts", &ts(1))]);
    }
}

#[test]
fn resuming_reads_nothing_before_the_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("crawl");
    let mut archive = [ok("a", mp4(1)), ok("b", mp4(2)), ok("a", mp4(3))].concat();
    fs::write(&path, &archive).unwrap();
    let (_, after_b) = audit::read(&path, ArchiveCheckpoint::default()).unwrap().1.swap_remove(1);
    archive[10..20_000].fill(b'?');
    fs::write(&path, &archive).unwrap();
    assert_found(&audit::read(&path, after_b).unwrap().0, &[("video a (2)", &mp4(3))]);
}
