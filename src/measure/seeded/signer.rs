//! Seeds, and the comparison of the basic signatures that come from them.

use super::{BasicSignature, SignatureStream, even_seeds, sample};
use crate::measure::{MeasureError, SetMeasure};
use crate::points::{ContentHash, Floats, Metric, PointSet, Row};

/// So many seeds fix a share of the volume to within 0.02.
const VOLUME_SEEDS: usize = 512;

/// Makes and compares basic signatures, which stand for a set of any size by its nearest point to each seed.
///
/// ```
/// use simdb::{Metric, PointSet, Signer};
///
/// let seeds = PointSet::from_rows(&[[0.0, 0.0], [5.0, 0.0], [0.0, 5.0], [5.0, 5.0]])?;
/// let signer = Signer::new(&seeds, Metric::L2, 0.1);
///
/// // However long the stream, it holds one point for each seed.
/// let mut stream = signer.stream();
/// for step in 0..=10_000 {
///     stream.push(&[step as f32 / 2_000.0, 1.0])?;
/// }
/// let line = stream.finish()?;
///
/// let ends = signer.sign(&PointSet::from_rows(&[[0.0, 1.05], [5.0, 1.05]])?)?;
/// let start = signer.sign(&PointSet::from_rows(&[[0.0, 1.0]])?)?;
/// assert_eq!(signer.similarity(&line, &ends)?, 1.0);
/// assert_eq!(signer.similarity(&line, &start)?, 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Signer {
    pub(super) metric: Metric,
    pub(super) seeds: Floats,
    /// Of the seeds and the metric, which decide what a signature holds.
    pub(super) hash: ContentHash,
    epsilon: f32,
}

impl Signer {
    /// Uses these seeds. Two points are alike if they are within `epsilon`.
    pub fn new(seeds: &PointSet, metric: Metric, epsilon: f32) -> Signer {
        Signer::of(&seeds.rows().iter().collect::<Vec<_>>(), metric, epsilon)
    }

    /// Draws 100 seeds evenly over the clusters of a sample's points, as [`Measure::Signature`] does.
    /// Keep the [seeds](Signer::seeds) to make more such signatures later.
    ///
    /// [`Measure::Signature`]: crate::Measure::Signature
    pub fn learn(sample: &PointSet, metric: Metric, epsilon: f32) -> Signer {
        Signer::over_clusters(metric, epsilon, &[sample.floats()])
    }

    pub(crate) fn over_clusters(metric: Metric, epsilon: f32, sets: &[Floats]) -> Signer {
        Signer::of(&even_seeds(metric, epsilon, sets).points(), metric, epsilon)
    }

    /// Seeds that lie as the collection's points do, so that a share of them is a share of its volume.
    pub(crate) fn over_points(metric: Metric, epsilon: f32, sets: &[Floats]) -> Signer {
        Signer::of(&sample(metric, sets, VOLUME_SEEDS), metric, epsilon)
    }

    fn of(seeds: &[Row<'_>], metric: Metric, epsilon: f32) -> Signer {
        let numbers: Vec<_> = seeds.iter().flat_map(|seed| seed.widened().into_owned()).collect();
        let dimension = numbers.len() / seeds.len();
        let label = format!("{metric} {dimension}");
        let hash = ContentHash::of(&[bytemuck::cast_slice(&numbers), label.as_bytes()].concat());
        Signer { metric, seeds: Floats::new(numbers, dimension), hash, epsilon }
    }

    /// The seeds.
    pub fn seeds(&self) -> &Floats {
        &self.seeds
    }

    /// Starts a signature of points that come one at a time.
    pub fn stream(&self) -> SignatureStream<'_> {
        SignatureStream::new(self)
    }

    /// The signature of a whole set.
    pub fn sign(&self, set: &PointSet) -> Result<BasicSignature, MeasureError> {
        self.summarize(set.floats())
    }

    /// The share of the seeds whose two points are alike. The source calls more than half a match.
    /// Refuses a signature that comes from other seeds.
    pub fn similarity(&self, a: &BasicSignature, b: &BasicSignature) -> Result<f64, MeasureError> {
        let refusal =
            || MeasureError::Refused("a signature comes from other seeds; sign its set again".into());
        let (mut alike, dimension) = (0, self.seeds.dimension());
        if a.signer != self.hash || b.signer != self.hash {
            return Err(refusal());
        }
        for seed in 0..self.seeds.point_count() {
            let (a, b) = a.point(seed, dimension).zip(b.point(seed, dimension)).ok_or_else(refusal)?;
            alike += usize::from(self.metric.distance(Row::F32(a), Row::F32(b)) <= self.epsilon);
        }
        Ok(alike as f64 / self.seeds.point_count() as f64)
    }
}

/// The distance is 1 − [`Signer::similarity`], so a search can use your own seeds.
impl SetMeasure for Signer {
    type Summary = BasicSignature;

    fn summarize(&self, set: Floats) -> Result<BasicSignature, MeasureError> {
        let mut stream = self.stream();
        let signature = set.points().try_for_each(|point| stream.push(point)).and_then(|()| stream.finish());
        signature
            .map_err(|_| MeasureError::Dimension { first: self.seeds.dimension(), second: set.dimension() })
    }

    fn distance(&self, a: &BasicSignature, b: &BasicSignature) -> f64 {
        self.similarity(a, b).map_or(f64::INFINITY, |similarity| 1.0 - similarity)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Measure, Method, Metric, PointSet, Signer};

    #[test]
    fn the_signature_counts_clusters_as_ivs_does_and_vvs_counts_volume() {
        let crowd = (0..99).map(|point| [point as f32 / 1000.0]);
        let [a, b] =
            [10.0, -10.0].map(|lone| PointSet::from_rows(&Vec::from_iter(crowd.clone().chain([[lone]]))));
        let (a, b) = (a.unwrap(), b.unwrap());
        let distance = |measure| Method::new(measure).epsilon(1.0).compare(&a, &b).unwrap().distance;
        for (measure, expected) in
            [(Measure::Ivs, 2.0 / 3.0), (Measure::Signature, 2.0 / 3.0), (Measure::Vvs, 0.01)]
        {
            assert!((distance(measure) - expected).abs() < 0.009, "{measure}: {}", distance(measure));
        }
    }

    #[test]
    fn signatures_of_other_seeds_are_refused() {
        let set = PointSet::from_rows(&[[0.0], [3.0]]).unwrap();
        let learned = Signer::learn(&set, Metric::L2, 1.0);
        let seeds = PointSet::from_rows(&Vec::from_iter(learned.seeds().points())).unwrap();
        let signature = learned.sign(&set).unwrap();
        assert_eq!(Signer::new(&seeds, Metric::L2, 0.5).similarity(&signature, &signature), Ok(1.0));
        assert!(Signer::new(&set, Metric::L2, 1.0).similarity(&signature, &signature).is_err());
    }
}
