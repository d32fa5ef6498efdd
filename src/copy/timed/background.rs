//! How far apart unrelated points lie.

use super::Trace;
use crate::points::{Cloud, Entry, Floats, Metric, Rows};

/// The points that it is measured on, spread evenly over the sets.
const SAMPLE_POINTS: usize = 128;
/// Points are near up to this share of the usual squared distance: for embeddings, a cosine of about 0.7.
const NEAR_SHARE: f32 = 0.35;
/// Real points are alike by chance more often than their spread suggests, so no more is credited than this.
const MAX_CONCENTRATION: f32 = 30.0;
/// Nearer than this share of the usual squared distance, it is rounding that tells points apart.
const SAME_SHARE: f32 = 1e-6;
/// The points of a short query that vote for the sets to align it with.
const MIN_PROBES: usize = 48;

/// The distribution of squared distances in a collection, taken to be a gamma distribution.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Background {
    /// The median of those that are not 0.
    pub(super) usual: f32,
    /// The shape, which is about half the number of directions that the points really vary in.
    concentration: f32,
}

impl Background {
    /// Takes one or more sets of one dimension.
    pub(crate) fn of<'a>(metric: Metric, sets: impl AsRef<[Rows<'a>]>) -> Background {
        let sets = &sets.as_ref()[..sets.as_ref().len().min(SAMPLE_POINTS)];
        let each = SAMPLE_POINTS / sets.len();
        let numbers = sets.iter().flat_map(|set| set.spread(each).numbers().to_vec()).collect();
        let points = Floats::new(numbers, sets[0].dimension()).into_coordinates(metric);
        let mut squares = Vec::new();
        Cloud::new(Metric::L2, points)
            .for_each_half_row(Entry::Squared, |_, row| squares.extend(row.iter().filter(|&&it| it > 0.0)));
        squares.sort_unstable_by(f32::total_cmp);
        let quartile = |number: usize| squares.get(squares.len() * number / 4).copied().unwrap_or(1.0);
        // A bell curve's quartiles are 1.35 deviations apart.
        let concentration = (1.35 * quartile(2) / (quartile(3) - quartile(1))).powi(2);
        Background { usual: quartile(2), concentration: concentration.clamp(0.5, MAX_CONCENTRATION) }
    }

    pub(super) fn near(self) -> f32 {
        NEAR_SHARE * self.usual
    }

    pub(super) fn same(self) -> f32 {
        (SAME_SHARE * self.usual).max(f32::MIN_POSITIVE)
    }

    /// Minus the logarithm of the chance that two unrelated points are within this squared distance.
    pub(super) fn surprise(self, square: f32) -> f32 {
        let share = (square.max(self.same()) / self.usual).min(1.0);
        self.concentration * (share - 1.0 - share.ln())
    }

    /// How promising a set is for the query: by how near it comes to some of the query's points.
    pub(crate) fn voter(self, metric: Metric, query: &Trace) -> impl Fn(Rows<'_>) -> f32 + Sync + use<> {
        let probes = Cloud::new(Metric::L2, query.rows().spread(query.probe_count(MIN_PROBES)));
        move |set| {
            let mut nearest = vec![f32::INFINITY; probes.len()];
            Cloud::new(Metric::L2, Floats::from(set).into_coordinates(metric)).for_each_row(
                Entry::Squared,
                &probes,
                |_, row| {
                    nearest.iter_mut().zip(row).for_each(|(least, &square)| *least = least.min(square));
                },
            );
            nearest.iter().filter(|&&square| square < self.near()).map(|&square| self.surprise(square)).sum()
        }
    }
}
