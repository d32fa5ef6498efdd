use std::ops::ControlFlow;
use std::path::Path;

use super::{Bench, change, find, item_names, losses};
use crate::db::tests::answers::answers;
use crate::db::tests::fixtures::{INDEXED, VIDEOS, set, sets, video};
use crate::db::tests::listed;
use crate::db::tests::ordeal::STORE;
use crate::db::{CareStage, Db, Error, LossKind, Occurrence};
use crate::store::StoreError;

#[test]
fn a_sound_store_is_left_alone_even_on_read_only_media() {
    let bench = Bench::new(&INDEXED);
    bench.0.set_read_only(true);
    let repair = bench.repair();
    assert_eq!((repair.items, repair.damage.len(), repair.set_aside.len()), (4, 0, 0));
}

#[test]
fn a_lost_empty_or_damaged_catalog_is_rebuilt() {
    let ruins: [fn(&Bench); 4] = [
        |bench| bench.delete("catalog"),
        |bench| bench.edit("catalog", Vec::clear),
        |bench| bench.edit("catalog", |bytes| bytes.truncate(5000)),
        |bench| {
            bench
                .edit("catalog", |bytes| bytes.iter_mut().skip(600).step_by(1000).for_each(|byte| *byte ^= 1))
        },
    ];
    for start in [&*INDEXED, &sets(6)] {
        let expected = answers(&Bench::new(start).db()).unwrap();
        for (number, ruin) in ruins.iter().enumerate() {
            let bench = Bench::new(start);
            ruin(&bench);
            let ruined = bench.files().remove("catalog.redb");
            assert_eq!(bench.verify().damage[0].path, Path::new(STORE).join("catalog.redb"));
            let repair = bench.repair();
            assert!(repair.losses.is_empty() && !repair.has_unknown_losses);
            assert_eq!(answers(&bench.db()).unwrap(), expected, "ruin {number}");
            let aside = repair.set_aside.first().map(|folder| bench.0.bytes_of(&folder.join("catalog.redb")));
            assert_eq!(aside, ruined);
        }
    }
}

#[test]
fn a_damaged_or_missing_index_is_built_again() {
    let expected = answers(&Bench::new(&INDEXED).db()).unwrap();
    for stem in ["model", "keys", "lists"] {
        for is_deleted in [false, true] {
            let bench = Bench::new(&INDEXED);
            let path = bench.path(stem);
            if is_deleted {
                bench.delete(stem)
            } else {
                bench.edit(stem, |bytes| bytes[40] ^= 1)
            }
            let found = bench.verify();
            assert!(found.damage.len() == 1 && found.damage[0].path == path && found.affected.is_empty());
            assert_eq!(bench.repair().set_aside.len(), usize::from(!is_deleted));
            assert_eq!(answers(&bench.db()).unwrap(), expected);
        }
    }
}

#[test]
fn a_lost_video_is_named_leaves_its_cluster_and_finds_its_verdicts_again() {
    let bench = Bench::new(&VIDEOS);
    let (open, expected) = (bench.db(), answers(&bench.db()).unwrap());
    let item = open.read().unwrap().item("0").unwrap().unwrap();
    bench.edit("thumbnails", |bytes| bytes[100] ^= 1);
    let damaged = bench.bytes("thumbnails");
    assert_eq!(losses(&bench.verify().affected), [("0".into(), LossKind::Content)]);

    let repair = bench.repair();
    assert_eq!((losses(&repair.losses), repair.items), (vec![("0".into(), LossKind::Content)], 3));
    assert_eq!(listed(&open.read().unwrap().clusters().unwrap()), ["1 3"]);
    assert_eq!(bench.0.bytes_of(&repair.set_aside[0].join("thumbnails-0001.col")), damaged);
    assert!(find(&bench.0.bytes_of(&repair.set_aside[0].join("losses.txt")), b"\"0\"").is_some());
    assert_eq!(open.compact().unwrap().left_behind, repair.set_aside);

    let occurrence =
        Occurrence { name: item.name, metadata: item.metadata, place: item.place, stamp: item.stamp };
    change(&open, |batch| batch.insert(occurrence, video(0)));
    let primary = |text: &str| text.split_once("] [").map(|(primary, _)| primary.to_owned());
    assert_eq!(primary(&answers(&open).unwrap()).unwrap(), primary(&expected).unwrap());
}

#[test]
fn an_old_copy_of_the_catalog_costs_no_commit() {
    for is_compacted in [false, true] {
        let bench = Bench::new(&sets(2));
        let old = bench.bytes("catalog");
        (2..4).for_each(|number| bench.change(|batch| batch.insert(number.to_string(), set(number, 1))));
        if is_compacted {
            bench.db().compact().unwrap();
        }
        bench.edit("catalog", |bytes| *bytes = old);
        assert!(bench.open(STORE).and_then(|db| db.write().map(drop)).is_err());
        assert_eq!(bench.repair().losses, []);
        assert_eq!(item_names(&bench.db()), ["0", "1", "2", "3"]);
    }
}

#[test]
fn without_a_catalog_the_generation_that_was_in_force_is_chosen() {
    let bench = Bench::new(&sets(2));
    let (_, moments) = bench.0.record(|| bench.db().compact().unwrap());
    let mut with_two = 0;
    for moment in moments {
        let bench = Bench::new(&moment);
        if bench.names(STORE).iter().filter(|name| name.starts_with("points")).count() == 2 {
            with_two += 1;
            bench.change(|batch| batch.remove("0"));
            bench.delete("catalog");
            bench.repair();
            assert_eq!(item_names(&bench.db()), ["1"], "{}", moment.call);
        }
    }
    assert!(with_two >= 3);
}

#[test]
fn a_repair_that_is_cancelled_is_finished_by_the_next() {
    let expected = answers(&Bench::new(&VIDEOS).db()).unwrap();
    for stage in [CareStage::Reading, CareStage::Copying, CareStage::Indexing] {
        let bench = Bench::new(&VIDEOS);
        bench.delete("catalog");
        let outcome = Db::repair_on(bench.0.shared(), Path::new(STORE), |it| match it.stage == stage {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        });
        assert!(outcome.map_or_else(|error| matches!(error, Error::Cancelled), |repair| repair.is_cancelled));
        bench.repair();
        assert_eq!((answers(&bench.db()).unwrap(), bench.names(STORE).len()), (expected.clone(), 4));
    }
}

#[test]
fn a_newer_format_and_what_is_no_store_are_refused_untouched() {
    let refusal = |bench: &Bench| {
        let before = (bench.names(STORE), bench.files());
        let error = bench.try_repair().unwrap_err();
        assert!(before == (bench.names(STORE), bench.files()));
        error
    };
    let bench = Bench::new(&VIDEOS);
    bench.edit("thumbnails", |bytes| {
        bytes[8] += 1;
        let checksum = crc32fast::hash(&bytes[..12]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    });
    assert!(matches!(refusal(&bench), Error::Store(StoreError::NewerFormat { version: 2, .. })));
    bench.delete("catalog");
    assert!(matches!(refusal(&bench), Error::Store(StoreError::NewerFormat { version: 2, .. })));

    ["thumbnails", "maintenance"].into_iter().for_each(|start| bench.delete(start));
    bench.edit("points", |bytes| *bytes = b"someone's own file".to_vec());
    assert!(matches!(refusal(&bench), Error::BeyondRepair(_)));
    bench.0.shared().rename(&bench.path("points"), &Path::new(STORE).join("notes.txt")).unwrap();
    assert!(matches!(refusal(&bench), Error::Store(StoreError::NotAStore(_))));
    bench.delete("notes");
    assert!(matches!(refusal(&bench), Error::Store(StoreError::Missing(_))));
}
