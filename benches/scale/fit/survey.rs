//! How the points of videos lie: in time, in space, near those of other videos, and near those of copies.

use simdb::{Comparer, Descriptor, Floats, Metric, Video, internals};

use super::sample::{Sample, spectrum};
use crate::Result;
use crate::clips::points_of;
use crate::generator::{Edit, SAMPLES_PER_SECOND};

pub const LAGS: [usize; 7] = [1, 2, 3, 6, 12, 18, 30];

/// So many points give the spectrum, whose cost is their cube.
const SPECTRUM_POINTS: usize = 500;

/// What differs between the descriptors. Limits are distances.
pub struct Gauge {
    pub metric: Metric,
    pub unit: &'static str,
    /// From a distance to that unit.
    pub shown: fn(f64) -> f64,
    /// Neighbouring samples are still if nearer than this, and in different shots if farther than that.
    pub still: f64,
    pub cut: f64,
    /// Every so many points are compared with those of all other videos.
    pub stride: usize,
}

/// The limits are cosines of 0.99 and 0.6.
pub const STRUCTURE: Gauge = Gauge {
    metric: Metric::Cosine,
    unit: "Cosine",
    shown: |chord| 1.0 - chord * chord / 2.0,
    still: 0.1414,
    cut: 0.894,
    stride: 2,
};

pub const COLOUR: Gauge =
    Gauge { metric: Metric::L1NoDominant, unit: "Distance", shown: |it| it, still: 0.2, cut: 3.0, stride: 4 };

/// Unrelated videos, and pairs of an original and its copy.
pub struct Footage {
    pub videos: Vec<Video>,
    pub copies: Vec<(Edit, [Video; 2])>,
}

/// Samples are of distances, unless they say otherwise.
pub struct Survey {
    pub by_lag: Vec<Sample>,
    /// For each sample, the length of its shot.
    pub shot_s: Sample,
    pub spectrum: Vec<f64>,
    /// Between points of different videos, and from each point to the nearest such.
    pub unrelated: Sample,
    pub nearest: Sample,
    /// From each point of a mild and of a hard copy to the nearest of its original.
    pub copied: [Sample; 2],
    /// Ranked distances between unrelated videos and between copies, for histograms.
    pub signatures: Option<[Sample; 2]>,
    /// The shares that the matcher accepts of mild copies, of hard ones, and of videos with the one that has the
    /// nearest point to any of theirs. Not for histograms.
    pub matched: Option<[f64; 3]>,
}

impl Footage {
    pub fn survey(&self, gauge: &Gauge) -> Result<Survey> {
        let apart = |a: &[f32], b: &[f32]| f64::from(internals::distance(gauge.metric, a, b));
        let videos = Vec::from_iter(self.videos.iter().map(|video| points_of(video).floats()));
        let steps = |video: &Floats, lag| {
            Vec::from_iter(video.points().zip(video.points().skip(lag)).map(|(a, b)| apart(a, b)))
        };
        let shots = |video| {
            let lengths =
                Vec::from_iter(steps(video, 1).split(|&step| step > gauge.cut).map(|shot| shot.len() + 1));
            lengths
                .into_iter()
                .flat_map(|len| std::iter::repeat_n(len as f64 / f64::from(SAMPLES_PER_SECOND), len))
        };
        let points =
            videos.iter().enumerate().flat_map(|(owner, video)| video.points().map(move |it| (owner, it)));
        let points = Vec::from_iter(points.step_by(gauge.stride));
        let (mut unrelated, mut nearest) = (Vec::new(), vec![(f64::INFINITY, 0); points.len()]);
        for (later, &(owner, point)) in points.iter().enumerate() {
            for (earlier, other) in points.iter().take_while(|other| other.0 < owner).enumerate() {
                let distance = apart(point, other.1);
                unrelated.push(distance);
                for (at, found) in [(earlier, (distance, owner)), (later, (distance, other.0))] {
                    if found < nearest[at] {
                        nearest[at] = found;
                    }
                }
            }
        }
        let to_original = |pair: &[Video; 2]| {
            let [original, copy] = pair.each_ref().map(|video| points_of(video).floats());
            let nearest = |point| original.points().map(|it| apart(point, it)).fold(f64::INFINITY, f64::min);
            Vec::from_iter(copy.points().map(nearest))
        };
        let copies_of = |edit| self.copies.iter().filter(move |copy| copy.0 == edit).map(|copy| &copy.1);
        let spread = points.iter().step_by(points.len().div_ceil(SPECTRUM_POINTS));
        let is_colour = gauge.metric == Metric::L1NoDominant;
        let is_match = |a: &Video, b: &Video| f64::from(u8::from(a.compare(b).is_match()));
        let look_alike = |(video, query): (usize, &Video)| {
            let own = points.iter().zip(&nearest).filter(|(point, _)| point.0 == video);
            let (_, found) = own.min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
            Some(is_match(query, &self.videos[found.1]))
        };
        let matched = || {
            let [mild, hard] = [Edit::Mild, Edit::Hard]
                .map(|edit| Sample::new(copies_of(edit).map(|[original, copy]| is_match(copy, original))));
            [mild, hard, Sample::new(self.videos.iter().enumerate().filter_map(look_alike))]
                .map(|it| it.mean())
        };
        Ok(Survey {
            by_lag: LAGS.map(|lag| Sample::new(videos.iter().flat_map(|video| steps(video, lag)))).into(),
            shot_s: Sample::new(videos.iter().flat_map(shots)),
            spectrum: spectrum(&Vec::from_iter(spread.map(|point| point.1))),
            unrelated: Sample::new(unrelated),
            nearest: Sample::new(nearest.iter().map(|found| found.0)),
            matched: (!is_colour).then(matched),
            copied: [Edit::Mild, Edit::Hard].map(|edit| Sample::new(copies_of(edit).flat_map(to_original))),
            signatures: is_colour.then(|| self.signatures(gauge)).transpose()?,
        })
    }

    fn signatures(&self, gauge: &Gauge) -> Result<[Sample; 2]> {
        let sets = Vec::from_iter(self.videos.iter().map(points_of));
        let comparer = Comparer::new(Descriptor::Hsv712.method().metric(gauge.metric), &sets)?;
        let sign = |video| -> Result<_> { Ok(comparer.prepare(&points_of(video))?) };
        let signed: Vec<_> = self.videos.iter().map(sign).collect::<Result<_>>()?;
        let pairs = signed.iter().enumerate().flat_map(|(at, a)| signed[..at].iter().map(move |b| (a, b)));
        let copied = self.copies.iter().map(|(_, [a, b])| Ok(comparer.distance(&sign(a)?, &sign(b)?)));
        let copied: Vec<f64> = copied.collect::<Result<_>>()?;
        Ok([Sample::new(pairs.map(|(a, b)| comparer.distance(a, b))), Sample::new(copied)])
    }
}
