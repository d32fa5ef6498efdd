//! What opening, a query and an insertion cost with ten times the sets, on one thread.

use std::time::Duration;

use simdb::{Db, Hit, PointSet, Snapshot};

use super::child::{self, Job};
use super::{commit, grown_store, named_sets, print_heading, print_row};
use super::{quantile_ms, query, scratch_copy, sets};
use crate::Result;
use crate::clock::{pool, timed};
use crate::generator::Items;

/// The stores take turns, and each figure is the median of the rounds. No query is asked twice.
const ROUNDS: usize = 9;
const ROUND_QUERIES: usize = 100;
const OPENINGS: usize = 101;
/// Four blocks, so that each round has a merge.
const ROUND_INSERTIONS: usize = 1024;
const SINGLE_COMMITS: usize = 256;

/// The count of hits, and the recall.
const SEARCHES: [(&str, usize, f32); 5] = [
    ("the nearest", 1, 0.99),
    ("top 10", 10, 0.99),
    ("top 100", 100, 0.99),
    ("the nearest, exact", 1, 1.0),
    ("top 10, exact", 10, 1.0),
];

struct Subject {
    db: Db,
    count: usize,
}

pub fn run(count: usize) -> Result<()> {
    let subject = |count| Ok(Subject { db: grown_store(count)?, count });
    let subjects = both(&[count / 10, count], |&count| subject(count))?;
    print_heading(subjects.each_ref().map(|it| format!("{} sets", it.count)));
    let infos = both(&subjects, |it| Ok(it.db.read()?.info()?))?;
    print_row("Store, MB", infos.each_ref().map(|info| info.total_bytes() as f64 / 1e6));
    print_row("Segments", infos.each_ref().map(|info| info.segments as f64));
    print_row("Sets in no segment", infos.each_ref().map(|info| info.unindexed as f64));
    open(&subjects)?;
    pool(1)?.install(|| search(&subjects).and_then(|()| insert(&subjects)))
}

fn both<S, T>([first, second]: &[S; 2], mut job: impl FnMut(&S) -> Result<T>) -> Result<[T; 2]> {
    Ok([job(first)?, job(second)?])
}

fn medians_ms<S>(
    subjects: &[S; 2],
    rounds: usize,
    mut time: impl FnMut(&S, usize) -> Result<Duration>,
) -> Result<[f64; 2]> {
    let times = (0..rounds).map(|round| both(subjects, |it| time(it, round))).collect::<Result<Vec<_>>>()?;
    Ok([0, 1].map(|side| quantile_ms(&Vec::from_iter(times.iter().map(|pair| pair[side])), 0.5)))
}

/// Each in a new process, whose own start is not counted.
fn open(subjects: &[Subject; 2]) -> Result<()> {
    for (name, top) in [("Opening", 0), ("Opening and the nearest", 1), ("Opening and the top 10", 10)] {
        let time = |it: &Subject, query| {
            Ok(child::ask(it.db.path(), it.count, Job::First { top, query }, None)?.time)
        };
        print_row(&format!("{name}, ms"), medians_ms(subjects, OPENINGS, time)?);
    }
    Ok(())
}

fn search(subjects: &[Subject; 2]) -> Result<()> {
    let mut asked = 0;
    let mut queries = |it: &Subject, len| {
        asked += len;
        Vec::from_iter((asked - len..asked).map(|number| query(it.count, number)))
    };
    for (name, top, recall) in SEARCHES {
        let time = |it: &Subject, _| {
            let (snapshot, queries) = (it.db.read()?, queries(it, ROUND_QUERIES));
            let (hits, time) = timed(|| ask(&snapshot, &queries, top, recall));
            hits.map(|_| time / ROUND_QUERIES as u32)
        };
        print_row(&format!("Query, {name}, ms"), medians_ms(subjects, ROUNDS, time)?);
        if recall < 1.0 {
            let found =
                |it: &Subject| share_found(&it.db.read()?, &queries(it, 2 * ROUND_QUERIES), top, recall);
            print_row("Its share of the exact hits", both(subjects, found)?);
        }
    }
    for it in subjects {
        eprintln!("{} sets: {:#?}", it.count, it.db.read()?.search(&query(it.count, 0)).top(10).explain()?.1);
    }
    Ok(())
}

fn ask(snapshot: &Snapshot, queries: &[PointSet], top: usize, recall: f32) -> Result<Vec<Vec<Hit>>> {
    queries.iter().map(|query| Ok(snapshot.search(query).top(top).recall(recall).run()?)).collect()
}

fn share_found(snapshot: &Snapshot, queries: &[PointSet], top: usize, recall: f32) -> Result<f64> {
    let (found, exact) = (ask(snapshot, queries, top, recall)?, ask(snapshot, queries, top, 1.0)?);
    let shared =
        found.iter().zip(&exact).flat_map(|(found, exact)| found.iter().filter(|hit| exact.contains(hit)));
    Ok(shared.count() as f64 / (queries.len() * top) as f64)
}

fn insert(subjects: &[Subject; 2]) -> Result<()> {
    let copies = both(subjects, |it| Ok((scratch_copy(&it.db)?, it.count)))?;
    let mut first = 0;
    for (name, rounds, len) in [("in batches", ROUNDS, ROUND_INSERTIONS), ("alone", SINGLE_COMMITS, 1)] {
        let times = medians_ms(&copies, rounds, |((db, _), count), round| {
            let start = count + first + round * len;
            let sets = named_sets(start..start + len);
            let (outcome, time) = timed(|| commit(db, &sets).and_then(|()| Ok(db.maintain()?)));
            outcome.map(|()| time / len as u32)
        })?;
        print_row(&format!("Insertion with its edges, {name}, ms"), times);
        first += rounds * len;
    }
    let linked = |((db, _), count): &((Db, _), usize)| share_linked(db, *count..count + first);
    print_row("Share of the new copies with an edge into their group", both(&copies, linked)?);
    Ok(())
}

fn share_linked(db: &Db, inserted: std::ops::Range<usize>) -> Result<f64> {
    let sets = sets(inserted.end);
    let ends =
        db.read()?.edges()?.into_iter().filter_map(|edge| sets.number(&edge.a).zip(sets.number(&edge.b)));
    let mut linked =
        Vec::from_iter(ends.filter(|&(a, b)| sets.group(a) == sets.group(b)).map(|(later, _)| later));
    linked.dedup();
    Ok(linked.len() as f64 / inserted.filter(|&item| sets.group(item) != item).count() as f64)
}
