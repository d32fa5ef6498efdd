//! Pruning for a store whose verdicts come from signatures, where a pair that is pruned is a match that is lost.
//!
//! T** goes first, with a λ that is measured for each distance that searches reach to. What it lets through
//! meets triangle inequality pruning (TIP), which loses nothing.

use serde::{Deserialize, Serialize};

use super::Scheme;
use super::projection::{NEAR_PAIR_RECALL, squared_steps};
use super::ranked::{COMPARED_SEEDS, Signature, compared_seeds};
use super::seeds::{SEED_COUNT, sample};
use crate::points::{Random, Rows};

/// Fewer pairs of the sample say nothing about their last hundredth.
const MIN_NEAR_PAIRS: usize = 100;

/// The source's T of a signature's points: for each, its distance to each seed in whole steps.
pub(crate) type SeedDistances = [[u8; SEED_COUNT]; SEED_COUNT];

/// The thresholds of T** and the scale of TIP, for one [`Scheme`].
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sieve {
    /// By rising reach, the square of its λ in steps of T**.
    lambdas: Vec<(f32, i32)>,
    steps_per_distance: f32,
}

impl Sieve {
    /// Each λ is taken from pairs that are at least half its reach apart. Under l1 it is not in proportion to
    /// the distance, so it cannot be scaled up from nearer pairs.
    pub(crate) fn learn(scheme: &Scheme, sets: &[Rows<'_>], reaches: &[f32]) -> Sieve {
        let (metric, seeds) = (scheme.seeds.metric, scheme.seeds.points());
        let points = sample(metric, sets, &mut Random::new(0));
        let project = |&point| scheme.projection.project(metric, &seeds, point);
        let projected: Vec<_> = points.iter().map(project).collect();
        let (mut pairs, mut distances, mut farthest) = (Vec::new(), Vec::new(), f32::MIN_POSITIVE);
        for (number, &point) in points.iter().enumerate() {
            metric.distances(point, &points[..number], &mut distances);
            let steps = projected.iter().map(|&other| squared_steps(projected[number], other));
            pairs.extend(distances.iter().copied().zip(steps));
            metric.for_bounds().distances(point, &seeds, &mut distances);
            farthest = distances.iter().copied().fold(farthest, f32::max);
        }
        let lambda = |&reach: &f32| {
            let near = pairs.iter().filter(|(distance, _)| (reach / 2.0..=reach).contains(distance));
            let mut steps: Vec<_> = near.map(|&(_, steps)| steps).collect();
            let place = (steps.len() as f64 * NEAR_PAIR_RECALL) as usize;
            (steps.len() >= MIN_NEAR_PAIRS).then(|| (reach, *steps.select_nth_unstable(place).1))
        };
        let lambdas = reaches.iter().filter_map(lambda).collect();
        Sieve { lambdas, steps_per_distance: f32::from(u8::MAX) / farthest.max(scheme.radius()) }
    }

    /// The square of λ for a search up to `reach`. Where none was measured, T** prunes nothing.
    pub(crate) fn lambda(&self, reach: f32) -> i32 {
        self.lambdas.iter().find(|(measured, _)| *measured >= reach).map_or(i32::MAX, |&(_, lambda)| lambda)
    }

    /// A distance beyond the sample's is clamped, which only brings pairs closer.
    pub(crate) fn seed_distances(
        &self,
        scheme: &Scheme,
        signature: &Signature,
        set: Rows<'_>,
    ) -> SeedDistances {
        let (metric, seeds, mut distances) =
            (scheme.seeds.metric.for_bounds(), scheme.seeds.points(), Vec::new());
        signature.map_points(set, |point| {
            metric.distances(point, &seeds, &mut distances);
            std::array::from_fn(|seed| (distances[seed] * self.steps_per_distance).round() as u8)
        })
    }

    /// For each of a query's points, the most steps by which its distance to a seed differs from that of a point
    /// within `reach`. One step is for rounding.
    pub(crate) fn leeways(
        &self,
        scheme: &Scheme,
        query: (&Signature, Rows<'_>),
        reach: f32,
    ) -> [u8; SEED_COUNT] {
        query.0.map_points(query.1, |point| {
            ((reach + scheme.seeds.metric.bound_slack(point)) * self.steps_per_distance + 1.0).ceil() as u8
        })
    }
}

/// False only if the ranked distance is beyond the reach that `leeways` were made for. That takes more than half
/// of the compared pairs.
pub(crate) fn passes_tip(
    query: (&Signature, &SeedDistances),
    item: (&Signature, &SeedDistances),
    leeways: &[u8; SEED_COUNT],
) -> bool {
    let may_be_near = |&seed: &usize| {
        let differences = query.1[seed].iter().zip(item.1[seed]).map(|(a, b)| a.abs_diff(b));
        differences.fold(0, u8::max) <= leeways[seed]
    };
    compared_seeds(query.0, item.0).filter(may_be_near).count() > COMPARED_SEEDS
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::fixtures::histograms;
    use crate::{Metric, PointSet};

    const REACHES: [f32; 2] = [2.0, 4.0];

    #[test]
    fn tip_loses_no_pair_and_lambda_hardly_any() {
        let mut random = Random::new(1);
        let sets: Vec<PointSet> = (0..40).flat_map(|_| histograms(&mut random, 48, 6, 5)).collect();
        let sets: Vec<_> = sets.iter().map(PointSet::rows).collect();
        let (known, unseen) = sets.split_at(100);
        let scheme = Scheme::learn(Metric::L1NoDominant, 1.0, known).unwrap();
        let sieve = Sieve::learn(&scheme, known, &REACHES);
        let sign = |&set| {
            let (signature, projected) = scheme.sign(set).unwrap();
            (sieve.seed_distances(&scheme, &signature, set), signature, projected, set)
        };
        let signed: Vec<_> = unseen.iter().map(sign).collect();
        for reach in REACHES {
            // Of near pairs and of others: all, those that pass T**, and those that pass TIP.
            let mut counts = [[0; 3]; 2];
            for (a_distances, a, a_projected, a_set) in &signed {
                let leeways = sieve.leeways(&scheme, (a, *a_set), reach);
                for (b_distances, b, b_projected, b_set) in &signed {
                    let is_far = scheme.distance((a, *a_set), (b, *b_set)).unwrap() > reach;
                    let steps =
                        a.best_seeds().map(|seed| squared_steps(a_projected[seed], b_projected[seed]));
                    let passes = steps.iter().any(|&steps| steps <= sieve.lambda(reach));
                    let outcomes = [true, passes, passes_tip((a, a_distances), (b, b_distances), &leeways)];
                    for (count, outcome) in counts[usize::from(is_far)].iter_mut().zip(outcomes) {
                        *count += usize::from(outcome);
                    }
                }
            }
            let [near, far] = counts;
            assert!(near[0] > 200 && near[1] * 100 >= near[0] * 97 && near[2] == near[0], "{counts:?}");
            assert!(reach > 2.0 || (far[1] < far[0] / 2 && far[2] < far[0]), "{counts:?}");
        }
        assert_eq!(sieve.lambda(4.5), i32::MAX);
    }
}
