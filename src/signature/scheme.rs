//! All that is learned for signatures, and what can be done with it.

use serde::{Deserialize, Serialize};

use super::{
    projection::{Projected, Projection},
    ranked::{self, Signature},
    seeds::{SEED_COUNT, Seeds},
};
use crate::points::{Metric, Rows};

/// Seeds and their projection. Signatures can be compared only if one scheme made both.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Scheme {
    pub(crate) seeds: Seeds,
    pub(super) projection: Projection,
}

impl Scheme {
    /// Learns from a sample of the sets' points, of which two are alike if they are within `radius`.
    /// `None` if all are blank.
    pub(crate) fn learn(metric: Metric, radius: f32, sets: &[Rows<'_>]) -> Option<Scheme> {
        let (seeds, sample) = Seeds::learn(metric, radius, sets)?;
        Some(Scheme { projection: Projection::learn(&seeds, &sample)?, seeds })
    }

    /// The distance up to which two sets are alike.
    pub(crate) fn radius(&self) -> f32 {
        self.seeds.radius
    }

    /// The square of the λ that goes with that distance, in steps of T**.
    pub(crate) fn lambda(&self) -> i32 {
        self.projection.lambda_squared_steps
    }

    /// A set's signature, and T** of the point chosen for each seed. `None` if the set is blank.
    pub(crate) fn sign(&self, set: Rows<'_>) -> Option<(Signature, [Projected; SEED_COUNT])> {
        let signature = Signature::new(&self.seeds, set)?;
        let seeds = self.seeds.points();
        let projected =
            signature.map_points(set, |point| self.projection.project(self.seeds.metric, &seeds, point));
        Some((signature, projected))
    }

    /// The ranked distance, on the real points. `None` if a signature names a row that its set lacks.
    pub(crate) fn distance(&self, a: (&Signature, Rows<'_>), b: (&Signature, Rows<'_>)) -> Option<f32> {
        ranked::distance(self.seeds.metric, a, b)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PointSet;
    use crate::points::{Random, fixtures::noise};
    use crate::signature::projection::{mark_near, squared_steps};

    /// 500 points, and each of them moved a little.
    fn near_pairs(random: &mut Random) -> [PointSet; 2] {
        let points = noise(random, 500 * 24);
        let moved = points.iter().zip(noise(random, points.len())).map(|(a, b)| a + b / 4.0).collect();
        [points, moved].map(|all| PointSet::from_rows(&all.chunks(24).collect::<Vec<_>>()).unwrap())
    }

    #[test]
    fn pruning_keeps_unseen_near_pairs_and_drops_most_others_under_every_metric() {
        let mut random = Random::new(1);
        let (sample, [points, moved]) = (near_pairs(&mut random), near_pairs(&mut random));
        let pairs = |shift| points.rows().iter().zip(moved.rows().iter().skip(shift));
        // Under l1 and l2 the widest axis is mostly the point's length, so they prune less.
        for (metric, most_kept) in [(Metric::L1, 75), (Metric::L2, 75), (Metric::Cosine, 10)] {
            let radius = pairs(0).map(|(a, b)| metric.distance(a, b)).sum::<f32>() / 500.0;
            let Scheme { seeds, projection } =
                Scheme::learn(metric, radius, &sample.each_ref().map(PointSet::rows)).unwrap();
            let seeds = seeds.points();
            let project = |point| projection.project(metric, &seeds, point);
            let passes =
                |&(a, b): &(_, _)| squared_steps(project(a), project(b)) <= projection.lambda_squared_steps;
            let near = pairs(0).filter(|&(a, b)| metric.distance(a, b) <= radius);
            let (kept, all) = (near.clone().filter(passes).count(), near.count());
            assert!(kept * 100 >= all * 98, "{metric}: {kept} of {all} near pairs");
            let kept = pairs(1).filter(passes).count();
            assert!(kept <= most_kept, "{metric}: {kept} of 499 unrelated pairs");
        }
    }

    #[test]
    fn one_point_is_enough_to_learn_from_and_a_blank_one_is_not() {
        let [one, blank] = [1.0, 0.0].map(|number| PointSet::from_rows(&[[number, 0.0]]).unwrap());
        assert!(Scheme::learn(Metric::Cosine, 0.5, &[blank.rows()]).is_none());
        let scheme = Scheme::learn(Metric::Cosine, 0.5, &[one.rows()]).unwrap();
        let (signature, projected) = scheme.sign(one.rows()).unwrap();
        let mut passed = [false];
        mark_near(projected[0], scheme.lambda(), &projected[..1], &mut passed);
        assert_eq!(passed, [true]);
        assert_eq!(scheme.distance((&signature, one.rows()), (&signature, one.rows())), Some(0.0));
    }
}
