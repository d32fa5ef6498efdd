//! `scale videos COUNT...`: what opening, searching and inserting cost as a store of videos grows.

use std::time::Duration;

use rayon::prelude::*;
use simdb::{Db, Hit, Stage, Video};

use super::{Query, index_as_grown, queries};
use crate::Result;
use crate::clock::{each_ms, pools, timed};
use crate::generator::{Archive, Edit, Items, Upkeep, folder, seed, store};
use crate::plot::Plot;

const KINDS: [(&str, Edit, f32); 3] = [
    ("whole, mild", Edit::Mild, f32::INFINITY),
    ("whole, hard", Edit::Hard, f32::INFINITY),
    ("4 s, hard", Edit::Hard, 4.0),
];
const QUERY_COUNT: usize = 50;
const INSERTED_COUNT: usize = 60;
const OPENINGS: usize = 50;

/// A figure's name, and its value in one store.
type Figures = Vec<(String, f64)>;

pub fn run(arguments: &[String]) -> Result<()> {
    let counts =
        arguments.iter().map(|count| count.parse()).collect::<std::result::Result<Vec<usize>, _>>()?;
    let fewest = *counts.iter().min().ok_or("give counts of items")?;
    let columns = counts.iter().map(|&count| measure(count, fewest)).collect::<Result<Vec<_>>>()?;
    println!(
        "| | {} | Ratio |\n|{}",
        arguments.join(" items | ") + " items",
        " --- |".repeat(counts.len() + 2)
    );
    for (row, (name, first)) in columns[0].iter().enumerate() {
        let values: Vec<_> = columns.iter().map(|column| format!("{:.3}", column[row].1)).collect();
        println!("| {name} | {} | {:.2} |", values.join(" | "), columns[columns.len() - 1][row].1 / first);
    }

    let mut plot = Plot::default();
    plot.panel("On one thread", "videos (log)", "ms (log)");
    for (row, name) in
        (0..).zip(&columns[0]).filter_map(|(row, it)| Some((row, it.0.strip_suffix(", 1 thread, ms")?)))
    {
        plot.series(name, counts.iter().zip(&columns).map(|(&count, column)| (count as f64, column[row].1)));
    }
    plot.save("growth")
}

/// Every store is asked the same, about the first `shared_count` items.
fn measure(item_count: usize, shared_count: usize) -> Result<Figures> {
    let archive = Archive::new(seed(), item_count);
    let db = store(&archive, Upkeep::Deferred)?;
    index_as_grown(&db, item_count)?;
    let mut figures = Figures::new();
    let openings = (0..OPENINGS).map(|_| timed(|| Db::open(db.path())?.read().map(drop)).1);
    figures.push(("Opening, ms".into(), each_ms(openings.min().unwrap_or_default(), 1)));

    let snapshot = db.read()?;
    for (kind, edit, seconds) in KINDS {
        let queries = queries(&archive, shared_count, (edit, seconds), QUERY_COUNT);
        for pool in pools()? {
            let ask = |query: &Query| snapshot.search(&query.video).top(10).explain();
            let (answers, time) =
                timed(|| pool.install(|| queries.par_iter().map(ask).collect::<simdb::Result<Vec<_>>>()));
            figures.push((format!("Search, {kind}, {}, ms", threads(&pool)), each_ms(time, QUERY_COUNT)));
            if pool.current_num_threads() == 1 {
                let (found, stages) = tally(&archive, &queries, answers?);
                eprintln!("{item_count} items, {kind}: {stages:#?}");
                figures.push((format!("Found of those that match their originals, {kind}"), found));
            }
        }
    }

    // Half are copies of stored videos.
    let new_video = |number: usize| match number % 2 {
        0 => archive.stranger(30.0, number as u64),
        _ => archive.copy_of(number * shared_count / INSERTED_COUNT, Edit::Mild, 0),
    };
    let videos: Vec<_> = (0..INSERTED_COUNT).into_par_iter().map(new_video).collect();
    for pool in pools()? {
        let name = format!("Insertion with its clustering, {}, ms", threads(&pool));
        figures.push((name, each_ms(pool.install(|| insert(&db, &videos))?, INSERTED_COUNT)));
    }
    Ok(figures)
}

/// The share that a search found of what comparing with the originals does, and the stages of all.
fn tally(archive: &Archive, queries: &[Query], answers: Vec<(Vec<Hit>, Vec<Stage>)>) -> (f64, Vec<String>) {
    let (mut found, mut findable, mut totals) = (0, 0, Vec::<Stage>::new());
    for (query, (hits, stages)) in queries.iter().zip(answers) {
        let group = |hit: &Hit| archive.number(&hit.name).map(|item| archive.group(item));
        if query.video.compare(&archive.video(query.group)).is_match() {
            findable += 1;
            found += u32::from(hits.iter().any(|hit| hit.is_match && group(hit) == Some(query.group)));
        }
        for stage in stages {
            match totals.iter_mut().find(|total| total.name == stage.name) {
                Some(total) => *total += stage,
                None => totals.push(stage),
            }
        }
    }
    let count = queries.len() as u64;
    let mean = |it: &Stage| {
        format!(
            "{}: {} of {} {}, {:.2} ms",
            it.name,
            it.kept / count,
            it.examined / count,
            it.unit,
            each_ms(it.time, queries.len())
        )
    };
    (f64::from(found) / f64::from(findable), totals.iter().map(mean).collect())
}

/// Into a copy of the store, ten to a commit.
fn insert(db: &Db, videos: &[Video]) -> Result<Duration> {
    let scratch = tempfile::tempdir_in(folder()?)?;
    for entry in std::fs::read_dir(db.path())? {
        let (from, to) = entry.map(|entry| (entry.path(), scratch.path().join(entry.file_name())))?;
        std::fs::copy(from, &to)?;
        std::fs::File::open(to)?.sync_all()?;
    }
    let copy = Db::open(scratch.path())?;
    let (outcome, time) = timed(|| {
        videos.chunks(10).try_for_each(|videos| {
            let mut batch = copy.write()?;
            videos
                .iter()
                .try_for_each(|video| batch.insert(video.facts().hash.to_string(), video.clone()))?;
            batch.commit().and_then(|()| copy.maintain())
        })
    });
    Ok(outcome.map(|()| time)?)
}

fn threads(pool: &rayon::ThreadPool) -> &'static str {
    if pool.current_num_threads() == 1 { "1 thread" } else { "all threads" }
}
