//! `scale glance COUNT [FOLDER]`: how quickly the index names the right item. With a folder, it leaves its points and
//! queries there, for tools/index_speed.py to give to the peers.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use simdb::{Db, Search, Snapshot, internals};

use super::{Query, index_as_grown, pools, queries, timed};
use crate::Result;
use crate::generator::{Archive, Edit, Items, SEED, Upkeep, store};

const KINDS: [(&str, f32); 2] = [("whole", f32::INFINITY), ("excerpt", 4.0)];
const QUERY_COUNT: usize = 2000;

/// Comparing pictures takes so much longer that fewer queries do.
const VERIFIED_COUNT: usize = 300;

/// The time is that of the quickest pass.
const PASSES: usize = 5;

pub fn run(arguments: &[String]) -> Result<()> {
    let item_count = arguments.first().ok_or("give a count of items")?.parse()?;
    let archive = Archive::new(SEED, item_count);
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
    let glance = |search: Search| Ok(search.glance()?.pop().map(|found| found.name));
    let verify = |search: Search| Ok(search.run()?.pop().map(|found| found.name));
    for (kind, queries) in &kinds {
        measure(&format!("simdb | {} | {kind}", cost(&db)?), &archive, &db.read()?, queries, PASSES, glance)?;
    }
    index_as_grown(&db, item_count)?;
    for (kind, queries) in &kinds {
        measure(&format!("simdb, as grown | | | {kind}"), &archive, &db.read()?, queries, PASSES, glance)?;
        let label = format!("simdb, with a verdict | | | {kind}");
        measure(&label, &archive, &db.read()?, &queries[..VERIFIED_COUNT], 1, verify)?;
    }
    arguments.get(1).map_or(Ok(()), |folder| export(folder.as_ref(), &archive, &db.read()?, &kinds))
}

fn measure(
    label: &str,
    archive: &Archive,
    snapshot: &Snapshot,
    queries: &[Query],
    passes: usize,
    ask: impl Fn(Search) -> Result<Option<simdb::Name>> + Sync,
) -> Result<()> {
    for pool in pools()? {
        let pass = || queries.par_iter().map(|query| ask(snapshot.search(&query.video).top(1))).collect();
        let passes = (0..passes).map(|_| timed(|| -> Result<Vec<_>> { pool.install(pass) }));
        let (answers, time) = passes.min_by_key(|(_, time)| *time).ok_or("no pass")?;
        let groups = answers?.into_iter().map(|name| Some(archive.group(archive.number(&name?)?)));
        let right = groups.zip(queries).filter(|(group, query)| *group == Some(query.group)).count();
        let (count, threads) = (queries.len() as f64, pool.current_num_threads());
        println!(
            "| {label} | {threads} | default | {:.4} | {:.0} |",
            right as f64 / count,
            count / time.as_secs_f64()
        );
    }
    Ok(())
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
