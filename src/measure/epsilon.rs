//! The distance up to which two points count as equal, where the caller gives none.

use super::Sampling;
use crate::points::{Cloud, Entry, Floats, Metric};
use crate::signature::HSV_RADIUS;

/// The share of a set's spread. On the Auslan signs, a quarter leaves most recordings of one sign without a
/// point in common, and the whole spread chains those of different signs into one group.
const SPREAD_SHARE: f64 = 0.5;

/// The pairs of so many points fix a set's spread to a few hundredths.
const SPREAD_POINTS: usize = 48;

/// Half the mean distance between two points of one set.
///
/// Distances between sets would not do: two sets that lie far apart would then seem to touch. They count
/// only if no set has two different points. Quadrant histograms have a scale of their own.
pub(super) fn usual_epsilon(metric: Metric, sets: &[Floats]) -> f32 {
    if metric == Metric::L1NoDominant {
        return HSV_RADIUS;
    }
    let mut spreads: Vec<_> = sets.iter().map(|set| spread(metric, set)).filter(|&it| it > 0.0).collect();
    if spreads.is_empty() {
        let firsts = sets.iter().flat_map(|set| set.point(0)).copied().collect();
        spreads.push(spread(metric, &Floats::new(firsts, sets[0].dimension())));
    }
    (SPREAD_SHARE * spreads.iter().sum::<f64>() / spreads.len() as f64) as f32
}

fn spread(metric: Metric, set: &Floats) -> f64 {
    let (cloud, mut sum) =
        (Cloud::new(metric, Sampling::Systematic(SPREAD_POINTS).apply(&set.sorted())), 0.0);
    cloud.for_each_half_row(Entry::Distance, |_, row| sum += row.iter().copied().map(f64::from).sum::<f64>());
    sum / (cloud.len() * (cloud.len() - 1) / 2).max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_spread_within_sets_if_they_have_any() {
        let epsilon = |sets: &[&[f32]]| {
            usual_epsilon(Metric::L2, &Vec::from_iter(sets.iter().map(|set| Floats::new(set.to_vec(), 1))))
        };
        assert_eq!(epsilon(&[&[0.0, 2.0], &[1000.0, 1006.0], &[5.0]]), 2.0);
        assert_eq!(epsilon(&[&[0.0, 0.0], &[8.0]]), 4.0);
        assert_eq!(epsilon(&[&[3.0]]), 0.0);
    }
}
