//! Each SIMD kernel against a plain loop, on one thread: `cargo bench --bench kernels`.
//!
//! The plain loops are what the compiler makes of the obvious code for the target's baseline CPU.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

// The kernels are private to the library, so their source is compiled into this program.
#[allow(unused, reason = "the benchmark calls only the kernels")]
#[path = "../src/points/mod.rs"]
mod points;

use points::{
    fixtures::{DIMENSION, Gathered, noise, plain_dot, walk},
    *,
};

/// Each figure is the fastest of the runs that fit in this time.
const RUN_FOR: Duration = Duration::from_millis(300);

/// The probes of a 10 s clip, and the points of the largest store that has no index.
const PROBES: usize = 1200;
const ROWS: usize = 8192;

fn main() {
    println!("{:?}\n", fearless_simd::Level::new());
    println!("{:<24}{:>12}{:>12}{:>8}", "ns for each pair", "plain", "SIMD", "ratio");
    let mut random = Random::new(1);
    for dimension in [3, 22, 64, 712] {
        metrics(&mut random, dimension);
    }
    scans(&mut random);
}

fn metrics(random: &mut Random, dimension: usize) {
    let points: Vec<_> = (0..128).map(|_| noise(random, dimension)).collect();
    let rows: Vec<_> = points.iter().map(|point| Row::F32(point)).collect();
    let mut distances = Vec::new();
    for metric in [Metric::L1, Metric::L2, Metric::Cosine] {
        compare(
            &format!("{metric}, {dimension} x f32"),
            points.len() * points.len(),
            || for_each_pair(&points, &points, |a, b| plain_distance(metric, a, b)),
            || rows.iter().for_each(|&row| metric.distances(row, &rows, black_box(&mut distances))),
        );
    }
}

fn plain_distance(metric: Metric, a: &[f32], b: &[f32]) -> f32 {
    let pairs = a.iter().zip(b);
    match metric {
        Metric::L1 => pairs.map(|(a, b)| (a - b).abs()).sum(),
        Metric::L2 => pairs.map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt(),
        Metric::L1NoDominant => unreachable!("it is not timed"),
        Metric::Cosine => {
            let (ab, aa, bb) =
                pairs.fold((0.0, 0.0, 0.0), |sums, (a, b)| (sums.0 + a * b, sums.1 + a * a, sums.2 + b * b));
            (2.0 - 2.0 * ab / f32::sqrt(aa * bb)).sqrt()
        }
    }
}

fn scans(random: &mut Random) {
    let (probes, rows) = (walk(random, PROBES, 0.0), walk(random, ROWS, 0.0));
    let (probes, rows): (Vec<_>, Vec<_>) =
        (probes.chunks(DIMENSION).collect(), rows.chunks(DIMENSION).collect());
    let (list, packed) = (CodeList::new(DIMENSION, probes.clone()), PackedBuf::new(DIMENSION, rows.clone()));
    let packed = packed.view();
    let plain = || for_each_pair(&probes, &rows, |a, b| plain_dot(a, b));
    // About one pair of random codes in a thousand reaches this.
    let min_dot = dot_of_cosine(0.38);
    let pairs = PROBES * ROWS;
    compare("dot, 64 x i8", pairs, plain, || for_each_pair(&probes, &rows, |a, b| dot(a, b)));
    let mut sheaves = Vec::new();
    for (row, code) in rows.iter().filter_map(|code| code.first_chunk()).enumerate() {
        Sheaf::put(&mut sheaves, row, &CutCode::new(code, 0));
    }
    compare("scan for hits", pairs, plain, || {
        list.all().hits(&sheaves, 0..ROWS, black_box(&mut Gathered::from(min_dot)))
    });
    compare("scan for the best", pairs, plain, || _ = black_box(packed.best(&list)));
    compare("scan for the best 16", pairs, plain, || _ = black_box(packed.top::<16>(&list)));
}

fn for_each_pair<T, R>(left: &[T], right: &[T], f: impl Fn(&T, &T) -> R) {
    for a in left {
        right.iter().for_each(|b| _ = black_box(f(a, b)));
    }
}

fn compare(name: &str, pairs: usize, plain: impl FnMut(), simd: impl FnMut()) {
    let [plain_ns, simd_ns] =
        [fastest(plain), fastest(simd)].map(|time| time.as_nanos() as f64 / pairs as f64);
    println!("{name:<24}{plain_ns:>12.2}{simd_ns:>12.2}{:>8.1}", plain_ns / simd_ns);
}

fn fastest(mut run: impl FnMut()) -> Duration {
    let (first, mut fastest) = (Instant::now(), Duration::MAX);
    while first.elapsed() < RUN_FOR {
        let start = Instant::now();
        run();
        fastest = fastest.min(start.elapsed());
    }
    fastest
}
