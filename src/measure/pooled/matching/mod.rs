//! The pairing of points that has the least total distance, by Edmonds' blossom algorithm.

mod assignment;
mod blossoms;
mod search;

use self::search::Search;

/// The longest distance in steps. That keeps every bit of those down to 2⁻²⁰ of it, and no sum overflows.
const STEPS: f64 = (1u64 << 44) as f64;

/// Pairs `len` points, given their symmetric table of distances. Of an odd count, the best one is left out.
pub(super) fn cheapest_pairs(len: usize, distances: &[f32]) -> Vec<[usize; 2]> {
    let longest = distances.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let steps_per_unit = STEPS / f64::from(longest);
    // The point that is left out pairs with one more, which is equally far from all.
    let even = len.next_multiple_of(2);
    let mut costs = vec![STEPS as i64; even * even];
    for (costs, distances) in costs.chunks_exact_mut(even).zip(distances.chunks_exact(len)) {
        for (cost, &distance) in costs.iter_mut().zip(distances) {
            // Even costs keep every step of the search whole.
            *cost = 2 * (f64::from(distance) * steps_per_unit / 2.0) as i64;
        }
    }
    let mates = Search::new(even, costs).run().into_iter().enumerate();
    mates.filter_map(|(point, mate)| Some([point, mate?])).filter(|&[a, b]| a < b && b < len).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::{Cloud, Floats, Metric, Random, fixtures::noise};

    /// The least total over all pairings, built up over the subsets.
    fn twin(len: usize, table: &[f32]) -> f64 {
        let mut least = vec![0.0; 1 << len];
        for subset in (1usize..1 << len).filter(|subset| subset.count_ones() > 1) {
            let first = subset.trailing_zeros() as usize;
            let rest = subset & !(1 << first);
            let skipped = if subset.count_ones() % 2 == 1 { least[rest] } else { f64::INFINITY };
            let mates = (0..len).filter(|mate| rest >> mate & 1 == 1);
            let totals = mates.map(|mate| f64::from(table[first * len + mate]) + least[rest & !(1 << mate)]);
            least[subset] = totals.fold(skipped, f64::min);
        }
        least[(1 << len) - 1]
    }

    fn total(len: usize, table: &[f32]) -> f64 {
        let pairs = cheapest_pairs(len, table);
        let mut points = pairs.concat();
        points.sort_unstable();
        points.dedup();
        assert_eq!((pairs.len(), points.len()), (len / 2, len / 2 * 2));
        pairs.iter().map(|[a, b]| f64::from(table[a * len + b])).sum()
    }

    /// Of points, or of no geometry at all and full of ties.
    fn table(random: &mut Random, len: usize, kind: usize) -> Vec<f32> {
        if kind < 3 {
            let dimension = [2, 3, 12][kind];
            let cloud = Cloud::new(Metric::L2, Floats::new(noise(random, len * dimension), dimension));
            return cloud.distances(&cloud);
        }
        let drawn: Vec<_> = (0..len * len).map(|_| random.below([6, 1000][kind - 3]) as f32).collect();
        (0..len * len).map(|at| drawn[at] + drawn[at % len * len + at / len]).collect()
    }

    #[test]
    fn no_other_pairing_is_cheaper() {
        let mut random = Random::new(1);
        for trial in 0..2000 {
            let len = 1 + random.below(13);
            let table = table(&mut random, len, trial % 5);
            assert!((total(len, &table) - twin(len, &table)).abs() < 1e-6, "trial {trial}");
        }
    }

    /// Too many points for the twin, but only these nest blossoms deeply, and expand them.
    #[test]
    fn the_total_is_the_same_from_the_other_end() {
        let mut random = Random::new(2);
        for trial in 0..150 {
            let len = 20 + random.below(130);
            let table = table(&mut random, len, trial % 5);
            let reversed: Vec<_> = table.iter().rev().copied().collect();
            assert!((total(len, &table) - total(len, &reversed)).abs() < 1e-6, "trial {trial}");
        }
    }
}
