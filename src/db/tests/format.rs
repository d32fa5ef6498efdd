//! The records as FORMAT.md describes them, read without the store's own code.

use std::fs;

use super::Scratch;
use crate::db::{Db, Error, Occurrence, Place, Stamp, Verdict};
use crate::picture::synthetic::Clip;
use crate::store::Kind;

/// Each record's kind and payload, and the column's length and checksum before it.
pub(super) fn records(file: &[u8]) -> Vec<(u32, &[u8], usize, u32)> {
    let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap());
    assert_eq!((&file[..8], word(8), word(12)), (&b"simdbcol"[..], 1, crc32fast::hash(&file[..12])));
    let (mut records, mut checksums, mut at) = (Vec::new(), Vec::new(), 16);
    while at < file.len() {
        let payload = &file[at + 16..][..word(at + 4) as usize];
        assert_eq!(word(at + 12), crc32fast::hash(&[&file[at..at + 12], payload].concat()));
        records.push((word(at), payload, at, crc32fast::hash(&checksums)));
        checksums.extend(word(at + 12).to_le_bytes());
        at += 16 + payload.len().next_multiple_of(16);
    }
    records
}

fn varint(number: u64) -> Vec<u8> {
    let bytes = number.to_le_bytes();
    match number {
        0..251 => vec![bytes[0]],
        251..65_536 => [&[251], &bytes[..2]].concat(),
        _ => [&[252], &bytes[..4]].concat(),
    }
}

#[test]
fn every_kind_of_record_has_its_pinned_bytes() {
    let (a, b, store) = (Clip::moving(1, 1.0).video(), Clip::moving(2, 1.0).video(), Scratch::new());
    let stamp = Stamp { size_bytes: 9, modified_ns: 4, file_id: Some((2, 3)) };
    store.change(|batch| {
        batch.insert(Occurrence::new("a").with("k", -1).at(Place::new("/r", "p"), stamp), a.clone())?;
        batch.insert("b", b.clone())?;
        batch.mark("a", "b", Verdict::Different)?;
        batch.keep("a")?;
        batch.set_retired("b", true)?;
        batch.undo_mark("a", "b")?;
        batch.undo_keep("a")?;
        batch.remove("b")
    });
    let [points, thumbnails] =
        ["points-0001.col", "thumbnails-0001.col"].map(|name| fs::read(store.path().join(name)).unwrap());
    let (pictures, records) = (records(&thumbnails), records(&points));
    assert_eq!((pictures[0].0, pictures[0].1), (19, a.thumbnails()));
    let kinds: Vec<_> = records.iter().map(|record| record.0).collect();
    assert_eq!(kinds, [16, 1, 17, 20, 21, 22, 17, 20, 22, 25, 25, 24, 25, 25, 23, 1]);

    let (tag, hash_a, hash_b) = (store.space().tag.as_bytes(), &a.facts().hash.0[..], &b.facts().hash.0[..]);
    let check =
        |place: usize, parts: &[&[u8]]| assert_eq!(records[place].1, parts.concat(), "record {place}");
    check(0, &[&[64, 2, 2, tag.len() as u8], tag]);
    check(2, &[bytemuck::cast_slice(a.codes())]);
    let (size, rates) =
        ([100_000, 640, 480].map(varint).concat(), [1f32, 25.0].map(f32::to_le_bytes).concat());
    let rows_at = varint(records[2].2 as u64);
    check(3, &[&[0], hash_a, &[3], &rows_at, &[0, 1, 16], hash_a, &size, &rates, b"\x04h264\0\0"]);
    check(4, &[b"\0\x02/r\0"]);
    check(5, &[b"\0\0\x01a", b"\x01\x01k\x01\x01", b"\x01\0\x01p\0", &[1, 9, 8, 1, 2, 3]]);
    check(9, &[&[0], hash_a, hash_b, &[1]]);
    check(10, &[&[1], hash_a, b"\x01a"]);
    check(11, &[hash_b, &[1]]);
    check(12, &[&[2], hash_a, hash_b]);
    check(13, &[&[3], hash_a]);
    check(14, &[&[1]]);
    let (kind, echo, echo_at, _) = pictures[2];
    let (head, payloads) = echo[4..].split_at(echo[0].into());
    let small = || records[2..15].iter().filter(|record| record.0 != 17);
    let place = [
        varint(echo_at as u64),
        records[0].1.to_vec(),
        varint(records[2].2 as u64),
        varint(records[15].2 as u64),
    ];
    let listed = small().flat_map(|it| [it.2 as u64, it.0.into(), it.1.len() as u64].map(varint).concat());
    assert_eq!((kind, head), (26, &[place.concat(), vec![1, 11], listed.collect()].concat()[..]));
    assert_eq!(payloads, small().map(|record| record.1).collect::<Vec<_>>().concat());
    let (_, seal, len_bytes, checksum) = records[15];
    let start =
        [b"\x01\x01\x02\x0fpoints-0001.col".to_vec(), varint(len_bytes as u64), varint(checksum.into())];
    assert!(seal.starts_with(&start.concat()));
}

#[test]
fn a_later_versions_record_is_skipped_if_optional_and_otherwise_stops_any_rebuild() {
    for kind in [128, 27] {
        let store = Scratch::with(&[("a", &Clip::moving(1, 1.0).video())]);
        store.change(|batch| batch.append(Kind(kind), &"news").map(drop));
        let is_refused =
            |error: Option<Error>| error.map(|it| matches!(it, Error::UnknownRecord { kind: 27, .. }));
        let expected = (kind == 27).then_some(true);
        assert_eq!(is_refused(Db::verify(store.path()).err()), expected);
        assert_eq!(is_refused(store.compact().err()), expected);
        fs::remove_file(store.path().join("catalog.redb")).unwrap();
        assert_eq!(is_refused(Db::repair(store.path()).err()), expected);
    }
}
