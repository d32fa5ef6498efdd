//! The kernel's width, taken from the data.

use crate::points::{Cloud, Entry, Floats, Metric, Random};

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
    median(&mut distances).filter(|&median| median > 0.0).unwrap_or_else(|| {
        distances.retain(|&distance| distance > 0.0);
        median(&mut distances).unwrap_or(1.0)
    })
}

fn median(distances: &mut [f32]) -> Option<f32> {
    let len = distances.len();
    let lower_place = len.checked_sub(1)? / 2;
    // The bits of numbers that are not negative have their order, and are quicker to compare.
    let (_, &mut lower, above) = distances.select_nth_unstable_by_key(lower_place, |it| it.to_bits());
    let upper = above.iter().map(|it| it.to_bits()).min().filter(|_| len.is_multiple_of(2));
    Some(upper.map_or(lower, |upper| lower.midpoint(f32::from_bits(upper))))
}
