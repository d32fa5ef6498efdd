//! The archives of the frozen store of videos. Their members only start like videos: the store knows their
//! hashes beforehand, so ffmpeg never sees them.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use super::bundle::{Bundle, MODIFIED_S};
use crate::archive::ArchiveCheckpoint;
use crate::archive::tests::build::*;
use crate::db::notes::crawls::{ARCHIVES, ORIGINALS, ORPHANS, SIDECARS};
use crate::db::tables::FAILURES;
use crate::db::{Db, Name, Occurrence, Place, RelocateOptions, Result, Root, Stamp};
use crate::picture::Video;
use crate::picture::synthetic::Clip;
use crate::points::{ContentHash, Space};
use crate::{Ingest, ItemBytes, Status};

/// Where the store believes the archives to be.
const ROOT: &str = "/format-1/crawl";
const WARC: &str = "1.warc.gz";

/// The members that make up a stream. The numbers below them are plain videos.
const PICTURE: u8 = 2;
const SOUND: u8 = 3;

fn member(number: u8) -> Vec<u8> {
    match number {
        0 | 1 => [&b"\0\0\0\x18ftypisom"[..], &noise(number, 300)].concat(),
        _ => [init(number), fragment(number)].concat(),
    }
}

fn video(number: u8) -> Video {
    super::remuxed(&Clip::still(50 + u32::from(number), 1.0).video(), 0, |facts| {
        facts.hash = ContentHash::of(&member(number));
    })
}

/// A record that has the digest of this member.
fn digested(kind: &str, path: &str, number: u8, body: &[u8]) -> Vec<u8> {
    let digest = format!("WARC-Payload-Digest: sha1:{:A<32}\r\n", number + 2);
    record(kind, path, &digest, &[b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n", body].concat())
}

/// A stream whose sound is apart from its picture.
fn stream() -> Vec<Vec<u8>> {
    let master = "#EXTM3U\n#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID=\"a\",NAME=\"n\",URI=\"sound/list\"\n\
        #EXT-X-STREAM-INF:BANDWIDTH=1,AUDIO=\"a\"\npicture/list\n";
    let list = "#EXTM3U\n#EXT-X-MAP:URI=\"init\"\n#EXTINF:2,\n1\n#EXT-X-ENDLIST\n";
    let tracks = [("picture", PICTURE), ("sound", SOUND)].into_iter().flat_map(|(folder, number)| {
        let at = |name| format!("{folder}/{name}");
        [ok(&at("list"), list), ok(&at("init"), init(number)), ok(&at("1"), fragment(number))]
    });
    [ok("master", master)].into_iter().chain(tracks).collect()
}

fn write_files(folder: &Path) {
    let (whole, len) = (member(1), member(1).len());
    let records = [
        digested("response", "plain.mp4", 0, &member(0)),
        digested("revisit", "again.mp4", 0, b""),
        digested("revisit", "waiting.mp4", 1, b""),
        response(
            "packed.mp4",
            200,
            "Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n",
            &chunked(&gzip(&member(0))),
        ),
        response("zlib.mp4", 200, "Content-Encoding: deflate\r\n", &zlib(&member(0))),
        response("brotli.mp4", 200, "Content-Encoding: br\r\n", &brotli(&member(0))),
        b"no record\r\n\r\n".to_vec(),
        ok("nested.zip", zip(&[("deflated.mp4", &member(0))], true)),
        ranged("joined.mp4", "", &whole, 0, 100),
        ranged("joined.mp4", "", &whole, 100, len),
    ];
    let files = [
        (WARC, records.iter().chain(&stream()).flat_map(|record| gzip(record)).collect()),
        ("shard.tar", tar(&[("1.mp4", &whole), ("1.txt", b"A caption")])),
        ("loose.mp4", member(0)),
        ("loose.info.json", br#"{"title": "A title", "upload_date": "20190531"}"#.to_vec()),
        ("README", b"No video".to_vec()),
    ];
    fs::create_dir(folder).unwrap();
    for (name, bytes) in files {
        let mut file = File::create(folder.join(name)).unwrap();
        file.write_all(&bytes).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(MODIFIED_S)).unwrap();
    }
}

/// Ingests the files into another store, and takes over all that this gives, under a made-up root.
pub(super) fn add(db: &Db) -> Result<()> {
    let (folder, scratch) = (db.path().with_file_name("crawl"), tempfile::tempdir().unwrap());
    write_files(&folder);
    let real = Db::create(scratch.path(), Space::video())?;
    let mut batch = real.write()?;
    (0..=PICTURE).try_for_each(|number| batch.insert(number.to_string(), video(number)))?;
    batch.commit()?;
    Ingest::new([&folder]).run(&real).unwrap();

    let (real, real_root) = (real.read()?, Root::of(&folder).unwrap());
    let root = Root { path: ROOT.into(), volume: Some("id:0123456789abcdef".into()) };
    let named = |name: &Name| {
        Name::from(&[ROOT.as_bytes(), &name.as_bytes()[real_root.path.as_bytes().len()..]].concat()[..])
    };
    let stamped = |stamp: Stamp| Stamp { file_id: Some((1, stamp.size_bytes)), ..stamp };
    let mut batch = db.write()?;
    for item in real.items_starting(&real_root.path)? {
        let place = Place { root: root.clone(), ..item.place.unwrap() };
        let mut occurrence = Occurrence::new(named(&item.name)).at(place, stamped(item.stamp.unwrap()));
        occurrence.metadata = item.metadata;
        batch.insert(occurrence, real.content(&item.name)?)?;
    }
    let (old, new) = (&real.view, &mut batch.draft.view);
    for (name, mut note) in old.scan(ARCHIVES, &())? {
        note.last_stamp = stamped(note.last_stamp);
        new.put(ARCHIVES, &named(&name), &note)?;
    }
    for (name, mut note) in old.scan(SIDECARS, &())? {
        note.state = ContentHash::of(b"another folder");
        new.put(SIDECARS, &named(&name), &note)?;
    }
    for (key, hash) in old.scan(ORIGINALS, &())? {
        new.put(ORIGINALS, &key, &hash)?;
    }
    for ((key, name), mut orphan) in old.scan(ORPHANS, &())? {
        (orphan.file, orphan.root, orphan.stamp) = (named(&orphan.file), root.clone(), stamped(orphan.stamp));
        new.put(ORPHANS, &(key, named(&name)), &orphan)?;
    }
    for (name, mut failure) in old.scan(FAILURES, &())? {
        failure.stamp = failure.stamp.map(stamped);
        new.put(FAILURES, &named(&name), &failure)?;
    }
    batch.commit()
}

#[test]
fn its_archives_give_their_members_and_are_read_on_when_they_grow() -> Result<()> {
    let bundle = Bundle::unpack("videos");
    let (db, folder) =
        (Db::open(bundle.store())?, bundle.folder.path().join("crawl").canonicalize().unwrap());
    db.relocate(ROOT, &folder, &RelocateOptions::default())?;
    let (snapshot, warc) = (db.read()?, Name::from(folder.join(WARC)));
    let items = snapshot.items_starting(&folder.clone().into())?;
    assert_eq!(items.len(), 10);
    for item in &items {
        let mut bytes = Vec::new();
        ItemBytes::open_any(item, &items).unwrap().read_to_end(&mut bytes).unwrap();
        assert_eq!(ContentHash::of(&bytes), item.hash, "{}", item.name);
    }
    let mut sound = Vec::new();
    for mut bytes in items.iter().filter_map(|item| ItemBytes::open_sound(item, &[]).unwrap()) {
        bytes.read_to_end(&mut sound).unwrap();
    }
    assert!(sound == member(SOUND));
    let checkpoint = snapshot.archive_note(&warc)?.unwrap().checkpoint;
    assert!(crate::store::decode::<ArchiveCheckpoint>(&checkpoint).is_some_and(|it| it.passed_bytes() > 0));

    let more = [digested("response", "awaited.mp4", 1, &member(1)), digested("revisit", "late.mp4", 0, b"")];
    let mut file = File::options().append(true).open(warc.to_path_buf()).unwrap();
    more.iter().for_each(|record| file.write_all(&gzip(record)).unwrap());
    let mut added = Vec::new();
    let note = |report: &crate::Report| {
        if report.status == Status::Added {
            added.push(report.name.to_string().rsplit('/').next().unwrap().to_owned());
        }
    };
    Ingest::new([&folder]).on_report(note).run(&db).unwrap();
    assert_eq!(added, ["awaited.mp4", "waiting.mp4", "late.mp4"]);
    assert_eq!(db.read()?.items_starting(&folder.into())?.len(), items.len() + added.len());
    Ok(())
}
