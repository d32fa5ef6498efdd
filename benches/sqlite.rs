//! The store against SQLite holding the same blobs: `tools/speed.py sqlite`. An argument is the folder to work in.
//!
//! SQLite runs in WAL mode with synchronous FULL, and otherwise with its defaults. It has one table, prepared
//! statements, and one transaction for each batch and for each run of reads. The two take turns, so a change
//! in the machine's load or in the disk's mood meets both.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::RngCore;
use rusqlite::Connection;
use simdb::{Content, Db, Numbers, PointSet, Space};

/// 32 points of 64 floats are 8 KB.
const DIMENSION: usize = 64;
const POINTS: usize = 32;

const BATCHES: usize = 20;
const BATCH_SETS: usize = 1000;
const READ_RUNS: usize = 20;
const RUN_READS: usize = 10_000;
/// Enough for SQLite to reuse its log, as it does in steady use, and to pay for its checkpoints.
const SINGLE_RUNS: usize = 20;
const RUN_COMMITS: usize = 50;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The time of each run, for simdb and for SQLite.
#[derive(Default)]
struct Times(Vec<[Duration; 2]>);

struct Stores {
    simdb: Db,
    sqlite: Connection,
    random: Pcg64Mcg,
    set_count: usize,
}

fn main() -> Outcome {
    // The system's temporary folder may be in memory, where a sync costs nothing.
    let parent = std::env::args().skip(1).find(|argument| argument != "--bench");
    let folder = tempfile::tempdir_in(parent.as_deref().unwrap_or(env!("CARGO_TARGET_TMPDIR")))?;
    let mut stores = Stores::create(folder.path())?;

    let (mut batches, mut reads, mut singles) = (Times::default(), Times::default(), Times::default());
    for _ in 0..BATCHES {
        batches.0.push(stores.write(1, BATCH_SETS)?);
    }
    for _ in 0..READ_RUNS {
        reads.0.push(stores.read()?);
    }
    for _ in 0..SINGLE_RUNS {
        singles.0.push(stores.write(RUN_COMMITS, 1)?);
    }
    let maintenance = timed(|| Ok(stores.simdb.maintain()?))?;

    println!("SQLite {}\n", rusqlite::version());
    println!("| Each | simdb | SQLite | SQLite ÷ simdb | Median of the runs | Goal |");
    println!("| --- | --- | --- | --- | --- | --- |");
    batches.print("Batch of 1,000 sets of 8 KB", 1, "≥ 4");
    reads.print("Read of a random set", RUN_READS, "≥ 2");
    singles.print("Commit of one set", RUN_COMMITS, "≥ 0.286 (3.5 times as long)");
    println!("\nMaintenance of all {} sets, apart: {maintenance:.2?}", stores.set_count);
    Ok(())
}

impl Stores {
    fn create(folder: &Path) -> Outcome<Stores> {
        let sqlite = Connection::open(folder.join("sets.sqlite"))?;
        sqlite.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
             CREATE TABLE sets (name TEXT PRIMARY KEY, points BLOB NOT NULL)",
        )?;
        let simdb = Db::create(folder.join("sets.simdb"), Space::euclidean(DIMENSION))?;
        Ok(Stores { simdb, sqlite, random: Pcg64Mcg::new(1), set_count: 0 })
    }

    /// Makes the same durable commits of new sets in both.
    fn write(&mut self, commits: usize, sets_each: usize) -> Outcome<[Duration; 2]> {
        let sets: Vec<_> = (0..commits * sets_each).map(|_| self.next_set()).collect::<Outcome<_>>()?;
        let sqlite = timed(|| {
            for batch in sets.chunks(sets_each) {
                let transaction = self.sqlite.unchecked_transaction()?;
                let mut insert = transaction.prepare_cached("INSERT INTO sets VALUES (?, ?)")?;
                for (name, set) in batch {
                    insert.execute((name, bytes_of(set)))?;
                }
                drop(insert);
                transaction.commit()?;
            }
            Ok(())
        })?;
        let mut sets = sets.into_iter();
        let simdb = timed(|| {
            for _ in 0..commits {
                let mut batch = self.simdb.write()?;
                sets.by_ref().take(sets_each).try_for_each(|(name, set)| batch.insert(name, set))?;
                batch.commit_deferred()?;
            }
            Ok(())
        })?;
        Ok([simdb, sqlite])
    }

    /// Reads the same sets by name from both, each into memory of its own.
    fn read(&mut self) -> Outcome<[Duration; 2]> {
        let names: Vec<_> =
            (0..RUN_READS).map(|_| name_of(self.random.next_u64() as usize % self.set_count)).collect();
        let last_byte = |bytes: &[u8]| u64::from(black_box(bytes)[bytes.len() - 2]);
        let mut sums = [0, 0];
        let sqlite = timed(|| {
            let transaction = self.sqlite.unchecked_transaction()?;
            let mut select = transaction.prepare_cached("SELECT points FROM sets WHERE name = ?")?;
            for name in &names {
                sums[1] += last_byte(&select.query_row([name], |row| row.get::<_, Vec<u8>>(0))?);
            }
            Ok(())
        })?;
        let simdb = timed(|| {
            let snapshot = self.simdb.read()?;
            for name in &names {
                if let Content::Points(set) = snapshot.content(name)? {
                    sums[0] += last_byte(bytes_of(&set));
                }
            }
            Ok(())
        })?;
        assert_eq!(sums[0], sums[1], "the two hold different sets");
        Ok([simdb, sqlite])
    }

    fn next_set(&mut self) -> Outcome<(String, PointSet)> {
        let numbers = (0..POINTS * DIMENSION).map(|_| self.random.next_u32() as f32 / u32::MAX as f32);
        let set = PointSet::from_flat(numbers.collect(), DIMENSION)?;
        self.set_count += 1;
        Ok((name_of(self.set_count - 1), set))
    }
}

impl Times {
    fn print(&self, job: &str, jobs_each_run: usize, goal: &str) {
        let jobs = (self.0.len() * jobs_each_run) as u32;
        let [simdb, sqlite] = [0, 1].map(|side| self.0.iter().map(|run| run[side]).sum::<Duration>() / jobs);
        let mut ratios: Vec<_> =
            self.0.iter().map(|[simdb, sqlite]| sqlite.div_duration_f64(*simdb)).collect();
        ratios.sort_by(f64::total_cmp);
        let (ratio, median) = (sqlite.div_duration_f64(simdb), ratios[ratios.len() / 2]);
        println!("| {job} | {simdb:.2?} | {sqlite:.2?} | {ratio:.2} | {median:.2} | {goal} |");
    }
}

fn name_of(number: usize) -> String {
    format!("set-{number:07}")
}

fn bytes_of(set: &PointSet) -> &[u8] {
    match set.numbers() {
        Numbers::F32(numbers) => bytemuck::cast_slice(numbers),
        _ => &[],
    }
}

fn timed(job: impl FnOnce() -> Outcome) -> Outcome<Duration> {
    let start = Instant::now();
    job().map(|()| start.elapsed())
}
