//! Searches in a process of their own, which starts with nothing open and whose memory can be watched.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use simdb::{Db, Measure};

use super::query;
use crate::Result;
use crate::clock::timed;

pub const NAME: &str = "child";

const WATCH_INTERVAL: Duration = Duration::from_millis(2);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Job {
    /// Opens the store, and asks this query on one thread, unless `top` is 0.
    First { top: usize, query: usize },
    /// Opens the store, and asks for the top 10 of so many queries on all threads.
    Batch { query_count: usize, is_by_dtw: bool },
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub time: Duration,
    /// Of the hits' names.
    pub hash: u64,
    /// For a batch, the most memory that was not of a mapped file.
    pub own_bytes: u64,
}

/// `members` is the list of processes of a control group, which the child joins first.
pub fn ask(store: &Path, count: usize, job: Job, members: Option<&Path>) -> Result<Answer> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["sets", NAME, &serde_json::to_string(&(store, count, job, members))?]);
    if let Job::First { .. } = job {
        command.env("RAYON_NUM_THREADS", "1");
    }
    let output = command.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("the search ended with {}", output.status).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

pub fn run(arguments: &[String]) -> Result<()> {
    let (store, count, job, members): (String, usize, Job, Option<String>) =
        serde_json::from_str(arguments.first().ok_or("the benchmark starts this itself")?)?;
    members.into_iter().try_for_each(|members| fs::write(members, std::process::id().to_string()))?;
    let answer = match job {
        Job::First { top, query: number } => {
            // Starting threads is part of starting the process.
            rayon::current_num_threads();
            let query = query(count, number);
            let (outcome, time) = timed(|| {
                let snapshot = Db::open(&store)?.read()?;
                let hits = (top > 0).then(|| snapshot.search(&query).top(top).run()).transpose()?;
                Ok::<_, simdb::Error>((snapshot, hits))
            });
            outcome.map(|_| Answer { time, hash: 0, own_bytes: 0 })?
        }
        Job::Batch { query_count, is_by_dtw } => {
            let measure = if is_by_dtw { Measure::Dtw } else { Measure::Sliced };
            let searching = thread::spawn(move || timed(|| batch(&store, count, query_count, measure)));
            let mut own_bytes = 0;
            while !searching.is_finished() {
                own_bytes = own_bytes.max(anonymous_bytes()?);
                thread::sleep(WATCH_INTERVAL);
            }
            let (hash, time) = searching.join().or(Err("the search panicked"))?;
            Answer { time, hash: hash?, own_bytes }
        }
    };
    println!("{}", serde_json::to_string(&answer)?);
    Ok(())
}

fn batch(store: &str, count: usize, query_count: usize, measure: Measure) -> Result<u64> {
    let snapshot = Db::open(store)?.read()?;
    let hash = |number| {
        let mut hasher = DefaultHasher::new();
        let hits = snapshot.search(&query(count, number)).measure(measure).top(10).run()?;
        hits.iter().for_each(|hit| hit.name.hash(&mut hasher));
        Ok(hasher.finish())
    };
    (0..query_count).into_par_iter().map(hash).try_reduce(|| 0, |a, b| Ok(a ^ b))
}

fn anonymous_bytes() -> Result<u64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.strip_suffix("kB"));
    Ok(kibibytes.ok_or("the system does not tell RssAnon")?.trim().parse::<u64>()? << 10)
}
