//! Which pairs each way of clustering puts together, given the ranked distances up to a longest edge.

use std::collections::BTreeSet;

use simdb::internals;

use super::Corpus;
use super::curve::{Curve, Kept};
use crate::plot::Plot;

/// The longest edge rises in twentieths of ε₀, from this many to that.
const TWENTIETHS: std::ops::RangeInclusive<u8> = 4..=24;

/// Two clips and their distance.
type Edge = ([usize; 2], f32);

/// From the count of clips and the edges, shortest first, to the pairs that count as copies.
type Way = fn(usize, &[Edge]) -> Vec<[usize; 2]>;

const WAYS: [(&str, Way); 4] = [
    ("Density", |count, edges| pairs_in(&internals::density_clusters(count, edges))),
    ("Thresholding", |_, edges| edges.iter().map(|edge| edge.0).collect()),
    ("Single link", |count, edges| linked(count, edges, |_, _| true)),
    ("Complete link", |count, edges| linked(count, edges, |across, all| across == all)),
];

pub fn compare(corpus: &Corpus, distances: &[f32], plot: &mut Plot) {
    let mut edges = Vec::from_iter(corpus.pairs().zip(distances.iter().copied()));
    edges.sort_by(|a, b| a.1.total_cmp(&b.1));
    let count = |pairs: Vec<[usize; 2]>| Kept::count(pairs.into_iter().map(|pair| corpus.are_copies(pair)));
    let limits = Vec::from_iter(TWENTIETHS.map(|step| corpus.setup.linked * f32::from(step) / 20.0));
    let usual = usize::from(20 - TWENTIETHS.start());

    println!("| Clustering | Best F1 | At ε₀ | Precision at ε₀ = {} | Recall there |", limits[usual]);
    println!("| --- | --- | --- | --- | --- |");
    plot.panel(&corpus.setup.descriptor.to_string(), "Longest edge", "F1 of pairs");
    for (name, way) in WAYS {
        let within = |&limit: &f32| &edges[..edges.partition_point(|edge| edge.1 <= limit)];
        let steps = limits.iter().map(|limit| count(way(corpus.clips.len(), within(limit))));
        let curve = Curve { steps: steps.collect(), all: count(corpus.pairs().collect()) };
        let scores = Vec::from_iter(
            limits.iter().zip(&curve.steps).map(|(&at, &kept)| (f64::from(at), curve.f1(kept))),
        );
        let (limit, best) = scores.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let kept = curve.steps[usual];
        println!("| {name} | {best:.3} | {limit:.2} | {:.3} | {:.3} |", kept.precision(), curve.recall(kept));
        plot.series(name, scores);
    }
    println!();
}

/// Takes the edges in order, and joins two clusters if `joins` accepts the counts of the edges seen between them and of
/// all their pairs.
fn linked(count: usize, edges: &[Edge], joins: fn(usize, usize) -> bool) -> Vec<[usize; 2]> {
    let mut clusters = Vec::from_iter((0..count).map(|clip| vec![clip]));
    let (mut cluster_of, mut seen) = (Vec::from_iter(0..count), BTreeSet::new());
    for &([a, b], _) in edges {
        seen.extend([[a, b], [b, a]]);
        let [a, b] = [a, b].map(|clip| cluster_of[clip]);
        let across = || clusters[a].iter().flat_map(|&a| clusters[b].iter().map(move |&b| [a, b]));
        if a != b && joins(across().filter(|pair| seen.contains(pair)).count(), across().count()) {
            let moved = std::mem::take(&mut clusters[b]);
            moved.iter().for_each(|&clip| cluster_of[clip] = a);
            clusters[a].extend(moved);
        }
    }
    pairs_in(&clusters)
}

fn pairs_in(clusters: &[Vec<usize>]) -> Vec<[usize; 2]> {
    let pairs = |members: &Vec<usize>| {
        Vec::from_iter(
            members.iter().enumerate().flat_map(|(at, &a)| members[..at].iter().map(move |&b| [a, b])),
        )
    };
    clusters.iter().flat_map(pairs).collect()
}
