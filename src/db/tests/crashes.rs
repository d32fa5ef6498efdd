//! Power losses, kills and failing calls, at every call of creation, commit and maintenance.

use std::path::Path;

use super::answers::items;
use super::fixtures::{INDEXED, VIDEOS, add_dead, after, fill_block, set, sets, video};
use super::ordeal::{Ordeal, Process, STORE};
use crate::db::{Db, Occurrence, Result, Verdict};
use crate::picture::Video;
use crate::picture::synthetic::Clip;
use crate::points::Space;
use crate::store::{Moment, SimulatedDisk};

fn change_sets(process: &Process) -> Result<()> {
    let mut batch = process.db()?.write()?;
    batch.replace(Occurrence::new("new").with("label", "a"), set(10, 200))?;
    batch.replace("1", set(11, 3))?;
    if batch.item("2")?.is_some() {
        batch.remove("2")?;
    }
    batch.commit()
}

fn change_videos(process: &Process) -> Result<()> {
    let mut batch = process.db()?.write()?;
    batch.replace("new", video(4))?;
    // A second run would stack a second verdict.
    if batch.verdict("new", "1")?.is_none() {
        batch.mark("new", "1", Verdict::Different)?;
    }
    batch.commit()
}

fn maintain(process: &Process) -> Result<()> {
    process.db()?.maintain()
}

#[test]
fn a_creation_is_whole_or_can_be_run_again() {
    for space in [Space::euclidean(2), Space::video()] {
        Ordeal::new(&SimulatedDisk::default().now(), &|process| process.create(space.clone())).pass(1000);
    }
}

#[test]
fn a_batch_of_sets_is_whole_or_absent() {
    Ordeal::new(&sets(6), &change_sets).pass(3000);
}

#[test]
fn so_is_one_that_is_written_out_early_and_makes_the_catalog_grow() {
    let job = |process: &Process| {
        let mut batch = process.db()?.write()?;
        batch.replace(Occurrence::new("large").with("note", "a".repeat(600_000)), set(0, 1))?;
        (0..20).try_for_each(|number| batch.replace(number.to_string().repeat(2000), set(number, 1)))?;
        batch.replace("large", set(0, 1))?;
        batch.commit()
    };
    Ordeal::new(&sets(2), &job).rerun_at_one_call_in(3).pass(300);
}

#[test]
fn so_is_one_that_follows_a_crash() {
    let process = Process::on(sets(6).after_kill());
    let (outcome, moments) = process.disk.record(|| {
        let mut batch = process.db()?.write()?;
        batch.insert("earlier", set(20, 500))?;
        batch.commit()
    });
    outcome.unwrap();
    let syncs = moments.iter().filter(|moment| moment.call.contains("sync")).cloned();
    for (seed, moment) in (0..).zip(syncs.chain([process.disk.now()])) {
        Ordeal::new(&moment.after_power_loss(seed).now(), &change_sets).pass(300);
    }
}

#[test]
fn a_batch_of_videos_and_its_maintenance_are_whole_or_absent() {
    Ordeal::new(&VIDEOS, &change_videos).rerun_at_one_call_in(5).pass(1000);
}

#[test]
fn the_first_segment_is_whole_or_built_again() {
    Ordeal::new(&after(&VIDEOS, fill_block), &maintain).rerun_at_one_call_in(9).pass(500);
}

#[test]
fn a_new_model_takes_the_place_of_the_old_files_in_one_step() {
    let black = Clip::black(10.0).video();
    let long = Video::new(black.facts().clone(), black.thumbnails().repeat(280)).unwrap();
    let start = after(&INDEXED, |db| add_dead(db, [long]));
    let names = |moment: &Moment| moment.after_kill().shared().list(Path::new(STORE)).unwrap();
    let model = names(&start).into_iter().find(|name| name.starts_with("model")).unwrap();
    assert!(!names(&after(&start, Db::maintain)).contains(&model));
    Ordeal::new(&start, &maintain).rerun_at_one_call_in(9).pass(500);
}

#[test]
fn without_any_one_of_its_syncs_the_store_fails_these_tests() {
    let unindexed = after(&VIDEOS, fill_block);
    let commit = ["points-0001.col", "thumbnails-0001.col", "catalog.redb"].map(|name| (name, &*VIDEOS));
    for (suffix, start) in commit.into_iter().chain([("lists-0002.col", &unindexed), (STORE, &unindexed)]) {
        let careless = |process: &Process| {
            process.disk.ignore_syncs_of(suffix);
            change_videos(process)
        };
        let finding = Ordeal::new(start, &careless).lose_power_only(400).expect_err(suffix);
        assert!(finding.contains("is damaged") || finding.contains("a commit is lost"), "{finding}");
    }
}

#[test]
fn a_full_disk_is_named_and_leaves_the_last_commit() {
    let mut refusals = 0;
    for room_bytes in (0..20).map(|step| step * step * 100) {
        let process = Process::on(VIDEOS.after_kill());
        let before = items(process.db().unwrap()).unwrap();
        process.disk.set_room(Some(room_bytes));
        let add = || {
            let mut batch = process.db()?.write()?;
            batch.insert("new".repeat(5000), video(4))?;
            batch.commit_deferred()
        };
        let Err(error) = add() else { continue };
        refusals += 1;
        assert!(error.to_string().contains("make room"), "{error}");
        assert_eq!(items(process.db().unwrap()).unwrap(), before);
        process.disk.set_room(None);
        add().unwrap();
    }
    assert!(refusals >= 10, "{refusals}");
}
