//! Damage anywhere in the columns, with and without the catalog.

use std::collections::BTreeMap;

use super::{Bench, change, find, item_names, losses};
use crate::db::tests::answers::{answers, items};
use crate::db::tests::fixtures::{VIDEOS, set, sets};
use crate::db::tests::ordeal::{effort, prepared};
use crate::db::{Db, LossKind, Occurrence, Place, Stamp};
use crate::points::{Element, PointSet, Random, Space};
use crate::store::Moment;

/// Three batches: twelve sets with places, then a removal, a replacement and a twin, and then two more sets.
fn eventful() -> Moment {
    let stamp = Stamp { size_bytes: 1, modified_ns: 1, file_id: None };
    let item = |number: usize| {
        Occurrence::new(format!("item {number}")).with("n", number as u32).at(Place::new("/r", "p"), stamp)
    };
    prepared(Space::euclidean(2), |db| {
        change(db, |batch| (0..12).try_for_each(|number| batch.insert(item(number), set(number, 5))));
        change(db, |batch| {
            batch.remove("item 1")?;
            batch.replace(item(2), set(20, 5))?;
            batch.insert("twin", set(3, 5))
        });
        change(db, |batch| (12..14).try_for_each(|number| batch.insert(item(number), set(number, 5))));
        Ok(())
    })
}

/// Each item's line of [`items`].
fn lines(db: &Db) -> BTreeMap<String, String> {
    item_names(db).into_iter().zip(items(db).unwrap().lines().map(String::from)).collect()
}

/// The names whose points, with their header, overlap these bytes of the sound column.
fn hit(sound: &Bench, bytes: std::ops::Range<usize>) -> Vec<String> {
    let (snapshot, column) = (sound.db().read().unwrap(), sound.bytes("points"));
    let is_hit = |name: &String| {
        let record = snapshot.record(snapshot.named(&name.into()).unwrap().content).unwrap();
        let start = record.points_at.bytes() as usize;
        let end = (start + 16 + record.rows_bytes(snapshot.space())).min(column.len());
        start < bytes.end && bytes.start < end
    };
    item_names(&sound.db()).into_iter().filter(is_hit).collect()
}

#[test]
fn a_flipped_bit_costs_only_the_items_whose_points_it_is_in() {
    let (start, stride) = (eventful(), if effort() > 1 { 1 } else { 13 });
    let sound = Bench::new(&start);
    let (before, column) = (lines(&sound.db()), sound.bytes("points"));
    for at in (0..column.len()).step_by(stride) {
        let lost = hit(&sound, at..at + 1);
        for has_catalog in [true, false] {
            let bench = Bench::new(&start);
            bench.edit("points", |bytes| bytes[at] ^= 1 << (at % 8));
            if !has_catalog {
                bench.delete("catalog");
            }
            let (found, repair, case) = (bench.verify(), bench.repair(), (at, has_catalog));
            assert!(
                found.damage.iter().any(|it| it.offset_bytes.is_some_and(|start| start <= at as u64)),
                "{case:?}"
            );
            let foretold: Vec<_> =
                found.affected.into_iter().filter(|it| it.kind != LossKind::Nothing).collect();
            let expected: Vec<_> = lost.iter().map(|name| (name.clone(), LossKind::Content)).collect();
            assert_eq!((losses(&repair.losses), &foretold), (expected, &repair.losses), "{case:?}");
            // Without a catalog, nothing else says that a record with a damaged header was only an echo.
            let is_echo_header = column[at / 16 * 16..].starts_with(&[26, 0, 0, 0]);
            assert!(!repair.has_unknown_losses || (is_echo_header && !has_catalog), "{case:?}");
            let kept = before.iter().filter(|(name, _)| !lost.contains(name));
            assert!(lines(&bench.db()).iter().eq(kept), "{case:?}");
        }
    }
}

#[test]
fn holes_cost_only_what_is_in_them_and_no_loss_is_silent() {
    let (start, mut random) = (eventful(), Random::new(1));
    let sound = Bench::new(&start);
    let (before, len_bytes) = (lines(&sound.db()), sound.bytes("points").len());
    for case in 0..300 * effort() {
        let (bench, has_catalog, mut lost) = (Bench::new(&start), case % 2 == 0, Vec::new());
        for _ in 0..=case % 3 {
            let at = random.below(len_bytes);
            let hole = at..len_bytes.min(at + 1 + random.below(400));
            lost.extend(hit(&sound, hole.clone()));
            bench
                .edit("points", |bytes| bytes[hole].fill_with(|| (random.below(256) * (case / 6 % 2)) as u8));
        }
        if !has_catalog {
            bench.delete("catalog");
        }
        let repair = bench.repair();
        let (after, named) = (lines(&bench.db()), losses(&repair.losses));
        for (name, line) in &before {
            let is_told = repair.has_unknown_losses || named.iter().any(|(other, _)| other == name);
            assert!(after.get(name) == Some(line) || is_told, "case {case}: {name}");
        }
        let is_invented = after.keys().any(|name| !before.contains_key(name));
        assert!(!is_invented || repair.has_unknown_losses, "case {case}: {after:?}");
        assert!(!(has_catalog && repair.has_unknown_losses), "case {case}");
        // One hole takes both copies of a record only where a batch ends.
        if case % 3 == 0 && !repair.has_unknown_losses {
            let beyond = named.iter().filter(|(name, kind)| kind.is_total() && !lost.contains(name)).count();
            assert!(beyond <= 2, "case {case}: {named:?} for {lost:?}");
        }
    }
}

#[test]
fn a_store_of_videos_needs_only_its_thumbnails() {
    let expected = answers(&Bench::new(&VIDEOS).db()).unwrap();
    let ruins: [fn(&Bench); 3] = [
        |bench| bench.delete("points"),
        |bench| bench.edit("points", |bytes| bytes.fill(0)),
        |bench| bench.edit("points", |bytes| bytes.truncate(1024)),
    ];
    for (ruin, has_catalog) in ruins.iter().flat_map(|ruin| [(ruin, true), (ruin, false)]) {
        let bench = Bench::new(&VIDEOS);
        ruin(&bench);
        if !has_catalog {
            bench.delete("catalog");
        }
        assert_eq!(bench.repair().losses, []);
        assert_eq!(answers(&bench.db()).unwrap(), expected);
    }
}

#[test]
fn points_that_look_like_records_are_not_taken_for_them() {
    let space = Space { element: Element::I8, ..Space::euclidean(16) };
    let set_of = |bytes: &[u8]| PointSet::from_i8_rows(bytemuck::cast_slice::<_, [i8; 16]>(bytes)).unwrap();
    // The forger's column has every record at the very offset where the victim's has it inside a payload.
    let forger = Bench::new(&prepared(space.clone(), |db| {
        change(db, |batch| batch.insert("first", set_of(&[1; 16])));
        change(db, |batch| batch.insert("cover", set_of(&[2; 32])));
        change(db, |batch| batch.remove("first").and_then(|()| batch.insert("forged", set_of(&[3; 16]))));
        Ok(())
    }));
    let forged = forger.bytes("points");
    let payload_at = find(&forged, &[2; 32]).unwrap();
    let start = prepared(space, |db| {
        change(db, |batch| batch.insert("first", set_of(&[1; 16])));
        change(db, |batch| {
            batch.insert("cover", set_of(&[&forged[payload_at..], &[7; 16]].concat()))?;
            batch.insert("last", set_of(&[4; 16]))
        });
        Ok(())
    });
    let bench = Bench::new(&start);
    assert_eq!(bench.bytes("points")[payload_at..forged.len()], forged[payload_at..]);
    bench.edit("points", |bytes| bytes[payload_at - 16..payload_at].fill(0));
    bench.delete("catalog");
    assert_eq!(losses(&bench.repair().losses), [("cover".into(), LossKind::Content)]);
    assert_eq!(item_names(&bench.db()), ["first", "last"]);
}

#[test]
fn content_whose_name_is_lost_is_kept_under_its_hash() {
    let bench = Bench::new(&sets(2));
    bench.change(|batch| batch.insert("doomed", set(9, 3)).and_then(|()| batch.insert("after", set(10, 3))));
    bench.edit("points", |bytes| {
        while let Some(at) = find(bytes, b"doomed") {
            bytes[at] = 0;
        }
    });
    let with_catalog = Bench::new(&bench.0.now());
    assert_eq!(losses(&with_catalog.repair().losses), [("doomed".into(), LossKind::Details)]);

    bench.delete("catalog");
    let name = format!("lost+found/{}", set(9, 3).hash());
    assert_eq!(losses(&bench.repair().losses), [(name.clone(), LossKind::Name)]);
    assert_eq!(item_names(&bench.db()), ["0", "1", "after", &name]);
}

#[test]
fn a_batch_that_was_never_committed_stays_out() {
    let bench = Bench::new(&sets(2));
    let db = bench.db();
    let mut batch = db.write().unwrap();
    batch.insert("early", set(5, 1)).unwrap();
    batch.remove("0").unwrap();
    // Large enough to have all written out before the commit.
    batch.insert("large", set(6, 140_000)).unwrap();
    let bench = Bench::new(&bench.0.now());
    assert_eq!(bench.verify().damage, []);
    bench.delete("catalog");
    assert_eq!(losses(&bench.repair().losses), [("early".into(), LossKind::Unsealed)]);
    assert_eq!(item_names(&bench.db()), ["0", "1"]);
}
