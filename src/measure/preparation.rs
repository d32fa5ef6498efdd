//! What is done to a set before it is measured: normalising and sampling.

use crate::points::{Floats, Random, evenly_spaced, named_choice};

named_choice! {
    /// How each set is shifted and scaled, a column at a time. A column that would be divided by 0 is not.
    #[derive(Default)]
    pub enum Normalize as "normalisation" {
        /// The numbers stay as they are.
        #[default]
        None = "none",
        /// Each column is scaled to length 1.
        UnitColumns = "unit-columns",
        /// Each column gets mean 0 and standard deviation 1.
        Standardize = "standardize",
        /// Each column gets mean 0.
        Center = "center",
        /// Each column is divided by its standard deviation in the whole collection, which evens out units.
        Scale = "scale",
        /// Both [`Normalize::Center`] and [`Normalize::Scale`].
        CenterScale = "center-scale",
    }
}

/// Which of a set's points are compared. They keep their order, and a smaller set is taken whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sampling {
    /// Every k-th point, from the first.
    Every(usize),
    /// This many points, evenly spaced.
    Systematic(usize),
    /// This many points, drawn at random but the same on every run.
    Random(usize),
}

impl Sampling {
    pub(super) fn is_empty(self) -> bool {
        matches!(self, Sampling::Every(0) | Sampling::Systematic(0) | Sampling::Random(0))
    }

    fn rows(self, len: usize) -> Vec<usize> {
        match self {
            Sampling::Every(step) => (0..len).step_by(step).collect(),
            Sampling::Systematic(count) => evenly_spaced(len, count).collect(),
            Sampling::Random(count) if count < len => {
                let mut rows = Random::new(len as u64).sample(0..len, count);
                rows.sort_unstable();
                rows
            }
            Sampling::Random(_) => (0..len).collect(),
        }
    }

    pub(super) fn apply(self, set: &Floats) -> Floats {
        set.select(self.rows(set.point_count()))
    }
}

/// Normalising and sampling, with what they need to know of the collection.
pub(super) struct Preparation {
    normalize: Normalize,
    sampling: Option<Sampling>,
    /// Of each column in the collection. Empty unless the normalisation asks for it.
    deviations: Vec<f64>,
}

impl Preparation {
    pub(super) fn new<'a>(
        normalize: Normalize,
        sampling: Option<Sampling>,
        collection: impl FnOnce() -> &'a [Floats],
    ) -> Preparation {
        let is_scaled = matches!(normalize, Normalize::Scale | Normalize::CenterScale);
        let deviations = if is_scaled { deviations(collection()) } else { Vec::new() };
        Preparation { normalize, sampling, deviations }
    }

    pub(super) fn apply(&self, mut set: Floats) -> Floats {
        let [zeros, ones] = [0.0, 1.0].map(|value| move |set: &Floats| vec![value; set.dimension()]);
        let columns = match self.normalize {
            Normalize::None => None,
            Normalize::UnitColumns => Some((zeros(&set), lengths([&set], &zeros(&set), 1))),
            Normalize::Standardize => Some((set.mean(), deviations(std::slice::from_ref(&set)))),
            Normalize::Center => Some((set.mean(), ones(&set))),
            Normalize::Scale => Some((zeros(&set), self.deviations.clone())),
            Normalize::CenterScale => Some((set.mean(), self.deviations.clone())),
        };
        if let Some((origins, units)) = columns {
            let factors: Vec<_> =
                units.iter().map(|&unit| if unit > 0.0 { unit.recip() } else { 1.0 }).collect();
            for point in set.points_mut() {
                for ((number, origin), factor) in point.iter_mut().zip(&origins).zip(&factors) {
                    *number = Floats::clamp((f64::from(*number) - origin) * factor);
                }
            }
        }
        self.sampling.map(|sampling| sampling.apply(&set)).unwrap_or(set)
    }
}

/// The standard deviation of each column over all points; exactly 0 for a constant one.
fn deviations(sets: &[Floats]) -> Vec<f64> {
    let count: usize = sets.iter().map(Floats::point_count).sum();
    let Some(first) = sets.first() else { return Vec::new() };
    // Measured from the first point, since a mean of equal numbers need not equal them after rounding.
    let anchor: Vec<_> = first.point(0).iter().copied().map(f64::from).collect();
    let mut mean = anchor.clone();
    for point in sets.iter().flat_map(Floats::points) {
        for ((mean, &number), anchor) in mean.iter_mut().zip(point).zip(&anchor) {
            *mean += (f64::from(number) - anchor) / count as f64;
        }
    }
    lengths(sets, &mean, count)
}

/// The root of each column's sum of squared distances from `origin`, over `divisor`.
fn lengths<'a>(sets: impl IntoIterator<Item = &'a Floats>, origin: &[f64], divisor: usize) -> Vec<f64> {
    let mut sums = vec![0.0; origin.len()];
    for point in sets.into_iter().flat_map(Floats::points) {
        for ((sum, &number), origin) in sums.iter_mut().zip(point).zip(origin) {
            *sum += (f64::from(number) - origin).powi(2);
        }
    }
    sums.into_iter().map(|sum| (sum / divisor as f64).sqrt()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normalized(normalize: Normalize) -> Vec<f32> {
        let set = Floats::new(vec![3.0, 0.1, 0.0, 4.0, 0.1, 0.0], 3);
        let collection = [set.clone(), Floats::new(vec![-4.0, 0.1, 0.0, -3.0, 0.1, 0.0], 3)];
        Preparation::new(normalize, None, || &collection).apply(set).numbers().to_vec()
    }

    #[test]
    fn each_normalisation_gives_its_values_and_leaves_constant_columns_finite() {
        let (half, unit) = (0.5f32.sqrt(), 12.5f32.sqrt());
        let cases = [
            (Normalize::None, [3.0, 0.1, 0.0, 4.0, 0.1, 0.0]),
            (Normalize::UnitColumns, [0.6, half, 0.0, 0.8, half, 0.0]),
            (Normalize::Standardize, [-1.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
            (Normalize::Center, [-0.5, 0.0, 0.0, 0.5, 0.0, 0.0]),
            (Normalize::Scale, [3.0 / unit, 0.1, 0.0, 4.0 / unit, 0.1, 0.0]),
            (Normalize::CenterScale, [-0.5 / unit, 0.0, 0.0, 0.5 / unit, 0.0, 0.0]),
        ];
        for (normalize, expected) in cases {
            let found = normalized(normalize);
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{normalize}: {found:?}");
        }
    }

    #[test]
    fn samples_keep_their_order_and_never_repeat_a_point() {
        assert_eq!(Sampling::Every(4).rows(10), [0, 4, 8]);
        assert_eq!(Sampling::Systematic(3).rows(12), [2, 6, 10]);
        assert_eq!(Sampling::Systematic(5).rows(3), [0, 1, 2]);
        assert_eq!(Sampling::Random(5).rows(3), [0, 1, 2]);
        let rows = Sampling::Random(20).rows(100);
        assert!(rows.len() == 20 && rows.is_sorted_by(|a, b| a < b) && rows[19] > 50, "{rows:?}");
    }
}
