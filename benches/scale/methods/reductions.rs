//! Maps from a point to a few numbers, each learned from a sample. The first numbers say the most.

use simdb::{Metric, internals};

/// The most that the talk tries.
pub const REDUCED_LEN: usize = 8;

/// FastMap looks this many times for the farthest point from the one before.
const PIVOT_ROUNDS: usize = 5;

pub type Reduction = Box<dyn Fn(&[f32]) -> Vec<f32> + Sync>;

pub fn pca(sample: &[&[f32]], count: usize) -> Reduction {
    let axes = Vec::from_iter(internals::principal_axes(sample).into_iter().take(count));
    let along =
        |point: &[f32], axis: &[f64]| point.iter().zip(axis).map(|(&a, b)| f64::from(a) * b).sum::<f64>();
    Box::new(move |point| axes.iter().map(|(_, axis)| along(point, axis) as f32).collect())
}

/// Faloutsos and Lin: each number is the place on the line between two far pivots, in what earlier numbers leave.
pub fn fastmap(sample: &[&[f32]], metric: Metric) -> Reduction {
    /// A point, and its numbers so far.
    type Placed = (Vec<f32>, Vec<f32>);
    let left = move |a: &Placed, b: &Placed| {
        let explained: f32 = a.1.iter().zip(&b.1).map(|(a, b)| (a - b) * (a - b)).sum();
        (internals::distance(metric, &a.0, &b.0).powi(2) - explained).max(0.0)
    };
    let place = move |point: &mut Placed, [from, to]: &[Placed; 2]| {
        let base = left(from, to).max(f32::MIN_POSITIVE);
        let number = (left(point, from) + base - left(point, to)) / (2.0 * base.sqrt());
        point.1.push(number);
    };
    let mut points = Vec::from_iter(sample.iter().map(|point| (point.to_vec(), Vec::new())));
    let mut lines = Vec::new();
    for _ in 0..REDUCED_LEN {
        let mut ends = [&points[0]; 2];
        for _ in 0..PIVOT_ROUNDS {
            let farthest = points.iter().max_by(|a, b| left(a, ends[1]).total_cmp(&left(b, ends[1])));
            ends = [ends[1], farthest.unwrap_or(ends[0])];
        }
        let line = ends.map(Placed::clone);
        points.iter_mut().for_each(|point| place(point, &line));
        lines.push(line);
    }
    Box::new(move |point| {
        let mut point = (point.to_vec(), Vec::new());
        lines.iter().for_each(|line| place(&mut point, line));
        point.1
    })
}

/// Sums and differences of neighbouring numbers, as in MPEG-7's scalable colour, for a point of so many `parts`.
/// The talk does not say which terms it keeps; these are the ones that vary most.
pub fn haar(sample: &[&[f32]], parts: usize) -> Reduction {
    let terms = Vec::from_iter(sample.iter().map(|point| haar_terms(point, parts)));
    let variance = |term: usize| {
        let mean = terms.iter().map(|terms| terms[term]).sum::<f32>() / terms.len() as f32;
        terms.iter().map(|terms| (terms[term] - mean).powi(2)).sum::<f32>()
    };
    let mut kept = Vec::from_iter((0..terms[0].len()).map(|term| (variance(term), term)));
    kept.sort_by(|a, b| b.0.total_cmp(&a.0));
    kept.truncate(REDUCED_LEN);
    Box::new(move |point| {
        let terms = haar_terms(point, parts);
        kept.iter().map(|&(_, term)| terms[term]).collect()
    })
}

fn haar_terms(point: &[f32], parts: usize) -> Vec<f32> {
    let part_len = point.len() / parts;
    let padded = |part: &[f32]| [part, &vec![0.0; part_len.next_power_of_two() - part_len]].concat();
    let (mut sums, mut terms) = (Vec::from_iter(point.chunks(part_len).flat_map(padded)), Vec::new());
    while sums.len() > 1 {
        terms.extend(sums.chunks(2).map(|two| two[0] - two[1]));
        sums = sums.chunks(2).map(|two| two[0] + two[1]).collect();
    }
    [terms, sums].concat()
}
