//! One store's index and two scans, side by side.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::time::Duration;

use rayon::prelude::*;
use simdb::internals::{ScanQuery, SeedColumns, SignatureScan};
use simdb::{ContentHash, Snapshot, Stage, Video};

use crate::Result;
use crate::clock::{each_us, pools, timed};

/// The distance up to which two videos match under `hsv712`.
const REACH: f32 = 3.0;

/// The default, and the share of the matches that has to be found.
const RECALL: f32 = 0.99;

/// A match beyond this is counted apart as well, since those are the ones that pruning loses.
const EDGE: f32 = 2.5;

/// A scan takes as long for any query.
const TIMED_SCANS: usize = 8;

/// Every time is the best of so many rounds.
const ROUNDS: usize = 3;

/// Microseconds a query, on one thread.
pub(super) struct Race {
    pub(super) search_us: f64,
    pub(super) signing_us: f64,
}

impl Race {
    pub(super) fn run(snapshot: &Snapshot, videos: &[Video]) -> Result<Race> {
        let scan = SignatureScan::new(snapshot)?.ok_or("the store has no index of signatures")?;
        let signed = videos.iter().filter_map(|video| Some((video, scan.sign(video.histograms()?)?)));
        let (videos, signed): (Vec<_>, Vec<_>) = signed.unzip();
        let tuned = recalls(snapshot, &scan, &videos, &signed)?;

        let mut columns: Vec<_> = (0..rayon::current_num_threads()).map(|_| SeedColumns::default()).collect();
        println!(
            "\n| Threads | Recall asked for | µs a query | Scan | Scan by halves | Index | Against the scan | By halves |"
        );
        println!("| --- | --- | --- | --- | --- | --- | --- | --- |");
        let mut race = None;
        for pool in pools()? {
            let threads = pool.current_num_threads();
            let [whole_us, halves_us] = pool.install(|| scans(&scan, &signed, &mut columns[..threads]));
            for recall in [RECALL, tuned] {
                let (search_us, signing_us) = pool.install(|| searches(snapshot, &videos, recall))?;
                for (name, added_us) in [("Signing on neither side", 0.0), ("Signing on both", signing_us)] {
                    let [whole, halves, index] =
                        [whole_us, halves_us, search_us - signing_us].map(|us| us + added_us);
                    let ratios = format!("{:.0}× | {:.0}×", whole / index, halves / index);
                    println!(
                        "| {threads} | {recall} | {name} | {whole:.0} | {halves:.0} | {index:.0} | {ratios} |"
                    );
                }
                race.get_or_insert(Race { search_us, signing_us });
            }
        }
        stages(snapshot, &videos)?;
        Ok(race.ok_or("there are no threads")?)
    }
}

/// Gives the lowest setting that finds [`RECALL`] of the matches.
fn recalls(
    snapshot: &Snapshot,
    scan: &SignatureScan,
    videos: &[&Video],
    signed: &[ScanQuery],
) -> Result<f32> {
    let truths: Vec<_> = signed.par_iter().map(|query| scan.scan_halves(query, REACH)).collect();
    let mut columns = SeedColumns::default();
    scan.gather(&signed[0], &mut columns);
    if scan.scan(&signed[0], &columns, REACH) != truths[0] {
        return Err("the two scans disagree".into());
    }
    let search = |video: &Video, recall| -> Result<Vec<(ContentHash, f32)>> {
        let hits = snapshot.search(video).top(usize::MAX).recall(recall).run()?;
        hits.into_iter()
            .map(|hit| Ok((snapshot.item(hit.name)?.ok_or("a hit is gone")?.hash, hit.distance)))
            .collect()
    };
    println!(
        "| Recall asked for | Of the scan's matches, in {} queries | Of those beyond {EDGE} |",
        videos.len()
    );
    println!("| --- | --- | --- |");
    let exact = videos.iter().map(|video| search(video, 1.0)).collect::<Result<Vec<_>>>()?;
    let mut tuned = 1.0f32;
    for recall in [0.9, 0.96, 0.97, 0.98, RECALL, 1.0] {
        let [mut all, mut far] = [(0, 0); 2];
        for ((video, truth), exact) in videos.iter().zip(&truths).zip(&exact) {
            let found: BTreeSet<_> = search(video, recall)?.into_iter().map(|(hash, _)| hash).collect();
            if found.iter().any(|hash| !truth.contains(hash)) {
                return Err("the index found what the scan did not".into());
            }
            all = (all.0 + found.len(), all.1 + truth.len());
            for (hash, _) in exact.iter().filter(|(_, distance)| *distance > EDGE) {
                far = (far.0 + usize::from(found.contains(hash)), far.1 + 1);
            }
        }
        if all.0 as f32 >= RECALL * all.1 as f32 {
            tuned = tuned.min(recall);
        }
        let [all, far] = [all, far]
            .map(|(found, of)| format!("{found} of {of}, {:.2}%", 100.0 * found as f64 / of as f64));
        println!("| {recall} | {all} | {far} |");
    }
    Ok(tuned)
}

/// Each thread scans for a query of its own. Laying out the points for it is not timed.
fn scans(scan: &SignatureScan, signed: &[ScanQuery], columns: &mut [SeedColumns]) -> [f64; 2] {
    let (mut sums_us, mut count) = ([0.0; 2], 0);
    for queries in signed.chunks_exact(columns.len()).take(TIMED_SCANS.div_ceil(columns.len())) {
        columns.par_iter_mut().zip(queries).for_each(|(columns, query)| scan.gather(query, columns));
        let best_us = |work: &(dyn Fn(&ScanQuery, &SeedColumns) -> Vec<ContentHash> + Sync)| {
            let scan_one = |(query, columns): (&ScanQuery, &SeedColumns)| _ = black_box(work(query, columns));
            let round = |_| each_us(timed(|| queries.par_iter().zip(&*columns).for_each(scan_one)).1, 1);
            (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min)
        };
        sums_us[0] += best_us(&|query, columns| scan.scan(query, columns, REACH));
        sums_us[1] += best_us(&|query, _| scan.scan_halves(query, REACH));
        count += queries.len();
    }
    sums_us.map(|sum| sum / count as f64)
}

/// The time of a whole search, names of hits included, and the part of it that signs the query.
fn searches(snapshot: &Snapshot, videos: &[&Video], recall: f32) -> Result<(f64, f64)> {
    let mut best = (f64::INFINITY, 0.0);
    for _ in 0..ROUNDS {
        let signing_s = |video: &&Video| {
            let (_, stages) = snapshot.search(*video).recall(recall).explain()?;
            Ok(stages
                .iter()
                .filter(|it| it.name == "sign query")
                .map(|it| it.time.as_secs_f64())
                .sum::<f64>())
        };
        let (signing_s, time) = timed(|| videos.par_iter().map(signing_s).sum::<simdb::Result<f64>>());
        let signing = Duration::from_secs_f64(signing_s? / rayon::current_num_threads() as f64);
        let round = (each_us(time, videos.len()), each_us(signing, videos.len()));
        if round.0 < best.0 {
            best = round;
        }
    }
    Ok(best)
}

fn stages(snapshot: &Snapshot, videos: &[&Video]) -> Result<()> {
    let mut all: Vec<Vec<Stage>> = Vec::new();
    let mut best: Vec<Option<Vec<Stage>>> = vec![None; videos.len()];
    for _ in 0..ROUNDS {
        for (best, &video) in best.iter_mut().zip(videos) {
            let both = best.take().into_iter().chain([snapshot.search(video).explain()?.1]);
            *best = both.min_by_key(|stages| stages.iter().map(|stage| stage.time).sum::<Duration>());
        }
    }
    for stages in best.into_iter().flatten() {
        for stage in stages {
            match all.iter_mut().find(|runs| runs[0].name == stage.name) {
                Some(runs) => runs.push(stage),
                None => all.push(vec![stage]),
            }
        }
    }
    println!("\n| Stage of a query | Examined | Kept | µs |\n| --- | --- | --- | --- |");
    for runs in all {
        let mean = |of: fn(&Stage) -> f64| runs.iter().map(of).sum::<f64>() / videos.len() as f64;
        let (examined, kept) = (mean(|it| it.examined as f64), mean(|it| it.kept as f64));
        let time_us = mean(|it| it.time.as_secs_f64() * 1e6);
        println!("| {} | {examined:.0} {} | {kept:.1} | {time_us:.0} |", runs[0].name, runs[0].unit);
    }
    Ok(())
}
