//! How many pairs of signature points each cheap test rules out, and how many near ones it loses.

use rayon::prelude::*;
use simdb::{Descriptor, Metric, internals};

use super::Corpus;
use super::curve::Curve;
use super::reductions::{REDUCED_LEN, Reduction, fastmap, haar, pca};
use crate::generator::Random;
use crate::plot::Plot;

/// Each pair of videos is compared at so many seeds, drawn at random.
const SEEDS_PER_PAIR: usize = 3;

/// The talk's, and a store's.
const RECALLS: [f64; 2] = [0.89, 0.99];

/// For each clip and row, some numbers that stand for the point.
type Features = Vec<Vec<Vec<f32>>>;

type Score = fn(&[f32], &[f32]) -> f32;

pub fn compare(corpus: &Corpus, plot: &mut Plot) {
    let (setup, sample) = (corpus.setup, Vec::from_iter(corpus.sample.points()));
    let features = |reduce: &(dyn Fn(&[f32]) -> Vec<f32> + Sync)| -> Features {
        corpus.floats.par_iter().map(|set| set.points().map(reduce).collect()).collect()
    };
    let to_seeds = |point: &[f32]| {
        Vec::from_iter(
            corpus.seeds.points().map(|seed| internals::distance(setup.bounding_metric, point, seed)),
        )
    };
    let squares = |distances: &[f32]| Vec::from_iter(distances.iter().map(|distance| distance * distance));
    let then = |features: &Features, reduce: &dyn Fn(&[f32]) -> Vec<f32>| -> Features {
        features.iter().map(|set| set.iter().map(|point| reduce(point)).collect()).collect()
    };
    let distances = features(&to_seeds);
    let stars = then(&distances, &squares);
    let sample_stars = Vec::from_iter(sample.iter().map(|point| squares(&to_seeds(point))));
    let of_stars: Reduction = pca(&Vec::from_iter(sample_stars.iter().map(Vec::as_slice)), REDUCED_LEN);
    let parts = if setup.descriptor == Descriptor::Hsv712 { 4 } else { 1 };
    let reduced: [(&str, Features, Score); 4] = [
        ("T**", then(&stars, &of_stars), l2),
        ("PCA", features(&pca(&sample, REDUCED_LEN)), l2),
        ("FastMap", features(&fastmap(&sample, setup.bounding_metric)), l2),
        ("Haar", features(&haar(&sample, parts)), l1),
    ];
    let whole: [(&str, Features, Score); 3] = [
        ("TIP", distances.clone(), lower_bound),
        ("Product of bounds", distances, product_of_bounds),
        ("T*", stars, l2),
    ];

    let pairs = pairs(corpus);
    let near = pairs.iter().filter(|pair| pair.1).count();
    println!(
        "{near} of {} pairs of points are within {}. The share of the others that is kept:\n",
        pairs.len(),
        setup.near
    );
    println!("| Test | Numbers | At recall {} | At {} |\n| --- | --- | --- | --- |", RECALLS[0], RECALLS[1]);
    for (len, tests) in [(corpus.seeds.point_count(), &whole[..]), (4, &reduced), (REDUCED_LEN, &reduced)] {
        plot.panel(
            &format!("{}, {len} numbers", setup.descriptor),
            "Share of far pairs not pruned (log)",
            "Recall",
        );
        for (name, features, score) in tests {
            let numbers =
                |(clip, row): (usize, usize)| &features[clip][row][..len.min(features[clip][row].len())];
            let curve =
                Curve::new(pairs.iter().map(|&([a, b], is_near)| (score(numbers(a), numbers(b)), is_near)));
            let [first, second] = RECALLS.map(|recall| 100.0 * curve.leak(curve.at_recall(recall)));
            println!("| {} | {len} | {first:.3}% | {second:.2}% |", name.replace('*', "\\*"));
            plot.series(name, curve.plotted(0.7).map(|kept| (curve.leak(kept), curve.recall(kept))));
        }
    }
    println!();
}

/// The clip and row of two points that are chosen for one seed, and whether they are near.
fn pairs(corpus: &Corpus) -> Vec<([(usize, usize); 2], bool)> {
    let mut random = Random::new("pairs", &[]);
    let at_a_seed = |pair: [usize; 2]| {
        let seed = random.below(corpus.seeds.point_count());
        (
            pair.map(|clip| (clip, corpus.chosen[clip][seed])),
            corpus.distance_at(pair, seed) <= corpus.setup.near,
        )
    };
    corpus.pairs().flat_map(|pair| [pair; SEEDS_PER_PAIR]).map(at_a_seed).collect()
}

fn l1(a: &[f32], b: &[f32]) -> f32 {
    internals::distance(Metric::L1, a, b)
}

fn l2(a: &[f32], b: &[f32]) -> f32 {
    internals::distance(Metric::L2, a, b)
}

fn lower_bound(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

fn product_of_bounds(a: &[f32], b: &[f32]) -> f32 {
    lower_bound(a, b) * a.iter().zip(b).map(|(a, b)| a + b).fold(f32::INFINITY, f32::min)
}
