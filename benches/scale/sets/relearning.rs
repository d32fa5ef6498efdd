//! How long commits and searches take while the model is learned again and the whole index is rebuilt.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, thread};

use simdb::{Db, internals};

use super::{commit, grown_store, named_sets, quantile_ms, query, scratch_copy};
use crate::Result;
use crate::clock::timed;

/// The writer and the reader each rest this long between calls.
const PAUSE: Duration = Duration::from_millis(5);
/// Short sets close a block at this count, and the model is due when the points have grown so many times.
const BLOCK_SETS: usize = 256;
const GROWTH: usize = 4;
/// The points of the commits before that, at least.
const LEAD_POINTS: usize = 10_000;

/// The times of the calls before the rebuild, and during it.
type Times = [Vec<Duration>; 2];

pub fn run(count: usize) -> Result<()> {
    let (db, _scratch) = scratch_copy(&grown_store(count)?)?;
    make_nearly_due(&db, count)?;
    let (is_rebuilding, is_over) = (AtomicBool::new(false), AtomicBool::new(false));
    let (written, searches) = thread::scope(|scope| {
        let reader = scope.spawn(|| search(&db, count, &is_rebuilding, &is_over));
        let written = write(&db, count, &is_rebuilding);
        is_over.store(true, Relaxed);
        (written, reader.join().or(Err("the reader panicked")))
    });
    let ((commits, rebuild), searches) = (written?, searches??);

    println!(
        "| {count} sets, rebuilt in {:.1} s | Calls | Median, ms | 99th percentile | Worst |",
        rebuild.as_secs_f64()
    );
    println!("| --- | ---: | ---: | ---: | ---: |");
    for (name, times) in [("Commit of one set", commits), ("Snapshot and top 10", searches)] {
        for (when, times) in ["before", "meanwhile"].into_iter().zip(times) {
            let [median, high, worst] = [0.5, 0.99, 1.0].map(|share| quantile_ms(&times, share));
            println!("| {name}, {when} | {} | {median:.1} | {high:.1} | {worst:.1} |", times.len());
        }
    }
    Ok(())
}

/// Gives the store the model that it would have learned at just over a quarter of its points.
fn make_nearly_due(db: &Db, count: usize) -> Result<()> {
    let snapshot = db.read()?;
    let (goal, mut points, mut learned) = ((snapshot.info()?.points as usize + LEAD_POINTS) / GROWTH, 0, 0);
    for item in snapshot.items() {
        if points >= goal && learned % BLOCK_SETS == 0 {
            break;
        }
        (points, learned) = (points + item?.point_count, learned + 1);
    }
    drop(snapshot);
    Ok(internals::index_afresh(db, &[learned as u32, count as u32])?)
}

/// Plain commits, until the old model is gone and maintenance has caught up.
fn write(db: &Db, count: usize, is_rebuilding: &AtomicBool) -> Result<(Times, Duration)> {
    let old = models(db)?;
    let (mut times, mut started) = (Times::default(), None);
    for number in count.. {
        let sets = named_sets(number..number + 1);
        let (outcome, time) = timed(|| commit(db, &sets));
        outcome?;
        let (info, models) = (db.read()?.info()?, models(db)?);
        let is_behind = info.pending > 0 || info.unindexed >= BLOCK_SETS as u64;
        // A large merge is left to the background too, and counts with the rebuild.
        let is_now = is_behind || models != old;
        is_rebuilding.store(is_now, Relaxed);
        times[usize::from(is_now)].push(time);
        started = is_now.then(|| started.unwrap_or_else(|| Instant::now() - time));
        if !is_behind && !models.iter().any(|model| old.contains(model)) {
            break;
        }
        thread::sleep(PAUSE);
    }
    Ok((times, started.map(|it| it.elapsed()).unwrap_or_default()))
}

fn search(db: &Db, count: usize, is_rebuilding: &AtomicBool, is_over: &AtomicBool) -> Result<Times> {
    let mut times = Times::default();
    for query in (0..).map(|number| query(count, number)).take_while(|_| !is_over.load(Relaxed)) {
        let (hits, time) = timed(|| db.read()?.search(&query).top(10).run());
        hits?;
        times[usize::from(is_rebuilding.load(Relaxed))].push(time);
        thread::sleep(PAUSE);
    }
    Ok(times)
}

fn models(db: &Db) -> Result<Vec<String>> {
    let names = fs::read_dir(db.path())?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    names.filter(|name: &Result<String>| !name.as_ref().is_ok_and(|it| !it.starts_with("model-"))).collect()
}
