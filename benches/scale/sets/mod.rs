//! `scale sets [COUNT [PART...]]`: a store of a million short sets, against one of a tenth as many.
//!
//! The bulk of these stores is indexed but not matched. All that is timed as an insertion is matched.

mod child;
mod growth;
mod memory;
mod relearning;
mod upkeep;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use simdb::{Db, PointSet};
use tempfile::TempDir;

use crate::Result;
use crate::generator::{Items, Random, ShortSets, Upkeep, folder, seed, store};
use crate::videos::index_as_grown;

const DEFAULT_COUNT: usize = 1_000_000;

/// Each takes the count of sets.
type Part = fn(usize) -> Result<()>;

const PARTS: [(&str, Part); 4] = [
    ("growth", growth::run),
    ("memory", memory::run),
    ("relearning", relearning::run),
    ("upkeep", upkeep::run),
];

pub fn run(arguments: &[String]) -> Result<()> {
    let (count, names) = match arguments {
        [first, rest @ ..] if first == child::NAME => return child::run(rest),
        [count, names @ ..] => (count.parse()?, names),
        [] => (DEFAULT_COUNT, arguments),
    };
    if let Some(unknown) = names.iter().find(|name| PARTS.iter().all(|(known, _)| known != name)) {
        return Err(format!("{unknown} is none of {}", PARTS.map(|(name, _)| name).join(", ")).into());
    }
    for (_, run) in PARTS.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|it| it == name)) {
        run(count)?;
        println!();
    }
    Ok(())
}

fn sets(count: usize) -> ShortSets {
    ShortSets::new(seed(), count)
}

/// The kept store of so many sets, indexed as if it had grown.
fn grown_store(count: usize) -> Result<Db> {
    let db = store(&sets(count), Upkeep::Deferred)?;
    // Once a run, so that it is the index of this build.
    static INDEXED: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
    if INDEXED.lock().is_ok_and(|mut counts| counts.insert(count)) {
        index_as_grown(&db, count)?;
    }
    Ok(db)
}

/// A copy to write to.
fn scratch_copy(db: &Db) -> Result<(Db, TempDir)> {
    let scratch = tempfile::tempdir_in(folder()?)?;
    db.backup(scratch.path())?;
    Ok((Db::open(scratch.path())?, scratch))
}

/// A new near-copy of any of the stored sets.
fn query(count: usize, number: usize) -> PointSet {
    sets(count).copy_of(Random::new("query", &[number as u64]).below(count), number as u64)
}

fn named_sets(numbers: Range<usize>) -> Vec<(String, PointSet)> {
    let sets = sets(numbers.end);
    numbers.map(|number| (sets.name(number), sets.set(number))).collect()
}

/// One batch, with its maintenance.
fn commit(db: &Db, sets: &[(String, PointSet)]) -> Result<()> {
    let mut batch = db.write()?;
    sets.iter().try_for_each(|(name, set)| batch.insert(name, set.clone()))?;
    Ok(batch.commit()?)
}

/// The time that this share of the others do not exceed.
fn quantile_ms(times: &[Duration], share: f64) -> f64 {
    let mut times = times.to_vec();
    times.sort_unstable();
    let rank = (share * times.len() as f64).ceil() as usize;
    times.get(rank.saturating_sub(1)).map_or(f64::NAN, |time| time.as_secs_f64() * 1e3)
}

/// A table of two columns and their ratio.
fn print_heading([first, second]: [String; 2]) {
    println!("| | {first} | {second} | Ratio |\n| --- | ---: | ---: | ---: |");
}

fn print_row(name: &str, [first, second]: [f64; 2]) {
    let digits = if first < 100.0 { 3 } else { 0 };
    println!("| {name} | {first:.digits$} | {second:.digits$} | {:.2} |", second / first);
}
