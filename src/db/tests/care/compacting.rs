use std::ops::ControlFlow;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::{Bench, change, find};
use crate::db::tables::MATCHES;
use crate::db::tests::answers::{answers, items};
use crate::db::tests::fixtures::{INDEXED, VIDEOS, fill_block, set, sets, video};
use crate::db::tests::ordeal::{STORE, prepared};
use crate::db::tests::{listed, remuxed};
use crate::db::{CareStage, Content, Db, Error, Failure, Metadata, Occurrence, Place, Stamp, Verdict};
use crate::picture::synthetic::Clip;
use crate::points::{Coordinates, PointSet, Space};

const STAMP: Stamp = Stamp { size_bytes: 1, modified_ns: 1, file_id: None };

/// Each piece of the item that is in any file of the store.
fn traces(bench: &Bench, pieces: &[&[u8]]) -> Vec<(usize, String)> {
    let files = bench.files();
    let holders = |piece| files.iter().filter(move |(_, bytes)| find(bytes, piece).is_some());
    (0..)
        .zip(pieces)
        .flat_map(|(number, piece)| holders(piece).map(move |(name, _)| (number, name.clone())))
        .collect()
}

#[test]
fn a_removed_video_leaves_no_byte_in_any_file() {
    let secret = Clip::moving(77, 4.0).video();
    let bench = Bench::new(&VIDEOS);
    let failure = Failure::example(STAMP);
    bench.change(|batch| {
        let occurrence = Occurrence::new("secret name").with("secret key", "secret value");
        batch.insert(occurrence.at(Place::new("/secret root", "secret path"), STAMP), secret.clone())?;
        batch.set_failure(&"secret name".into(), &failure)?;
        // The content of a chosen name can outlive the name.
        batch.insert("secret twin", video(0))?;
        batch.keep("secret twin")
    });
    fill_block(&bench.db()).and_then(|()| bench.db().maintain()).unwrap();
    let codes: &[u8] = bytemuck::cast_slice(secret.codes());
    let pieces: Vec<&[u8]> =
        [&b"secret"[..], &secret.thumbnails()[100..164]].into_iter().chain(codes.chunks(64)).collect();
    let before = traces(&bench, &pieces);
    for stem in ["points", "thumbnails", "catalog", "model"] {
        assert!(before.iter().any(|(_, name)| name.starts_with(stem)), "{stem}: {before:?}");
    }

    let (db, _reader) = (bench.db(), bench.db().read().unwrap());
    change(&db, |batch| batch.remove("secret name").and_then(|()| batch.remove("secret twin")));
    assert!(db.compact().unwrap().left_behind.is_empty());
    assert_eq!(traces(&bench, &pieces), []);
    assert_eq!(bench.names(STORE).len(), 4);
}

#[test]
fn a_removed_or_replaced_set_leaves_none_either() {
    let secret = PointSet::from_rows(&[[123.456, 654.321]; 3]).unwrap();
    let bench = Bench::new(&sets(2));
    bench.change(|batch| {
        batch.insert(Occurrence::new("kept").with("note", "secret"), secret.clone())?;
        (2..300).try_for_each(|number| batch.insert(format!("secret {number}"), set(number, 2)))
    });
    bench.change(|batch| {
        batch.replace("kept", set(1000, 1))?;
        (2..300).try_for_each(|number| batch.remove(format!("secret {number}")))
    });
    let pieces = [b"secret", &secret.rows().as_bytes()[..8]];
    assert!(traces(&bench, &pieces).len() >= 2);
    let compaction = bench.db().compact().unwrap();
    assert_eq!(traces(&bench, &pieces), []);
    assert!(compaction.after_bytes < compaction.before_bytes / 2, "{compaction:?}");
}

#[test]
fn every_answer_stays_and_no_video_is_matched_again() {
    for start in [&*VIDEOS, &*INDEXED, &sets(6)] {
        let bench = Bench::new(start);
        let before = answers(&bench.db()).unwrap();
        bench.db().compact().unwrap();
        assert_eq!(answers(&bench.db()).unwrap(), before);
        assert_eq!(bench.verify().damage, []);
    }
    // A match that is taken out by hand would come back.
    let db = Bench::new(&VIDEOS).db();
    let (turn, mut draft) = db.take_turn().unwrap();
    draft.view.scan(MATCHES, &()).unwrap().iter().for_each(|(key, _)| draft.view.remove(MATCHES, key));
    turn.commit(draft.view).unwrap();
    db.compact().unwrap();
    assert!(db.read().unwrap().view.scan(MATCHES, &()).unwrap().is_empty());
}

#[test]
fn the_index_is_that_of_a_store_which_never_had_the_removed_items() {
    let short = Clip::moving(5, 0.3).video();
    let add = |db: &Db, numbers: &mut dyn Iterator<Item = u32>| {
        change(db, |batch| {
            let black = Clip::black(0.3).video();
            for number in numbers {
                batch.insert(
                    number.to_string(),
                    remuxed(if number % 50 == 1 { &short } else { &black }, number, |_| ()),
                )?;
            }
            Ok(())
        });
        Ok(())
    };
    let fresh =
        Bench::new(&prepared(Space::video(), |db| add(db, &mut (1..600).filter(|number| number % 10 != 0))));
    let used = Bench::new(&prepared(Space::video(), |db| add(db, &mut (1..600))));
    let (db, other) = (used.db(), used.db());
    let found = |db: &Db| db.read().unwrap().search(&short).run().unwrap().len();
    assert_eq!(found(&other), 12);
    change(&db, |batch| (10..600).step_by(10).try_for_each(|number| batch.remove(number.to_string())));
    let old = other.read().unwrap();
    db.compact().unwrap();
    fresh.db().compact().unwrap();

    let index = |bench: &Bench| ["model", "keys", "lists"].map(|stem| bench.bytes(stem));
    assert!(index(&used) == index(&fresh));
    assert_eq!((found(&other), old.search(&short).run().unwrap().len()), (12, 12));
}

#[test]
fn what_others_commit_meanwhile_is_kept() {
    let changes = |db: &Db, step: usize| {
        let mut batch = db.write().unwrap();
        match step % 7 {
            0 => batch
                .replace(Occurrence::new("new").at(Place::new(format!("/{step}"), "new"), STAMP), video(4)),
            1 => batch.mark("new", "1", [Verdict::Same, Verdict::Different][step % 2]),
            2 => batch.set_metadata("0", Metadata::from([("step".into(), (step as u32).into())])),
            3 => batch.keep("new").and_then(|()| batch.set_retired("0", step.is_multiple_of(2))),
            4 => batch.replace("3", remuxed(&video(3), step as u32, |_| ())),
            5 => batch.remove("new"),
            _ => batch.replace(format!("twin {}", step % 3), video(2)),
        }
        .and_then(|()| batch.commit_deferred())
        .unwrap();
    };
    let (bench, undisturbed) = (Bench::new(&VIDEOS), Bench::new(&VIDEOS).db());
    let (other, steps) = (bench.db().with_write_timeout(Duration::ZERO), std::sync::Mutex::new(0));
    let (old, calls) = (other.read().unwrap(), AtomicUsize::new(0));
    bench
        .db()
        .compact_with(|_| {
            let mut steps = steps.lock().unwrap();
            // The turn is taken only for the last round.
            if calls.fetch_add(1, Ordering::Relaxed) % 3 == 0 && other.write().map(drop).is_ok() {
                changes(&other, *steps);
                *steps += 1;
            }
            ControlFlow::Continue(())
        })
        .unwrap();
    let steps = *steps.lock().unwrap();
    assert!(steps > 14, "{steps}");
    changes(&other, steps);
    (0..=steps).for_each(|step| changes(&undisturbed, step));
    for db in [&other, &undisturbed] {
        db.maintain().unwrap();
    }
    assert_eq!(items(&other).unwrap(), items(&undisturbed).unwrap());
    let clusters = |db: &Db| listed(&db.read().unwrap().clusters().unwrap());
    assert_eq!(clusters(&other), clusters(&undisturbed));
    assert_eq!(bench.verify().damage, []);
    assert!(matches!(old.content("3"), Ok(Content::Video(stored)) if stored.facts() == video(3).facts()));
}

#[test]
fn a_cancelled_compaction_leaves_the_store_as_it_was() {
    let bench = Bench::new(&VIDEOS);
    let (names, before) = (bench.names(STORE), answers(&bench.db()).unwrap());
    for stage in [CareStage::Reading, CareStage::Copying, CareStage::Indexing] {
        let outcome = bench.db().compact_with(|it| match it.stage == stage {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        });
        assert!(matches!(outcome, Err(Error::Cancelled)), "{stage:?}");
        assert_eq!((&bench.names(STORE), &answers(&bench.db()).unwrap()), (&names, &before));
    }
}

#[test]
fn too_little_room_and_damage_are_refused_before_anything_is_written() {
    let bench = Bench::new(&sets(6));
    bench.0.set_room(Some(100_000));
    let before = bench.files();
    assert!(matches!(bench.db().compact(), Err(Error::NoRoom { free_bytes: 100_000, .. })));
    assert_eq!(bench.files(), before);

    bench.0.set_room(None);
    bench.edit("points", |bytes| bytes[500] ^= 1);
    let before = bench.files();
    assert!(bench.db().compact().is_err_and(|error| error.to_string().contains("simdb repair")));
    assert_eq!((bench.files(), bench.names(STORE).len()), (before, 3));
}

#[test]
fn the_names_of_coordinates_that_come_meanwhile_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let db = Db::create(folder.path(), Space::euclidean(2)).unwrap();
    let mut batch = db.write().unwrap();
    batch.insert("a", PointSet::from_rows(&[[1.0, 2.0]]).unwrap()).and_then(|()| batch.commit()).unwrap();
    let (mut names, once) = (Coordinates::default(), Once::new());
    names.arrange(&["x".into(), "y".into()], []).unwrap();
    let name_them = || {
        let mut batch = db.write().unwrap();
        batch.set_coordinates(&names).and_then(|()| batch.commit_deferred()).unwrap();
    };
    db.compact_with(|progress| {
        if progress.stage == CareStage::Copying {
            once.call_once(name_them);
        }
        ControlFlow::Continue(())
    })
    .unwrap();
    assert_eq!(db.read().unwrap().coordinates().unwrap(), names);
}
