//! The index of `hsv712` against a scan of all signatures, and how its costs grow with the store.
//!
//! - `signatures [SMALL LARGE]` grows two stores of generated items, and searches them.
//! - `signatures search [SMALL LARGE]` searches the stores that this left.
//! - `signatures real STORE QUERIES` searches one store of `hsv712` for the videos of another.

mod race;

use std::fs;
use std::path::PathBuf;

use rayon::prelude::*;
use simdb::{Content, Db, Video};

use self::race::Race;
use crate::Result;
use crate::clock::{each_us, timed};
use crate::generator::{Archive, Colours, Edit, Items, Random, folder, seed};

const SIZES: [usize; 2] = [5_000, 50_000];

/// A store grows by commits of this many items.
const COMMIT_ITEMS: usize = 500;

/// The commits that stand for the cost of an insertion at a store's full size.
const LAST_COMMITS: usize = 2;

const QUERIES: usize = 600;

pub fn run(arguments: &[String]) -> Result<()> {
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let (grows, sizes) = match &arguments[..] {
        ["real", store, queries] => return real(store, queries),
        ["search", sizes @ ..] => (false, sizes),
        sizes => (true, sizes),
    };
    let sizes = if let [small, large] = sizes { [small.parse()?, large.parse()?] } else { SIZES };
    let (mut growth, mut query_us) = (Vec::new(), Vec::new());
    for size in sizes {
        if grows {
            growth.push(grow(size)?);
        }
        println!("\n{size} items\n");
        let race = Race::run(&Db::open(path(size)?)?.read()?, &queries(size))?;
        query_us.push([race.search_us, race.search_us - race.signing_us]);
    }

    println!("\n| µs | {} items | {} items | Growth |\n| --- | --- | --- | --- |", sizes[0], sizes[1]);
    let row = |name: &str, [small, large]: [f64; 2]| {
        println!("| {name} | {small:.0} | {large:.0} | {:.2}× |", large / small);
    };
    for (at, name) in ["A query, one thread", "The same without signing it"].into_iter().enumerate() {
        row(name, [query_us[0][at], query_us[1][at]]);
    }
    let names = [
        "An insertion with its edges, of the last 1,000",
        "The same, of all since the store was empty",
        "Listing all clusters, for each item",
    ];
    for (at, name) in names.into_iter().enumerate().filter(|_| grows) {
        row(name, [growth[0][at], growth[1][at]]);
    }
    Ok(())
}

fn path(size: usize) -> Result<PathBuf> {
    Ok(folder()?.join(format!("signatures-{}-{size}", seed())))
}

/// Microseconds for each item, on all threads: to commit the last ones, to commit all, and to cluster.
fn grow(size: usize) -> Result<[f64; 3]> {
    let (items, path) = (Colours(Archive::new(seed(), size)), path(size)?);
    if path.exists() {
        fs::remove_dir_all(&path)?;
    }
    let db = Db::create(path, items.space())?;
    let mut commits_us = Vec::new();
    for first in (0..size).step_by(COMMIT_ITEMS) {
        let contents: Vec<_> =
            (first..first + COMMIT_ITEMS).into_par_iter().map(|item| items.content(item)).collect();
        let (outcome, time) = timed(|| {
            let mut batch = db.write()?;
            (first..)
                .zip(contents)
                .try_for_each(|(item, content)| batch.insert(items.name(item), content))?;
            // A rebuild that the commit leaves to the background counts too.
            batch.commit().and_then(|()| db.maintain())
        });
        commits_us.push(outcome.map(|()| each_us(time, COMMIT_ITEMS))?);
    }
    let (clusters, listing) = timed(|| db.read()?.clusters());
    clusters?;
    let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
    let last = &commits_us[commits_us.len().saturating_sub(LAST_COMMITS)..];
    Ok([mean(last), mean(&commits_us), each_us(listing, size)])
}

/// New copies of stored items, mildly and strongly edited, and strangers, in turn. None is in the store.
fn queries(size: usize) -> Vec<Video> {
    let (archive, mut random) = (Archive::new(seed(), size), Random::new("signature queries", &[seed()]));
    let query = |number: usize| {
        let (item, salt) = (random.below(size), random.key());
        Colours::video_of(match number % 3 {
            0 => archive.histograms_copy_of(item, Edit::Mild, salt),
            1 => archive.histograms_copy_of(item, Edit::Hard, salt),
            _ => archive.histograms_stranger(20.0 / 3.0, salt),
        })
    };
    (0..QUERIES).map(query).collect()
}

fn real(store: &str, queries: &str) -> Result<()> {
    let (queries, mut videos) = (Db::open(queries)?.read()?, Vec::new());
    for item in queries.items() {
        if let Content::Video(video) = queries.content(item?.name)? {
            videos.push(video);
        }
    }
    Race::run(&Db::open(store)?.read()?, &videos).map(drop)
}
