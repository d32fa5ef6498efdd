//! `crowd [ITEMS [copies|intro [THREADS]]]`: what an item costs in a crowd, against among strangers.

use std::collections::BTreeMap;

use rayon::prelude::*;
use simdb::{Db, Name, Space, Video, internals};

use crate::Result;
use crate::clock::{self, timed};
use crate::generator::{Archive, Edit, folder, seed};

const ITEMS: usize = 5000;
const SECONDS: f32 = 10.0;
const INTRO_S: f32 = 4.0;

/// One copy in this many is cropped hard, mirrored, turned or retimed.
const HARD_EVERY: usize = 10;

/// So many are inserted, and then removed, with a commit each.
const SINGLES: usize = 100;

/// The videos with the most matches, which are removed in one commit.
const HUBS: usize = 16;

/// Times are in milliseconds for each item, with its commit and its maintenance.
struct Figures {
    bulk_ms: f64,
    single_ms: f64,
    removal_ms: f64,
    hub_ms: f64,
    matches_each: f64,
    /// The number of clusters and the size of the largest, before the removals and after.
    clusters: [(u64, u64); 2],
}

pub fn run(arguments: &[String]) -> Result<()> {
    let count = arguments.first().map_or(Ok(ITEMS), |count| count.parse())?.max(2 * (SINGLES + HUBS));
    let crowd = arguments.get(1).map_or("copies", String::as_str);
    if !["copies", "intro"].contains(&crowd) {
        return Err(format!("{crowd} is no kind of crowd; name copies or intro").into());
    }
    let pools = match arguments.get(2) {
        Some(threads) => vec![clock::pool(threads.parse()?)?],
        None => clock::pools()?,
    };
    println!(
        "| {count} videos | Threads | In bulk, ms | Ratio | A commit each, ms | Ratio | Removal, ms | Of a hub, ms \
         | Matches each | Clusters (largest) | After removals |\n|{}",
        " --- |".repeat(11)
    );
    let mut baselines = BTreeMap::new();
    for kind in ["different", crowd] {
        let videos = videos(kind, count)?;
        for pool in &pools {
            let threads = pool.current_num_threads();
            let Figures { bulk_ms, single_ms, removal_ms, hub_ms, matches_each, clusters } =
                pool.install(|| measure(&videos))?;
            let (bulk_base, single_base) = *baselines.entry(threads).or_insert((bulk_ms, single_ms));
            let [before, after] = clusters.map(|(count, largest)| format!("{count} ({largest})"));
            println!(
                "| {kind} | {threads} | {bulk_ms:.2} | {:.2} | {single_ms:.2} | {:.2} | {removal_ms:.2} | {hub_ms:.1} \
                 | {matches_each:.1} | {before} | {after} |",
                bulk_ms / bulk_base,
                single_ms / single_base,
            );
        }
    }
    Ok(())
}

fn videos(kind: &str, count: usize) -> Result<Vec<Video>> {
    let archive = Archive::new(seed(), count);
    let original_of = |seconds: f32| {
        let fits =
            |&item: &usize| archive.group(item) == item && (archive.span_s(item).end - seconds).abs() < 0.2;
        (0..usize::MAX).find(fits).ok_or("no original is that long")
    };
    let (original, intro) = (original_of(SECONDS)?, original_of(INTRO_S)?);
    let video = |number: usize| {
        let salt = number as u64;
        let edit = if number % HARD_EVERY == HARD_EVERY - 1 { Edit::Hard } else { Edit::Mild };
        match kind {
            "copies" => Some(archive.copy_of(original, edit, salt)),
            "intro" => internals::joined(
                &archive.copy_of(intro, Edit::Mild, salt),
                &archive.stranger(SECONDS - INTRO_S, salt),
            ),
            _ => Some(archive.stranger(SECONDS, salt)),
        }
    };
    Ok((0..count).into_par_iter().map(video).collect::<Option<_>>().ok_or("two videos would not join")?)
}

fn measure(videos: &[Video]) -> Result<Figures> {
    let scratch = tempfile::tempdir_in(folder()?)?;
    let db = Db::create(scratch.path().join("crowd"), Space::video())?;
    let named: Vec<_> =
        videos.iter().enumerate().map(|(number, it)| (Name::from(number.to_string()), it)).collect();
    let insert = |videos: &[(Name, &Video)]| {
        let mut batch = db.write()?;
        videos.iter().try_for_each(|(name, video)| batch.insert(name.clone(), Video::clone(video)))?;
        batch.commit().and_then(|()| db.maintain())
    };
    let remove = |names: &[Name]| {
        let mut batch = db.write()?;
        names.iter().try_for_each(|name| batch.remove(name))?;
        batch.commit().and_then(|()| db.maintain())
    };
    let clusters = || -> simdb::Result<_> {
        let statistics = db.read()?.cluster_statistics(1)?;
        Ok((statistics.clusters(), statistics.largest.first().map_or(0, |it| it.size)))
    };

    let (bulk, singles) = named.split_at(named.len() - SINGLES);
    let bulk_ms = each_ms(bulk.len(), || insert(bulk))?;
    let single_ms = each_ms(SINGLES, || singles.chunks(1).try_for_each(insert))?;
    let (before, edges) = (clusters()?, db.read()?.edges()?);

    let mut match_counts: BTreeMap<&Name, usize> = named.iter().map(|(name, _)| (name, 0)).collect();
    edges
        .iter()
        .flat_map(|edge| [&edge.a, &edge.b])
        .for_each(|name| *match_counts.entry(name).or_default() += 1);
    let mut names: Vec<Name> = named.iter().map(|(name, _)| name.clone()).collect();
    names.sort_by_key(|name| match_counts[name]);
    let (others, hubs) = names.split_at(names.len() - HUBS);
    let others: Vec<Name> = others.iter().step_by(others.len() / SINGLES).take(SINGLES).cloned().collect();
    let removal_ms = each_ms(SINGLES, || others.chunks(1).try_for_each(remove))?;
    let hub_ms = each_ms(HUBS, || remove(hubs))?;
    let matches_each = edges.len() as f64 / videos.len() as f64;
    Ok(Figures { bulk_ms, single_ms, removal_ms, hub_ms, matches_each, clusters: [before, clusters()?] })
}

fn each_ms(count: usize, job: impl FnOnce() -> simdb::Result<()>) -> Result<f64> {
    let (outcome, time) = timed(job);
    Ok(outcome.map(|()| clock::each_ms(time, count))?)
}
