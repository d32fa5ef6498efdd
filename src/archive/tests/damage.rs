use super::build::*;
use super::*;
use crate::archive::{ExtractError, Retrieval};
use crate::db::Inside;
use crate::points::{ContentHash, Random};

const COUNT: u8 = 5;

/// The file's name, and its bytes for each video.
fn archives() -> [(&'static str, Vec<Vec<u8>>); 4] {
    let each = |make: fn(&str, &[u8]) -> Vec<u8>| {
        (0..COUNT).map(|seed| make(&format!("{seed}.mp4"), &mp4(seed))).collect()
    };
    let videos: Vec<_> = (0..COUNT).map(|seed| (format!("{seed}.mp4"), mp4(seed))).collect();
    let zip = zip(&videos.iter().map(|(name, bytes)| (&name[..], &bytes[..])).collect::<Vec<_>>(), true);
    let mut starts: Vec<_> = memchr::memmem::find_iter(&zip, b"PK\x03\x04").collect();
    starts.push(zip.len());
    [
        ("a.warc", each(|name, bytes| ok(name, bytes))),
        ("a.warc.gz", each(|name, bytes| gzip(&ok(name, bytes)))),
        ("a.tar", each(|name, bytes| tar(&[(name, bytes)]))),
        ("a.zip", starts.windows(2).map(|it| zip[it[0]..it[1]].to_vec()).collect()),
    ]
}

fn whole_videos(events: &[Audited]) -> Vec<u8> {
    (0..COUNT).filter(|&seed| events.iter().any(|it| it.what == "video" && it.bytes == mp4(seed))).collect()
}

#[test]
fn damage_to_one_member_costs_no_other() {
    let mut random = Random::new(7);
    for (name, members) in archives() {
        for round in 0..60 {
            let (mut members, hit) = (members.clone(), random.below(COUNT.into()));
            let reach = if round % 2 == 0 { 200 } else { members[hit].len() };
            let (start, len) = (random.below(reach), 1 + random.below(40));
            members[hit].iter_mut().skip(start).take(len).for_each(|byte| *byte = random.below(256) as u8);
            let kept = whole_videos(&events_of(name, &members.concat()));
            assert!(
                (0..COUNT).all(|seed| usize::from(seed) == hit || kept.contains(&seed)),
                "{name} {round}: {kept:?}"
            );
        }
    }
}

#[test]
fn a_crawler_that_was_killed_in_a_record_and_went_on_loses_only_that() {
    for (name, members) in &archives()[..2] {
        for len in [3, 20, 70, 170, 9000, members[1].len() - 6] {
            let mut members = members.clone();
            members[1].truncate(len);
            let found = events_of(name, &members.concat());
            assert_eq!(whole_videos(&found), [0, 2, 3, 4], "{name} {len}: {:?}", outline(&found));
        }
    }
}

#[test]
fn a_file_that_is_cut_off_gives_what_it_has_and_says_so() {
    let mut archives = Vec::from(archives().map(|(name, members)| (name, members.concat())));
    archives.extend([("a.tar.gz", gzip(&archives[2].1)), ("a.warc.gz", gzip(&archives[0].1))]);
    for (name, archive) in archives {
        let found = events_of(name, &archive[..archive.len() / 2]);
        assert_eq!(whole_videos(&found), [0, 1], "{name}");
        let cut = found.iter().find(|it| it.what == "partial").unwrap();
        assert!(cut.bytes.len() > 5000 && mp4(2).starts_with(&cut.bytes), "{name}");
        assert_eq!(
            found.iter().filter(|it| it.what.contains("damaged")).count(),
            1,
            "{name} {:?}",
            outline(&found)
        );
    }
}

#[test]
fn a_wrong_checksum_marks_its_video() {
    let [_, (_, members), ..] = archives();
    for mut archive in [members.concat(), zip(&[("a", &mp4(0))], false)] {
        let offset = memchr::memmem::find(&archive, &mp4(0)[9000..9010]).unwrap_or(members[0].len() - 6);
        archive[offset] ^= 1;
        assert_eq!(events(&archive)[0].what, "partial");
    }
}

#[test]
fn a_wrong_length_is_put_right() {
    let record = ok("a", mp4(1));
    let offset = memchr::memmem::find(&record, b"Content-Length: 200").unwrap() + "Content-Length: ".len();
    for digit in [b'1', b'3', b'9'] {
        let mut record = record.clone();
        record[offset] = digit;
        assert_found(
            &events(&[record, ok("b", mp4(2))].concat()),
            &[("video a", &mp4(1)), ("video b", &mp4(2))],
        );
    }
}

/// The audit does the asserting.
#[test]
fn any_damage_leaves_places_and_checkpoints_true() {
    let list = "#EXTM3U\n#EXT-X-MAP:URI=\"i\"\n#EXTINF:2,\n1\n#EXTINF:2,\n#EXT-X-BYTERANGE:99@7\n2\n";
    let records = [
        ok("list", list),
        ok("i", init(0)),
        response(
            "1",
            200,
            "Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n",
            &chunked(&gzip(&fragment(1))),
        ),
        ranged("2", "", &fragment(2), 0, 900),
        ok("z", zip(&[("a.json", b"{\"title\": \"t\"}"), ("a.ts", &ts(3))], true)),
        ok("b", &mp4(4)[..600]),
    ];
    let members: Vec<_> = records.iter().flat_map(|it| gzip(it)).collect();
    let nested = tar(&[("a.wacz", &zip(&[("a.warc.gz", &members)], false)), ("b", &ts(5))]);
    let mut random = Random::new(3);
    for (name, archive) in [("a.warc", records.concat()), ("a.warc.gz", members), ("a.tar", nested)] {
        assert!(events_of(name, &archive).len() >= 3);
        for _ in 0..100 {
            let mut archive = archive.clone();
            for _ in 0..1 + random.below(4) {
                let start = random.below(archive.len());
                let end = archive.len().min(start + random.below(300));
                archive.splice(start..end, noise(start as u8, [0, end - start, 9][random.below(3)]));
            }
            events_of(name, &archive);
        }
    }
}

#[test]
fn bytes_are_not_handed_out_once_their_archive_has_changed_or_gone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.tar");
    let open =
        || Retrieval::THOROUGH.pieces(&path, &Inside::plain(2..5).pieces, ContentHash::of(b"cde"), None);
    assert!(matches!(open(), Err(ExtractError::Gone(_))));
    for changed in ["abcdXf", "ab"] {
        fs::write(&path, changed).unwrap();
        assert!(matches!(open(), Err(ExtractError::Changed(_))));
    }
    fs::write(&path, "abcdef, and more").unwrap();
    assert_eq!(std::io::read_to_string(open().unwrap()).unwrap(), "cde");
}
