//! Ranked signatures, and the distance between two.

use std::array;
use std::collections::BTreeMap;

use super::seeds::{SEED_COUNT, Seeds, nearest};
use crate::points::{Metric, Row, Rows};

/// The best-ranked seeds of each side that are compared: half of the source's m′ = 6.
const COMPARED_SEEDS: usize = 3;

/// The seeds that one side brings to a comparison.
pub(crate) type BestSeeds = [u8; COMPARED_SEEDS];

/// For each seed the nearest row of a set, and the seeds in order of how safe that choice is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Signature {
    rows: [u32; SEED_COUNT],
    ranking: [u8; SEED_COUNT],
}

impl Signature {
    /// Lets the first point stand for a blank set.
    pub(crate) const FIRST_ROW: Signature = Signature { rows: [0; SEED_COUNT], ranking: [0; SEED_COUNT] };

    /// `None` if the set has no point that is not blank.
    ///
    /// A seed's rank is how much farther from it lies the nearest point that differs from the chosen one.
    /// With a wide margin, a slightly altered copy chooses the same point. In a still video no point
    /// differs and every margin is infinite; the nearer seed then comes first.
    pub(crate) fn new(seeds: &Seeds, set: Rows<'_>) -> Option<Signature> {
        let metric = seeds.metric;
        let (numbers, points): (Vec<u32>, Vec<_>) =
            (0..).zip(set.iter()).filter(|&(_, point)| !metric.is_blank(point)).unzip();
        let (mut rows, mut ranks) = ([0; SEED_COUNT], [(0.0, 0.0); SEED_COUNT]);
        let (mut from_seed, mut from_points) = (Vec::new(), vec![Vec::new(); points.len()]);
        for (seed, (row, rank)) in seeds.points().into_iter().zip(rows.iter_mut().zip(&mut ranks)) {
            metric.distances(seed, &points, &mut from_seed);
            let chosen = nearest(&points, &from_seed)?;
            let (nearest, from_chosen) = (from_seed[chosen], &mut from_points[chosen]);
            if from_chosen.is_empty() {
                metric.distances(points[chosen], &points, from_chosen);
            }
            let rivals = from_seed.iter().zip(&*from_chosen).filter(|&(_, &apart)| apart > seeds.radius);
            let rival = rivals.fold(f32::INFINITY, |rival, (&distance, _)| rival.min(distance));
            (*row, *rank) = (numbers[chosen], (rival - nearest, -nearest));
        }
        let mut ranking = array::from_fn(|seed| seed as u8);
        ranking.sort_by(|&a, &b| {
            let (a, b) = (ranks[usize::from(a)], ranks[usize::from(b)]);
            b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1))
        });
        Some(Signature { rows, ranking })
    }

    /// The row chosen for one seed.
    pub(crate) fn row(&self, seed: u8) -> usize {
        self.rows[usize::from(seed)] as usize
    }

    /// The row chosen for each seed.
    pub(crate) fn rows(&self) -> &[u32; SEED_COUNT] {
        &self.rows
    }

    /// For each seed, its place among the seeds by rank: 0 is the best.
    pub(crate) fn ranks(&self) -> [u8; SEED_COUNT] {
        let mut ranks = [0; SEED_COUNT];
        (0..).zip(self.ranking).for_each(|(place, seed)| ranks[usize::from(seed)] = place);
        ranks
    }

    /// What `work` makes of each seed's point in `set`, which must be the set that was signed.
    pub(crate) fn map_points<T: Copy>(
        &self,
        set: Rows<'_>,
        mut work: impl FnMut(Row<'_>) -> T,
    ) -> [T; SEED_COUNT] {
        // Short sets choose the same row for many seeds.
        let mut known = BTreeMap::new();
        self.rows.map(|row| *known.entry(row).or_insert_with(|| work(set.row(row as usize))))
    }

    pub(crate) fn best_seeds(&self) -> BestSeeds {
        array::from_fn(|place| self.ranking[place])
    }
}

/// The median distance between the points that two sets choose for the best seeds of each.
/// `None` if a signature names a row that its set lacks.
///
/// It is the upper median, so more than half of the pairs are within it, and among them at least one
/// from each side's best seeds. An index therefore need hold only those of one side.
pub(crate) fn distance(metric: Metric, a: (&Signature, Rows<'_>), b: (&Signature, Rows<'_>)) -> Option<f32> {
    let apart = |seed| Some(metric.distance(a.1.get(a.0.row(seed))?, b.1.get(b.0.row(seed))?));
    distance_within([a.0.best_seeds(), b.0.best_seeds()], f32::INFINITY, 0, apart)
}

/// That distance from the distance for each seed, or infinity as soon as it is known to be beyond `reach`.
/// `far_count` of the second side's seeds are known to be.
pub(crate) fn distance_within(
    best: [BestSeeds; 2],
    reach: f32,
    far_count: usize,
    mut apart: impl FnMut(u8) -> Option<f32>,
) -> Option<f32> {
    let (mut distances, mut beyond) = ([0.0; 2 * COMPARED_SEEDS], 0);
    for (place, (distance, &seed)) in distances.iter_mut().zip(best.as_flattened()).enumerate() {
        *distance = apart(seed)?;
        beyond += usize::from(*distance > reach);
        if beyond + if place < COMPARED_SEEDS { far_count } else { 0 } >= COMPARED_SEEDS {
            return Some(f32::INFINITY);
        }
    }
    distances.sort_by(f32::total_cmp);
    Some(distances[COMPARED_SEEDS])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PointSet;

    fn line(points: &[f32]) -> PointSet {
        PointSet::from_rows(&points.chunks(1).collect::<Vec<_>>()).unwrap()
    }

    /// Seeds at 0, 1, ... 99.
    fn seeds() -> Seeds {
        Seeds::of(Metric::L1, 2.0, line(&array::from_fn::<_, SEED_COUNT, _>(|seed| seed as f32)).rows())
    }

    #[test]
    fn seeds_near_a_gap_between_unlike_points_rank_last() {
        let signature = Signature::new(&seeds(), line(&[70.0, 10.0, 11.0]).rows()).unwrap();
        assert_eq!([10, 11, 40, 41].map(|seed| signature.rows[seed]), [1, 2, 2, 0]);
        assert_eq!(signature.ranking[SEED_COUNT - 2..], [40, 41]);
        // 10 and 11 are alike, so the gap between them does not count.
        assert_eq!(signature.best_seeds(), [10, 9, 8]);
    }

    #[test]
    fn a_still_set_ranks_the_nearest_seeds_first() {
        let signature = Signature::new(&seeds(), line(&[50.2, 50.2, 50.3]).rows()).unwrap();
        assert_eq!(signature.best_seeds(), [50, 51, 49]);
    }

    #[test]
    fn blank_points_are_never_chosen() {
        let set = line(&[0.0, -1.0, 0.0]);
        let seeds = Seeds::of(Metric::Cosine, 0.5, line(&[1.0]).rows());
        assert_eq!(Signature::new(&seeds, set.rows()).unwrap().rows, [1; SEED_COUNT]);
        assert_eq!(Signature::new(&seeds, line(&[0.0]).rows()), None);
    }

    #[test]
    fn the_distance_ignores_order_and_needs_more_than_half_of_the_seeds() {
        let between = |a: &[f32], b: &[f32]| {
            let (a, b) = (line(a), line(b));
            let [first, second] = [&a, &b].map(|set| Signature::new(&seeds(), set.rows()).unwrap());
            distance(Metric::L1, (&first, a.rows()), (&second, b.rows())).unwrap()
        };
        assert_eq!(between(&[10.0, 40.0, 90.0], &[90.5, 10.5, 40.5, 40.5]), 0.5);
        // Only the second set's three best seeds lie near the point that both have.
        assert_eq!(between(&[10.0, 40.0, 90.0], &[10.0]), 80.0);
        assert_eq!(between(&[10.0], &[10.0, 40.0, 90.0]), 80.0);
    }
}
