//! The kernel's width, taken from the data.

use crate::points::{Cloud, Entry, Floats, Metric, Random, median};

/// Two sets of up to this many points in all get their exact median.
const MAX_POINTS_OF_PAIR: usize = 4096;

/// These fix a collection's median to about a hundredth, in a few milliseconds.
const MAX_POINTS_OF_COLLECTION: usize = 1024;

/// The points of one or more sets, or a sample of them, in random order.
pub(super) fn sample(metric: Metric, sets: &[Floats]) -> Cloud {
    let count = if sets.len() <= 2 { MAX_POINTS_OF_PAIR } else { MAX_POINTS_OF_COLLECTION };
    let points = Random::new(0).sample(sets.iter().flat_map(Floats::points), count);
    Cloud::new(metric, Floats::new(points.concat(), sets[0].dimension()))
}

/// Where most pairs are equal points, it is the median of the other pairs; where all are, 1.
pub(super) fn median_distance(points: &Cloud) -> f32 {
    let mut distances = Vec::with_capacity(points.len() * points.len() / 2);
    points.for_each_half_row(Entry::Distance, |_, row| distances.extend_from_slice(row));
    exact_median(&mut distances).filter(|&median| median > 0.0).unwrap_or_else(|| {
        distances.retain(|&distance| distance > 0.0);
        exact_median(&mut distances).unwrap_or(1.0)
    })
}

/// Of an even count, the median is halfway between the two in the middle.
fn exact_median(distances: &mut [f32]) -> Option<f32> {
    let (upper, len) = (median(distances)?, distances.len());
    let lower = distances[..len / 2].iter().map(|it| it.to_bits()).max().filter(|_| len.is_multiple_of(2));
    Some(lower.map_or(upper, |lower| upper.midpoint(f32::from_bits(lower))))
}
