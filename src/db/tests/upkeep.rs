//! Power losses, kills and failing calls, at every call of compaction, merge, backup and repair.

use std::ops::ControlFlow;
use std::path::Path;

use super::fixtures::{INDEXED, VIDEOS, after, set, sets, video};
use super::ordeal::{Ordeal, Process, STORE};
use crate::db::{Content, Db, Error, Result};
use crate::store::{Moment, StoreError};

const OTHER: &str = "/elsewhere/store";

/// With videos these jobs are slow, and make the calls that they make with sets. It is odd, so that every kind
/// of failure has its turn.
const VIDEO_INTERVAL: usize = 19;

#[test]
fn a_compaction_switches_in_one_step() {
    let with_waste = after(&sets(6), |db| {
        let mut batch = db.write()?;
        batch.remove("3")?;
        batch.commit()
    });
    let compact = |process: &Process| process.db()?.compact().map(drop);
    Ordeal::new(&with_waste, &compact).pass(2000);
    Ordeal::new(&INDEXED, &compact).rerun_at_one_call_in(VIDEO_INTERVAL).pass(500);
}

#[test]
fn a_merge_can_be_run_again() {
    let merge = |start: &Moment, contents: [Content; 2], interval, case_count| {
        let start = after(start, |db| {
            let other = Db::create_on(db.shared.store.disk(), OTHER.as_ref(), db.space().clone())?;
            let mut batch = other.write()?;
            ["1", "new"]
                .into_iter()
                .zip(contents)
                .try_for_each(|(name, content)| batch.insert(name, content))?;
            batch.commit()
        });
        let job = |process: &Process| {
            process.db()?.merge(&Db::open_on(process.disk.shared(), OTHER.as_ref())?.read()?).map(drop)
        };
        Ordeal::new(&start, &job).rerun_at_one_call_in(interval).pass(case_count);
    };
    merge(&sets(6), [set(50, 3).into(), set(51, 3).into()], 1, 1000);
    merge(&VIDEOS, [video(1).into(), video(4).into()], VIDEO_INTERVAL, 300);
}

#[test]
fn a_backup_is_whole_or_is_no_store() {
    let backup = |process: &Process| match process.db()?.backup(OTHER) {
        Err(Error::Store(StoreError::Exists(_))) => Ok(()),
        outcome => outcome.map(drop),
    };
    Ordeal::of(OTHER, &sets(6), &backup).pass(1000);
    Ordeal::of(OTHER, &INDEXED, &backup).rerun_at_one_call_in(VIDEO_INTERVAL).pass(300);
}

fn repair(process: &Process) -> Result<()> {
    Db::repair_on(process.disk.shared(), STORE.as_ref(), |_| ControlFlow::Continue(())).map(drop)
}

#[test]
fn a_repair_of_a_lost_catalog_can_be_run_again() {
    for (start, interval, case_count) in [(&sets(6), 1, 1000), (&*VIDEOS, VIDEO_INTERVAL, 300)] {
        let (disk, folder) = (start.after_kill(), Path::new(STORE));
        disk.shared().remove(&folder.join("catalog.redb")).unwrap();
        disk.shared().sync_folder(folder).unwrap();
        Ordeal::new(&disk.now(), &repair).rerun_at_one_call_in(interval).pass(case_count);
    }
}

#[test]
fn a_repair_of_a_column_keeps_the_same_items_however_it_is_interrupted() {
    let (disk, column) = (sets(6).after_kill(), Path::new(STORE).join("points-0001.col"));
    let (mut bytes, lost) = (disk.bytes_of(&column), set(4, 4));
    let points = lost.rows().as_bytes();
    let at = bytes.windows(points.len()).position(|window| window == points).unwrap();
    bytes[at] ^= 1;
    disk.overwrite(&column, bytes);
    Ordeal::new(&disk.now(), &repair).pass(1000);
}
