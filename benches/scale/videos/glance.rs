//! `scale glance COUNT [FOLDER]`: how quickly the index names the right item. With a folder, it leaves its points and
//! queries there, for tools/index_speed.py to give to the peers.

use std::fs;
use std::path::Path;

use simdb::{Db, Name, Search, Snapshot, internals};

use super::{Query, index_as_grown, queries};
use crate::Result;
use crate::clock::{pools, timed};
use crate::generator::{Archive, Edit, Items, Upkeep, seed, store};

const KINDS: [(&str, f32); 2] = [("whole", f32::INFINITY), ("excerpt", 4.0)];
const QUERY_COUNT: usize = 2000;

/// Comparing pictures takes so much longer that fewer queries do.
const VERIFIED_COUNT: usize = 200;

/// The time is that of the quickest pass.
const PASSES: usize = 10;

const RECALL: f32 = 0.99;
const SETTINGS: [f32; 7] = [0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98];

/// Each query's answer.
type Names = Vec<Option<Name>>;

pub fn run(arguments: &[String]) -> Result<()> {
    let item_count = arguments.first().ok_or("give a count of items")?.parse()?;
    let archive = Archive::new(seed(), item_count);
    let db = store(&archive, Upkeep::Deferred)?;
    let kinds = KINDS
        .map(|(kind, seconds)| (kind, queries(&archive, item_count, (Edit::Mild, seconds), QUERY_COUNT)));

    println!("| Index | Build, s | MB | Queries | Threads | Setting | Recall | Queries a second |");
    println!("| --- | --- | --- | --- | --- | --- | --- | --- |");
    let (built, build_time) = timed(|| internals::index_afresh(&db, &[item_count as u32]));
    built?;
    let cost = |db: &Db| -> Result<_> {
        Ok(format!("{:.2} | {:.1}", build_time.as_secs_f64(), db.read()?.info()?.index_bytes as f64 / 1e6))
    };
    for (kind, queries) in &kinds {
        glance(&format!("simdb | {} | {kind}", cost(&db)?), &archive, &db.read()?, queries)?;
    }
    index_as_grown(&db, item_count)?;
    let snapshot = db.read()?;
    for (kind, queries) in &kinds {
        glance(&format!("simdb, as grown | | | {kind}"), &archive, &snapshot, queries)?;
        let queries = &queries[..VERIFIED_COUNT];
        let search = || {
            let outcomes = Search::run_all(queries.iter().map(|query| snapshot.search(&query.video).top(1)));
            outcomes.into_iter().map(|hits| Ok(hits?.pop().map(|hit| hit.name))).collect()
        };
        measure([&format!("simdb, with a verdict | | | {kind}"), "default"], &archive, queries, 1, search)?;
    }
    arguments.get(1).map_or(Ok(()), |folder| export(folder.as_ref(), &archive, &db.read()?, &kinds))
}

/// At the usual recall, and then at the lowest setting that still reaches it, as the peers are tuned.
fn glance(label: &str, archive: &Archive, snapshot: &Snapshot, queries: &[Query]) -> Result<()> {
    let ask = |recall| -> Result<Names> {
        let found = snapshot.glance(queries.iter().map(|query| &query.video), recall)?;
        Ok(found.into_iter().map(|found| found.map(|found| found.name)).collect())
    };
    let is_enough =
        |&setting: &f32| ask(setting).is_ok_and(|names| recall(archive, queries, names) >= RECALL);
    for setting in [RECALL].into_iter().chain(SETTINGS.into_iter().find(is_enough)) {
        measure([label, &format!("recall {setting}")], archive, queries, PASSES, || ask(setting))?;
    }
    Ok(())
}

fn measure(
    [label, setting]: [&str; 2],
    archive: &Archive,
    queries: &[Query],
    passes: usize,
    ask: impl Fn() -> Result<Names> + Sync,
) -> Result<()> {
    for pool in pools()? {
        let passes = (0..passes).map(|_| timed(|| pool.install(&ask)));
        let (names, time) = passes.min_by_key(|(_, time)| *time).ok_or("no pass")?;
        let (threads, speed) = (pool.current_num_threads(), queries.len() as f64 / time.as_secs_f64());
        println!(
            "| {label} | {threads} | {setting} | {:.4} | {speed:.0} |",
            recall(archive, queries, names?)
        );
    }
    Ok(())
}

fn recall(archive: &Archive, queries: &[Query], names: Names) -> f32 {
    let groups = names.into_iter().map(|name| Some(archive.group(archive.number(&name?)?)));
    groups.zip(queries).filter(|(group, query)| *group == Some(query.group)).count() as f32
        / queries.len() as f32
}

/// For the store and for each kind of query: the points, and for each its number and its group, as 4-byte numbers.
fn export(folder: &Path, archive: &Archive, snapshot: &Snapshot, kinds: &[(&str, Vec<Query>)]) -> Result<()> {
    let write = |stem: &str, sets: Vec<(usize, Vec<i8>)>| -> Result<()> {
        let owner = |(number, (group, points)): (usize, &(usize, Vec<i8>))| {
            std::iter::repeat_n([number as u32, *group as u32], points.len() / snapshot.space().dimension)
        };
        let owners: Vec<_> = sets.iter().enumerate().flat_map(owner).collect();
        fs::write(folder.join(stem).with_extension("owners"), bytemuck::cast_slice(&owners))?;
        let points: Vec<_> = sets.into_iter().flat_map(|(_, points)| points).collect();
        Ok(fs::write(folder.join(stem).with_extension("points"), bytemuck::cast_slice(&points))?)
    };
    let stored = |item| Ok((archive.group(item), internals::listed_points_of(snapshot, item as u32)?));
    write("stored", (0..archive.item_count()).map(stored).collect::<Result<_>>()?)?;
    for (kind, queries) in kinds {
        write(
            kind,
            queries.iter().map(|query| (query.group, internals::listed_points(&query.video))).collect(),
        )?;
    }
    Ok(())
}
