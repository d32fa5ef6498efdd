//! `scale methods LIST`: the comparisons of Cheung's talk on video signatures, on real clips and their mild copies.

mod clustering;
mod curve;
mod mixture;
mod pruning;
mod reductions;
mod seeds;
mod summaries;

use simdb::{Descriptor, Floats, Method, Metric, PointSet, Signer, internals};

use crate::Result;
use crate::clips::{self, Clip};
use crate::generator::{Edit, Random};
use crate::plot::Plot;

/// As many points as a store learns from.
const SAMPLE_POINTS: usize = 1024;

/// A descriptor's senses of "near".
#[derive(Clone, Copy)]
struct Setup {
    descriptor: Descriptor,
    metric: Metric,
    /// For bounds, which need the triangle inequality.
    bounding_metric: Metric,
    /// ε_C: points of one cluster.
    alike: f32,
    /// ε: points that a search must find.
    near: f32,
    /// ε₀: the longest edge.
    linked: f32,
}

/// The radii of `hsv712` are the talk's. Those of `structure` are cosines of 0.9, 0.8 and 0.5.
const SETUPS: [Setup; 2] = [
    Setup {
        descriptor: Descriptor::Hsv712,
        metric: Metric::L1NoDominant,
        bounding_metric: Metric::L1,
        alike: 2.0,
        near: 3.0,
        linked: 4.0,
    },
    Setup {
        descriptor: Descriptor::Structure,
        metric: Metric::Cosine,
        bounding_metric: Metric::Cosine,
        alike: 0.447,
        near: 0.632,
        linked: 1.0,
    },
];

/// The clips under one descriptor, with what several comparisons learn from them.
struct Corpus {
    setup: Setup,
    clips: Vec<Clip>,
    floats: Vec<Floats>,
    sample: Floats,
    seeds: Floats,
    /// For each clip, the row of its nearest point to each seed: its basic signature.
    chosen: Vec<Vec<usize>>,
}

pub fn run(arguments: &[String]) -> Result<()> {
    let [list] = arguments else { return Err("give a list of clips".into()) };
    let [mut pruning, mut summaries, mut seeds, mut clustering] = [(); 4].map(|()| Plot::default());
    for setup in SETUPS {
        let corpus = Corpus::new(clips::read(list, setup.descriptor)?, setup)?;
        let copied = corpus.pairs().filter(|&pair| corpus.are_copies(pair)).count();
        println!(
            "## {}\n\n{} videos, with {copied} pairs of copies.\n",
            setup.descriptor,
            corpus.clips.len()
        );
        pruning::compare(&corpus, &mut pruning);
        let ranked = summaries::compare(&corpus, &mut summaries)?;
        seeds::compare(&corpus, &mut seeds)?;
        clustering::compare(&corpus, &ranked, &mut clustering);
    }
    let plots =
        [("pruning", pruning), ("summaries", summaries), ("seeds", seeds), ("clustering", clustering)];
    plots.iter().try_for_each(|(name, plot)| plot.save(&format!("methods-{name}")))
}

impl Setup {
    fn distance(&self, a: &[f32], b: &[f32]) -> f32 {
        internals::distance(self.metric, a, b)
    }

    fn method(&self, measure: simdb::Measure) -> Method {
        Method::new(measure).metric(self.metric).epsilon(self.alike)
    }
}

impl Corpus {
    fn new(mut clips: Vec<Clip>, setup: Setup) -> Result<Corpus> {
        clips.retain(|clip| clip.edit != Some(Edit::Hard));
        if clips.iter().all(|clip| clip.edit.is_none()) {
            return Err("the list has no mild copies; make it with tools/compare_methods.py".into());
        }
        let floats = Vec::from_iter(clips.iter().map(|clip| clip.points.floats()));
        let originals = clips.iter().filter(|clip| clip.edit.is_none());
        let sample = sample_of(originals, SAMPLE_POINTS, &mut Random::new("sample", &[]))?;
        let seeds = Signer::learn(&sample, setup.metric, setup.alike).seeds().clone();
        let nearest = |set: &Floats, seed| {
            let distances = set.points().map(|point| setup.distance(point, seed)).enumerate();
            distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(row, _)| row)
        };
        let chosen =
            floats.iter().map(|set| seeds.points().map(|seed| nearest(set, seed)).collect()).collect();
        Ok(Corpus { setup, clips, floats, sample: sample.floats(), seeds, chosen })
    }

    /// Every two clips, the earlier one first.
    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        (0..self.clips.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]))
    }

    fn are_copies(&self, [a, b]: [usize; 2]) -> bool {
        self.clips[a].group == self.clips[b].group
    }

    /// Between the points that two clips choose for a seed.
    fn distance_at(&self, pair: [usize; 2], seed: usize) -> f32 {
        let [a, b] =
            pair.map(|clip| self.floats[clip].points().nth(self.chosen[clip][seed]).unwrap_or_default());
        self.setup.distance(a, b)
    }
}

/// Points drawn at random, each as likely as any other that is not blank.
fn sample_of<'a>(
    clips: impl Iterator<Item = &'a Clip>,
    count: usize,
    random: &mut Random,
) -> Result<PointSet> {
    let floats = Vec::from_iter(clips.map(|clip| clip.points.floats()));
    let points = floats.iter().flat_map(Floats::points).filter(|point| point.iter().any(|&it| it != 0.0));
    let mut points = Vec::from_iter(points);
    points.sort_by_cached_key(|_| random.key());
    points.truncate(count);
    Ok(PointSet::from_rows(&points)?)
}
