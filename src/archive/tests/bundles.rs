use std::io::Cursor;

use ::zip::CompressionMethod::{Deflated, Stored};
use ::zip::write::{SimpleFileOptions, ZipWriter};

use super::build::*;
use super::*;
use crate::archive::ArchiveReader;

#[test]
fn a_directory_that_points_past_the_end_gives_way_to_the_members_own_headers() {
    let (a, b) = (mp4(1), mp4(2));
    let mut archive = zip(&[("a", &a), ("b", &b)], true);
    let last_entry = archive.windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap();
    // The third byte of its member's offset.
    archive[last_entry + 44] = 0x65;
    assert_found(&events(&archive), &[("video a", &a), ("video b", &b)]);
}

#[test]
fn every_packing_gives_the_same_members() {
    let (first, second) = (mp4(1), ts(2));
    let members = [("a/1.txt", &first[..]), ("notes.mp4", b"text"), ("2", &second), ("3.mp4.part", &first)];
    let streamed = |method| {
        let options = SimpleFileOptions::default().compression_method(method);
        zip_with(&members, options, ZipWriter::new_stream(Vec::new())).into_inner()
    };
    let wide = SimpleFileOptions::default().compression_method(Stored).large_file(true);
    let wide = zip_with(&members, wide, ZipWriter::new(Cursor::new(Vec::new()))).into_inner();
    let in_blocks = tar(&members).chunks(7000).flat_map(gzip).collect();
    let archives =
        [gzip(&wide), wide, streamed(Stored), streamed(Deflated), gzip(&streamed(Deflated)), in_blocks];
    for archive in archives.into_iter().chain([tar(&members), gzip(&tar(&members)), zip(&members, true)]) {
        assert_found(&events(&archive), &[("video a/1.txt", &first), ("video 2", &second)]);
    }
}

#[test]
fn names_are_only_names() {
    let (video, long) = (mp4(1), "long/".repeat(200));
    let names = [&b"../../up"[..], b"/etc/root", b"caf\xe9", b"-dash", long.as_bytes(), b"caf\xe9"];
    let ids: Vec<_> =
        events(&tar(&names.map(|name| (name, &video[..])))).into_iter().map(|it| it.id).collect();
    assert_eq!(ids[..5], names[..5]);
    assert_eq!(ids[5], b"caf\xe9 (2)");
}

#[test]
fn gnu_s_long_names_and_joined_tar_files_are_read() {
    let (mut builder, mut header, long) =
        (::tar::Builder::new(Vec::new()), ::tar::Header::new_gnu(), "n".repeat(300));
    header.set_size(mp4(1).len() as u64);
    builder.append_data(&mut header, &long, &mp4(1)[..]).unwrap();
    let both = [builder.into_inner().unwrap(), tar(&[("b", &mp4(2))])].concat();
    assert_found(&events(&both), &[(&format!("video {long}"), &mp4(1)), ("video b", &mp4(2))]);
}

#[test]
fn archives_nest() {
    let inner =
        zip(&[("a", &mp4(1)), ("crawl.warc.gz", &gzip(&ok("b", mp4(2)))), ("c.gz", &gzip(&mp4(3)))], true);
    let outer = tar(&[("in.zip", &inner), ("d", &mp4(4))]);
    for archive in [gzip(&outer), outer] {
        let (a, b, c, d) = (mp4(1), mp4(2), mp4(3), mp4(4));
        assert_found(
            &events(&archive),
            &[("video in.zip#a", &a), ("video b", &b), ("video in.zip#c.gz", &c), ("video d", &d)],
        );
    }
}

#[test]
fn a_member_that_cannot_be_unpacked_is_refused_with_the_cause() {
    let archive = zip(&[("a.mp4", &mp4(1)), ("b.mp4", &mp4(2))], false);
    for (offset, byte, words) in [(6, 1, "it is encrypted"), (8, 12, "it is packed with bzip2")] {
        let mut archive = archive.clone();
        archive[offset] = byte;
        let found = outline(&events(&archive));
        assert!(found[0].starts_with(words) && found[0].ends_with(" a.mp4"), "{found:?}");
        assert_eq!(found[1..], ["video b.mp4"]);
    }
}

#[test]
fn sidecars_describe_their_videos_from_anywhere_in_the_archive() {
    let video = mp4(1);
    let members = [
        ("1.json", &br#"{"url": "http://a.org/1", "caption": "One", "width": NaN}"#[..]),
        ("1.mp4", &video),
        ("d.x/2", &video),
        ("3.mp4", &video),
        ("d.x/2.txt", b"Two\nlines"),
        ("3.info.json", br#"{"title": "Three", "upload_date": "20190531", "uploader": ["odd"]}"#),
    ];
    for archive in [tar(&members), gzip(&tar(&members)), zip(&members, true), gzip(&zip(&members, false))] {
        let found: Vec<_> = events(&archive).iter().map(|it| said(&it.metadata)).collect();
        assert_eq!(
            found,
            ["site=a.org title=One url=http://a.org/1", "title=Two", "title=Three uploaded=2019-05-31"]
        );
    }
    let twice = tar(&[("1.mp4", &video[..]), ("1.txt", b"Old"), ("1.mp4", &video), ("1.txt", b"New")]);
    assert_eq!(
        events(&twice).iter().map(|it| said(&it.metadata)).collect::<Vec<_>>(),
        ["title=Old", "title=New"]
    );
}

#[test]
fn other_files_are_no_archives() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a.npz", zip(&[("x.npy", b"\x93NUMPY")], false)),
        ("a.csv.gz", gzip(b"1,2")),
        ("video.tar", mp4(1)),
        ("empty.warc", Vec::new()),
    ];
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
        assert!(ArchiveReader::open(&folder.path().join(name)).is_err(), "{name}");
    }
    assert!(ArchiveReader::open(folder.path()).is_err());
}
