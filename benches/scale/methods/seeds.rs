//! How near a basic signature comes to the ideal similarity, by the way that its seeds are drawn.
//!
//! As in the talk, the pairs are made to share a known part. Each side joins five clips, of which the second side has
//! some as copies.

use rayon::prelude::*;
use simdb::{Descriptor, Measure, PointSet, Signer};

use super::{Corpus, SAMPLE_POINTS, sample_of};
use crate::Result;
use crate::clips::Clip;
use crate::generator::Random;
use crate::plot::Plot;

const PARTS: usize = 5;
const PAIRS: usize = 150;

/// Each way draws its seeds this many times.
const DRAWS: u64 = 4;

/// The ideal similarities are plotted in so many bins.
const BINS: usize = 6;

const WAYS: [&str; 3] = ["Uniform in the space", "Random points", "Even over clusters"];

pub fn compare(corpus: &Corpus, plot: &mut Plot) -> Result<()> {
    // Seeds come from other clips than the pairs do, as they would for a store's later items.
    let (training, tested): (Vec<&Clip>, Vec<&Clip>) =
        corpus.clips.iter().partition(|clip| clip.group % 2 == 0);
    let training = Vec::from_iter(training.into_iter().filter(|clip| clip.edit.is_none()));
    let pairs = (0..PAIRS).map(|pair| joined_pair(&tested, pair)).collect::<Result<Vec<_>>>()?;
    let ideal = |[a, b]: &[PointSet; 2]| Ok(1.0 - corpus.setup.method(Measure::Ivs).compare(a, b)?.distance);
    let ideals: Vec<f64> = pairs.par_iter().map(ideal).collect::<Result<_>>()?;

    println!("| Seeds | Mean error | Mean absolute error |\n| --- | --- | --- |");
    plot.panel(&corpus.setup.descriptor.to_string(), "Ideal similarity", "Mean absolute error");
    for (way, name) in WAYS.into_iter().enumerate() {
        let signers =
            (0..DRAWS).map(|draw| signer(corpus, &training, way, &mut Random::new("seeds", &[draw])));
        let signers: Vec<Signer> = signers.collect::<Result<_>>()?;
        let error = |(at, [a, b]): (usize, &[PointSet; 2])| {
            let signer = &signers[at / (PARTS + 1) % signers.len()];
            Ok((ideals[at], signer.similarity(&signer.sign(a)?, &signer.sign(b)?)? - ideals[at]))
        };
        let errors: Vec<(f64, f64)> = pairs.par_iter().enumerate().map(error).collect::<Result<_>>()?;
        let mean = |errors: &[(f64, f64)], of: fn(&(f64, f64)) -> f64| {
            errors.iter().map(of).sum::<f64>() / errors.len() as f64
        };
        println!("| {name} | {:+.3} | {:.3} |", mean(&errors, |it| it.1), mean(&errors, |it| it.1.abs()));
        let mut errors = errors;
        errors.sort_by(|a, b| a.0.total_cmp(&b.0));
        plot.series(
            name,
            errors.chunks(PAIRS / BINS).map(|bin| (mean(bin, |it| it.0), mean(bin, |it| it.1.abs()))),
        );
    }
    println!();
    Ok(())
}

fn signer(corpus: &Corpus, training: &[&Clip], way: usize, random: &mut Random) -> Result<Signer> {
    let (setup, count) = (corpus.setup, corpus.seeds.point_count());
    let mut sample = |count| sample_of(training.iter().copied(), count, random);
    Ok(match way {
        0 => {
            let seeds = Vec::from_iter((0..count).map(|_| uniform(setup.descriptor, random)));
            Signer::new(&PointSet::from_rows(&seeds)?, setup.metric, setup.alike)
        }
        1 => Signer::new(&sample(count)?, setup.metric, setup.alike),
        _ => Signer::learn(&sample(SAMPLE_POINTS)?, setup.metric, setup.alike),
    })
}

/// Any direction, or any four histograms, each as likely as another.
fn uniform(descriptor: Descriptor, random: &mut Random) -> Vec<f32> {
    let dimension = descriptor.space().dimension;
    if descriptor == Descriptor::Structure {
        return (0..dimension).map(|_| random.normal()).collect();
    }
    let quadrant = |_| {
        let weights = Vec::from_iter((0..dimension / 4).map(|_| -(1.0 - random.unit()).ln()));
        let total: f32 = weights.iter().sum();
        weights.into_iter().map(move |weight| weight / total)
    };
    (0..4).flat_map(quadrant).collect()
}

/// The pairs take turns to share none of their parts, one, and so on up to all.
fn joined_pair(clips: &[&Clip], pair: usize) -> Result<[PointSet; 2]> {
    let (mut random, shared) = (Random::new("joined", &[pair as u64]), pair % (PARTS + 1));
    let mut originals = Vec::from_iter(clips.iter().copied().filter(|clip| clip.edit.is_none()));
    originals.sort_by_cached_key(|_| random.key());
    let mut copy_of = |original: &Clip| {
        let copies = Vec::from_iter(
            clips.iter().copied().filter(|it| it.group == original.group && it.edit.is_some()),
        );
        copies.get(random.below(copies.len())).copied()
    };
    let copied = originals.iter().filter_map(|&original| Some([original, copy_of(original)?]));
    let copied = Vec::from_iter(copied.take(shared));
    originals.retain(|original| copied.iter().all(|it| it[0].group != original.group));
    let parts = Vec::from_iter(copied.into_iter().chain(originals.as_chunks().0.iter().copied()).take(PARTS));
    let side = |side: usize| {
        let floats = Vec::from_iter(parts.iter().map(|part| part[side].points.floats()));
        PointSet::from_rows(&Vec::from_iter(floats.iter().flat_map(|set| set.points())))
    };
    Ok([side(0)?, side(1)?])
}
