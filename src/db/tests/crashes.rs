//! Power losses, kills and failing calls, at every call of creation, commit and maintenance.

use super::ordeal::{Ordeal, Process, STORE, prepared};
use crate::db::{Db, Occurrence, Result};
use crate::points::{PointSet, Space};
use crate::store::{Moment, SimulatedDisk};

pub(in crate::db) fn set(number: usize, point_count: usize) -> PointSet {
    let rows: Vec<_> = (0..point_count).map(|row| [number as f32, row as f32]).collect();
    PointSet::from_rows(&rows).unwrap()
}

/// A store of a few plain sets, made in two commits.
pub(in crate::db) fn sets() -> Moment {
    prepared(Space::euclidean(2), |db| {
        [0..3, 3..6].into_iter().try_for_each(|mut numbers| {
            let mut batch = db.write()?;
            numbers.try_for_each(|number| batch.insert(number.to_string(), set(number, 20)))?;
            batch.commit()
        })
    })
}

fn change_sets(process: &Process) -> Result<()> {
    let mut batch = process.db()?.write()?;
    batch.replace(Occurrence::new("new").with("label", "a"), set(10, 200))?;
    batch.replace("1", set(11, 3))?;
    if batch.item("2")?.is_some() {
        batch.remove("2")?;
    }
    batch.commit()
}

#[test]
fn a_creation_is_whole_or_can_be_run_again() {
    for space in [Space::euclidean(2), Space::video()] {
        Ordeal::new(&SimulatedDisk::default().now(), &|process| process.create(space.clone())).pass(1000);
    }
}

#[test]
fn a_batch_of_sets_is_whole_or_absent() {
    Ordeal::new(&sets(), &change_sets).pass(3000);
}

#[test]
fn without_one_of_its_syncs_a_commit_can_be_lost() {
    for suffix in ["points-0001.col", "catalog.redb"] {
        let careless = |process: &Process| {
            process.disk.ignore_syncs_of(suffix);
            change_sets(process)
        };
        assert!(Ordeal::new(&sets(), &careless).lose_power(500).is_err(), "{suffix}");
    }
}

#[test]
fn a_full_disk_leaves_the_last_commit() {
    let process = Process::on(sets().after_kill());
    process.disk.set_room(Some(100));
    let error = change_sets(&process).unwrap_err().to_string();
    assert!(error.contains("make room"), "{error}");
    process.disk.set_room(None);
    change_sets(&process).unwrap();
    Db::open_on(process.disk.shared(), STORE.as_ref()).unwrap();
}
