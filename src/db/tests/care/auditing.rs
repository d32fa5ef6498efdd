//! Derived data that is wrong, under checksums that are right.

use super::Bench;
use crate::db::content::ContentId;
use crate::db::tables::{CHOSEN, HASHES, LINKS, MATCHES, NAMES, RANKS, RETIRED, TOTALS, Totals};
use crate::db::tests::answers::answers;
use crate::db::tests::fixtures::{INDEXED, VIDEOS, video};
use crate::store::View;

#[test]
fn a_wrong_entry_of_the_catalog_is_found_and_repaired() {
    let mistakes: [fn(&mut View); 8] = [
        |view| view.remove(NAMES, &"1".into()),
        |view| view.put(HASHES, &video(0).facts().hash, &ContentId(1)).unwrap(),
        |view| view.put(TOTALS, &(), &Totals { points: 1, ..view.require(TOTALS, &()).unwrap() }).unwrap(),
        |view| view.remove(RETIRED, &video(3).facts().hash),
        |view| view.remove(CHOSEN, &video(2).facts().hash),
        |view| view.remove(MATCHES, &(ContentId(0), ContentId(2))),
        |view| view.remove(LINKS, &(ContentId(0), ContentId(2))),
        |view| view.remove(RANKS, &view.scan(RANKS, &()).unwrap()[0].0),
    ];
    let expected = answers(&Bench::new(&VIDEOS).db()).unwrap();
    for (number, mistake) in mistakes.iter().enumerate() {
        let bench = Bench::new(&VIDEOS);
        let db = bench.db();
        let (turn, mut draft) = db.take_turn().unwrap();
        mistake(&mut draft.view);
        turn.commit(draft.view).unwrap();
        assert_eq!(
            bench.verify().damage.first().map(|it| it.path.clone()),
            Some(bench.path("catalog")),
            "{number}"
        );
        bench.repair();
        assert_eq!(answers(&db).unwrap(), expected, "{number}");
    }
}

#[test]
fn so_is_a_wrong_block_of_the_index() {
    let bench = Bench::new(&INDEXED);
    bench.edit("keys", |bytes| {
        let len_bytes = usize::from(u16::from_le_bytes([bytes[20], bytes[21]]));
        bytes[32] ^= 1;
        let checksum = crc32fast::hash(&[&bytes[16..28], &bytes[32..][..len_bytes]].concat());
        bytes[28..32].copy_from_slice(&checksum.to_le_bytes());
    });
    assert_eq!(bench.verify().damage[0].path, bench.path("keys"));
    assert_eq!(bench.repair().losses, []);
}
