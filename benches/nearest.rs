//! The exact top 10 of a store against its exhaustive search, for `tools/speed.py exact`.
//!
//! It takes files that each hold a set as blank-separated text, and prints a Markdown table. Both searches
//! run on one snapshot, whose summaries are already in memory.

use std::{error::Error, time::Instant};

use simdb::{Db, Measure, Method, Normalize, PointSet, Space};

const QUERIES: usize = 50;

/// Each figure is the fastest of these. The first also fills the caches.
const ROUNDS: usize = 5;

const METHODS: [(Measure, Normalize); 5] = [
    (Measure::Dtw, Normalize::None),
    (Measure::Dtw, Normalize::UnitColumns),
    (Measure::Mmd, Normalize::None),
    (Measure::Mmd, Normalize::CenterScale),
    (Measure::Chamfer, Normalize::None),
];

fn main() -> Result<(), Box<dyn Error>> {
    let sets = std::env::args().skip(1).map(|path| read(&path)).collect::<Result<Vec<_>, _>>()?;
    let first = sets.first().ok_or("run tools/speed.py exact --signs FOLDER, which starts this program")?;
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let folder = tempfile::tempdir()?;
    let db = Db::create(folder.path().join("sets.simdb"), Space::euclidean(first.dimension()))?;
    let mut batch = db.write()?;
    for (number, set) in sets.iter().enumerate() {
        batch.insert(number.to_string(), set.clone())?;
    }
    batch.commit()?;

    let (snapshot, queries) = (db.read()?, Vec::from_iter(sets.iter().step_by(sets.len().div_ceil(QUERIES))));
    println!("| Top 10 of {} sets | Exact | Exhaustive | Ratio |\n| --- | ---: | ---: | ---: |", sets.len());
    for (measure, normalize) in METHODS {
        let method = Method::new(measure).normalize(normalize);
        let (mut fastest_ms, mut answers) = ([f64::INFINITY; 2], [Vec::new(), Vec::new()]);
        for mode in [0, 1].repeat(ROUNDS) {
            let start = Instant::now();
            let search = |query| snapshot.search(query).measure(method.clone()).top(10).exhaustive(mode == 1);
            answers[mode] = queries.iter().map(|&query| search(query).run()).collect::<Result<_, _>>()?;
            fastest_ms[mode] =
                fastest_ms[mode].min(start.elapsed().as_secs_f64() * 1e3 / queries.len() as f64);
        }
        if answers[0] != answers[1] {
            return Err(format!("the exact search by {measure} differs from the exhaustive one").into());
        }
        let [exact, all] = fastest_ms;
        println!("| {measure}, {normalize} | {exact:.2} ms | {all:.2} ms | **{:.1}×** |", all / exact);
    }
    Ok(())
}

fn read(path: &str) -> Result<PointSet, Box<dyn Error>> {
    let point = |line: &str| line.split_whitespace().map(str::parse).collect::<Result<Vec<f32>, _>>();
    Ok(PointSet::from_rows(
        &std::fs::read_to_string(path)?.lines().map(point).collect::<Result<Vec<_>, _>>()?,
    )?)
}
