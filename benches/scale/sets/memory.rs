//! The memory that searches take, and whether they work in a quarter of the store's size. It needs Linux.

use std::fs;
use std::path::{Path, PathBuf};

use super::child::{self, Answer, Job};
use super::grown_store;
use crate::Result;

/// Enough to fill every cache many times over.
const QUERIES: usize = 2000;
/// Each of these reads every set.
const SCANS: usize = 2;

pub fn run(count: usize) -> Result<()> {
    // The store is closed again, since pages that are mapped would stay in the cache.
    let (store, store_bytes) =
        grown_store(count).and_then(|db| Ok((db.path().to_owned(), db.read()?.info()?.total_bytes())))?;
    println!("| Top 10 in {} MB | Own memory, MB | A query, ms | Hits |", store_bytes / 1_000_000);
    println!("| --- | ---: | ---: | --- |");
    for (name, query_count, is_by_dtw) in [("The default", QUERIES, false), ("`dtw`", SCANS, true)] {
        let job = Job::Batch { query_count, is_by_dtw };
        let free = child::ask(&store, count, job, None)?;
        let print = |setting: &str, answer: &Answer| {
            let (own_mb, ms) =
                (answer.own_bytes / 1_000_000, answer.time.as_secs_f64() * 1e3 / query_count as f64);
            let hits = if answer.hash == free.hash { "the same" } else { "OTHERS" };
            println!("| {name}, {query_count} queries{setting} | {own_mb} | {ms:.2} | {hits} |");
        };
        print("", &free);
        let limited = Group::new(store_bytes / 4).and_then(|group| {
            evict(&store)?;
            let answer = child::ask(&store, count, job, Some(&group.0.join("cgroup.procs")))?;
            Ok((answer, group.number("memory.max_usage_in_bytes")?))
        });
        match limited {
            Ok((answer, most)) => {
                print(&format!(", cold, in {} of {} MB", most / 1_000_000, store_bytes / 4_000_000), &answer)
            }
            Err(cause) => println!("| {name}, cold, in a quarter of that | | | none: {cause} |"),
        }
    }
    Ok(())
}

/// A memory control group of version 1, which counts cached pages too. It lies within this process's own.
struct Group(PathBuf);

impl Group {
    fn new(limit_bytes: u64) -> Result<Group> {
        let groups = fs::read_to_string("/proc/self/cgroup")?;
        let own = groups.lines().find_map(|line| Some(line.split_once(":memory:")?.1));
        let own = own.ok_or("there are no memory control groups of version 1")?;
        let path = PathBuf::from(format!("/sys/fs/cgroup/memory{own}/simdb-scale-{}", std::process::id()));
        fs::create_dir(&path).map_err(|cause| format!("cannot make a control group ({cause})"))?;
        let group = Group(path);
        fs::write(group.0.join("memory.limit_in_bytes"), limit_bytes.to_string())?;
        Ok(group)
    }

    fn number(&self, file: &str) -> Result<u64> {
        Ok(fs::read_to_string(self.0.join(file))?.trim().parse()?)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        fs::remove_dir(&self.0).ok();
    }
}

#[cfg(target_os = "linux")]
fn evict(store: &Path) -> Result<()> {
    for entry in fs::read_dir(store)? {
        rustix::fs::fadvise(fs::File::open(entry?.path())?, 0, None, rustix::fs::Advice::DontNeed)?;
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn evict(_: &Path) -> Result<()> {
    Err("only Linux can be told to forget a file's pages".into())
}
