//! Timing, on one thread and on all.

use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Result;

pub fn timed<T>(job: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (job(), start.elapsed())
}

/// Milliseconds for each of `count`.
pub fn each_ms(time: Duration, count: usize) -> f64 {
    time.as_secs_f64() * 1e3 / count as f64
}

/// Microseconds for each of `count`.
pub fn each_us(time: Duration, count: usize) -> f64 {
    1e3 * each_ms(time, count)
}

pub fn pool(threads: usize) -> Result<ThreadPool> {
    Ok(ThreadPoolBuilder::new().num_threads(threads).build()?)
}

/// One thread, and then all.
pub fn pools() -> Result<Vec<ThreadPool>> {
    let mut counts = vec![1, rayon::current_num_threads()];
    counts.dedup();
    counts.into_iter().map(pool).collect()
}
