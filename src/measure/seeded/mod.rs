//! Measures that know a set by its nearest point to each of some seeds, after Cheung and Zakhor.

mod ranked;
mod signer;
mod stream;

pub(crate) use self::ranked::Ranked;
pub use self::{
    signer::Signer,
    stream::{BasicSignature, SignatureStream},
};
use crate::points::{Floats, Metric, Random, Row};
use crate::signature::{SAMPLE_POINTS, Seeds};

/// Up to `count` of the sets' points, drawn at random but whatever their order. Blank ones only if all are.
fn sample(metric: Metric, sets: &[Floats], count: usize) -> Vec<Row<'_>> {
    let mut points: Vec<_> = sets.iter().flat_map(Floats::points).collect();
    let is_telling = |point: &&[f32]| !metric.is_blank(Row::F32(point));
    if points.iter().any(is_telling) {
        points.retain(is_telling);
    }
    points.sort_by(|a, b| Floats::order(a, b));
    Random::new(0).sample(points.into_iter().map(Row::F32), count)
}

/// Seeds that are spread evenly over the clusters of the sets' points.
fn even_seeds(metric: Metric, epsilon: f32, sets: &[Floats]) -> Seeds {
    Seeds::draw(metric, epsilon, &sample(metric, sets, SAMPLE_POINTS), &mut Random::new(0))
}
