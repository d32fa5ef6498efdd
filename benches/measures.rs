//! Times one comparison for `tools/measure_speed.py`, from two sets to their distance, on one thread.
//!
//! It takes a measure, a kernel's width, the dimension, and two files of little-endian `f32`. It prints
//! the seconds of the fastest run, and the distance.

use std::{
    error::Error,
    hint::black_box,
    time::{Duration, Instant},
};

use simdb::{Comparer, Measure, Method, PointSet};

/// The runs go on for this long, and are at least this many.
const RUN_FOR: Duration = Duration::from_millis(200);
const MIN_RUNS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [measure, width, dimension, first, second] = &arguments[..] else {
        return Err("run tools/measure_speed.py, which starts this program".into());
    };
    let (a, b) = (read(first, dimension.parse()?)?, read(second, dimension.parse()?)?);
    let method = Method::new(measure.parse::<Measure>()?).width(width.parse()?);
    let comparer = Comparer::new(method, [&a, &b])?;
    let (began, mut fastest, mut runs, mut distance) = (Instant::now(), Duration::MAX, 0, 0.0);
    while runs < MIN_RUNS || began.elapsed() < RUN_FOR {
        let start = Instant::now();
        distance = black_box(comparer.distance(&comparer.prepare(&a)?, &comparer.prepare(&b)?));
        (fastest, runs) = (fastest.min(start.elapsed()), runs + 1);
    }
    println!("{} {distance}", fastest.as_secs_f64());
    Ok(())
}

fn read(path: &str, dimension: usize) -> Result<PointSet, Box<dyn Error>> {
    let numbers: Vec<_> =
        std::fs::read(path)?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    Ok(PointSet::from_rows(&Vec::from_iter(numbers.chunks(dimension)))?)
}
