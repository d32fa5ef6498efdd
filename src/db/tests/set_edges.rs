//! The edges of point sets do not depend on who made them, on what was searched, or on what was removed.

use std::ops::ControlFlow;
use std::time::Duration;

use super::sets::{groups, jittered, remove, scattered, store_of};
use crate::db::maintenance::Patience;
use crate::points::{Random, fixtures::noise};
use crate::{ClusterOptions, Db, Error, PointSet, Space};

#[test]
fn the_last_few_of_an_indexed_crowd_stay_together() {
    let mut random = Random::new(8);
    let mut sets: Vec<_> = (0..800).map(|_| scattered(&mut random, 3.0)).collect();
    (300..700).for_each(|number| sets[number] = jittered(&mut random, &sets[300], 0.01));
    let (_folder, db) = store_of(&sets, 800);
    remove(&db, (300..700).filter(|number| number % 80 != 0));
    let options = ClusterOptions { threshold: Some(0.05), ..ClusterOptions::default() };
    for _ in 0..2 {
        assert_eq!(
            groups(db.read().unwrap().clusters_with(&options)),
            [[320, 400, 480, 560, 640].into()].into()
        );
        db.compact().unwrap();
    }
}

#[test]
fn searches_before_maintenance_change_no_edge() {
    const DIMENSION: usize = 200;
    let mut random = Random::new(9);
    let set = |_| PointSet::from_flat(noise(&mut random, DIMENSION), DIMENSION).unwrap();
    let sets = Vec::from_iter((0..150).map(set));
    // So many searches of all sets pay for a tree in memory.
    let [unsearched, searched] = [0, 100].map(|search_count| {
        let folder = tempfile::tempdir().unwrap();
        let db = Db::create(folder.path(), Space::euclidean(DIMENSION)).unwrap();
        let mut batch = db.write().unwrap();
        (0..).zip(&sets).for_each(|(number, set)| batch.insert(format!("{number}"), set.clone()).unwrap());
        batch.commit_deferred().unwrap();
        for query in &sets[..search_count] {
            db.read().unwrap().search(query).top(sets.len()).run().unwrap();
        }
        db.maintain().unwrap();
        db.read().unwrap().edges().unwrap()
    });
    assert!(unsearched == searched);
}

#[test]
fn a_commit_leaves_long_work_to_the_background_with_the_same_results() {
    let mut random = Random::new(7);
    let sets: Vec<_> = (0..300).map(|_| scattered(&mut random, 3.0)).collect();
    let expected = store_of(&sets, 300).1.read().unwrap().edges().unwrap();
    // In the first round it is behind another maintainer's backlog, and in the second behind a build.
    for is_building in [false, true] {
        let (folder, db) = store_of(&sets[..20], 20);
        let batch_of = |numbers: std::ops::Range<usize>| {
            let mut batch = db.write().unwrap();
            numbers.for_each(|number| batch.insert(number.to_string(), sets[number].clone()).unwrap());
            batch
        };
        batch_of(20..299).commit_deferred().unwrap();
        if is_building {
            let until_matched = |_| match db.read().unwrap().info().unwrap().pending {
                ..256 => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            };
            assert!(matches!(db.maintain_with(until_matched), Err(Error::Cancelled)));
        }
        // With the lock taken, a commit that waited would never return.
        let lock = db.shared.store.try_lock().unwrap().unwrap();
        if is_building {
            batch_of(299..300).commit_deferred().unwrap();
            db.maintain_or_hand_over(Patience { points: 1000, ..Patience::ENDLESS }, &|_| {
                std::ops::ControlFlow::Continue(())
            })
            .unwrap();
        } else {
            batch_of(299..300).commit().unwrap();
        }
        assert_eq!(db.read().unwrap().info().unwrap().pending, if is_building { 44 } else { 280 });
        assert_eq!(db.read().unwrap().search(&sets[299]).top(1).run().unwrap()[0].name, "299");

        drop((lock, db));
        let snapshot = Db::open(folder.path()).unwrap().read().unwrap();
        assert_eq!((snapshot.info().unwrap().pending, snapshot.edges().unwrap()), (0, expected.clone()));
    }
}

#[test]
fn the_background_waits_for_its_turn_even_if_its_handle_would_not() {
    let mut random = Random::new(10);
    let (folder, db) = store_of(&[scattered(&mut random, 3.0)], 1);
    let db = db.with_write_timeout(Duration::ZERO);
    let mut batch = db.write().unwrap();
    batch.insert("waiting", scattered(&mut random, 3.0)).unwrap();
    batch.commit_deferred().unwrap();

    let batch = db.write().unwrap();
    db.deputy.ask(&db).unwrap();
    // Lets it come to ask for the turn. It has to succeed however far it has come.
    std::thread::sleep(Duration::from_millis(300));
    drop(batch);
    drop(db);
    assert_eq!(Db::open(folder.path()).unwrap().read().unwrap().info().unwrap().pending, 0);
}
