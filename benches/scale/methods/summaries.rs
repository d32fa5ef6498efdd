//! How well each summary of a video tells its copies from other videos.

use rayon::prelude::*;
use simdb::{Comparer, Measure, internals};

use super::Corpus;
use super::curve::Curve;
use super::mixture::Mixture;
use super::reductions::pca;
use crate::Result;
use crate::plot::Plot;

/// As many as a ranked signature compares.
const FEW_SEEDS: usize = 6;

const MIXTURE_AXES: usize = 32;

/// The floors tried for a mixture's variances, as shares of the collection's on its widest axis. The best is reported.
const MIXTURE_FLOORS: [f64; 3] = [0.01, 0.1, 1.0];

const PRECISION: f64 = 0.9;

/// Gives the ranked distances, in the order of [`Corpus::pairs`].
pub fn compare(corpus: &Corpus, plot: &mut Plot) -> Result<Vec<f32>> {
    let curve = |distances: &[f32]| {
        Curve::new(distances.iter().copied().zip(corpus.pairs().map(|it| corpus.are_copies(it))))
    };
    let ranked = measured(corpus, Measure::RankedSignature)?;
    let mixtures = mixtures(corpus).map(|distances| curve(&distances));
    let best_mixture = mixtures.max_by(|a, b| a.average_precision().total_cmp(&b.average_precision()));
    let curves = [
        ("Ranked, 6 of 100", curve(&ranked)),
        ("Basic, 6 seeds", curve(&basic(corpus, FEW_SEEDS))),
        ("Basic, 100 seeds", curve(&basic(corpus, corpus.seeds.point_count()))),
        ("6 medoids", curve(&measured(corpus, Measure::Medoid)?)),
        ("3 Gaussians", best_mixture.ok_or("no floor was tried")?),
    ];
    println!("| Summary | Average precision | Recall at precision {PRECISION} |\n| --- | --- | --- |");
    plot.panel(&corpus.setup.descriptor.to_string(), "Recall", "Precision");
    for (name, curve) in curves {
        println!("| {name} | {:.3} | {:.3} |", curve.average_precision(), curve.recall_at(PRECISION));
        plot.series(name, curve.plotted(0.5).map(|kept| (curve.recall(kept), kept.precision())));
    }
    println!();
    Ok(ranked)
}

fn of_pairs(corpus: &Corpus, distance: impl Fn([usize; 2]) -> f32 + Sync + Send) -> Vec<f32> {
    Vec::from_iter(corpus.pairs()).into_par_iter().map(distance).collect()
}

fn measured(corpus: &Corpus, measure: Measure) -> Result<Vec<f32>> {
    let originals = corpus.clips.iter().filter(|clip| clip.edit.is_none()).map(|clip| &clip.points);
    let comparer = Comparer::new(corpus.setup.method(measure), originals)?;
    let prepared = corpus.clips.par_iter().map(|clip| Ok(comparer.prepare(&clip.points)?));
    let prepared: Vec<_> = prepared.collect::<Result<_>>()?;
    Ok(of_pairs(corpus, |[a, b]| comparer.distance(&prepared[a], &prepared[b]) as f32))
}

/// The least ε at which more than half of the seeds agree, so that one pass gives the talk's curve over all ε.
fn basic(corpus: &Corpus, seed_count: usize) -> Vec<f32> {
    of_pairs(corpus, |pair| {
        let mut distances = Vec::from_iter((0..seed_count).map(|seed| corpus.distance_at(pair, seed)));
        *distances.select_nth_unstable_by(seed_count / 2, f32::total_cmp).1
    })
}

fn mixtures(corpus: &Corpus) -> impl Iterator<Item = Vec<f32>> {
    let sample = Vec::from_iter(corpus.sample.points());
    let reduce = pca(&sample, MIXTURE_AXES);
    let reduced: Vec<Vec<_>> =
        corpus.floats.par_iter().map(|set| set.points().map(&reduce).collect()).collect();
    let all = Vec::from_iter(reduced.iter().flatten().map(Vec::as_slice));
    let widest = internals::principal_axes(&all).first().map_or(1.0, |axis| axis.0);
    MIXTURE_FLOORS.into_iter().map(move |floor| {
        let fitted =
            Vec::from_iter(reduced.iter().map(|points| Mixture::fit(points, (floor * widest) as f32)));
        of_pairs(corpus, |[a, b]| fitted[a].distance(&fitted[b]))
    })
}
