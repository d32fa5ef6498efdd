//! The distance between two points.

use fearless_simd::{Level, Simd, dispatch};
use serde::{Deserialize, Serialize};

use super::{Row, Rows, dominant, is_blank, kernel::Number, named_choice};

named_choice! {
    /// The distance between two points. The order of the variants is part of the file format.
    ///
    /// Each gives the same bits on every CPU.
    #[derive(Serialize, Deserialize)]
    pub enum Metric as "metric" {
        /// The sum of absolute differences.
        L1 = "l1",
        /// The straight-line distance.
        L2 = "l2",
        /// The straight-line distance after scaling both points to length one: √(2 − 2 cos), from 0 to 2.
        /// A point of all zeros counts as being at a right angle to any other.
        Cosine = "cosine",
        /// l1 between points that are four histograms end to end, each adding up to 1; other points are refused.
        /// Where one bin has more than half in both, it is dropped and the rest is scaled up. From 0 to 8.
        L1NoDominant = "l1-no-dominant",
    }
}

impl Metric {
    /// Whether no detour through a third point is shorter. Only then may a search skip by that rule.
    pub(crate) fn obeys_triangle_inequality(self) -> bool {
        self != Metric::L1NoDominant
    }

    /// Whether it is defined for these points.
    pub(crate) fn accepts(self, points: Rows<'_>) -> bool {
        self != Metric::L1NoDominant || points.iter().all(dominant::are_quadrant_histograms)
    }

    /// The points may differ in the type of their numbers.
    pub(crate) fn distance(self, a: Row<'_>, b: Row<'_>) -> f32 {
        dispatch!(Level::new(), simd => self.between(simd, a, b))
    }

    /// The distance from `from` to each of `to`, in place of what `distances` held.
    pub(crate) fn distances(self, from: Row<'_>, to: &[Row<'_>], distances: &mut Vec<f32>) {
        distances.resize(to.len(), 0.0);
        if self == Metric::L1NoDominant {
            let from = from.widened();
            let dominant = dominant::dominant_bins(&from);
            return dispatch!(Level::new(), simd => for (distance, &row) in distances.iter_mut().zip(to) {
                *distance = dominant::distance(simd, (&from, &dominant), &row.widened());
            });
        }
        dispatch!(Level::new(), simd => for (distance, &row) in distances.iter_mut().zip(to) {
            *distance = self.between(simd, from, row);
        });
    }

    /// Whether the point says nothing: under cosine, all zeros have no direction, and a solid frame has
    /// nothing but its dominant colour.
    pub(crate) fn is_blank(self, row: Row<'_>) -> bool {
        if self == Metric::L1NoDominant {
            return dominant::are_solid_quadrants(row);
        }
        self == Metric::Cosine
            && match row {
                Row::F32(numbers) => numbers.iter().all(|&number| number == 0.0),
                Row::F16(numbers) => numbers.iter().all(|number| number.to_f32() == 0.0),
                Row::I8(code) => is_blank(code),
            }
    }

    #[inline(always)]
    fn between<S: Simd>(self, simd: S, a: Row<'_>, b: Row<'_>) -> f32 {
        if self == Metric::L1NoDominant {
            let a = a.widened();
            return dominant::distance(simd, (&a, &dominant::dominant_bins(&a)), &b.widened());
        }
        match (a, b) {
            (Row::F32(a), Row::F32(b)) => self.between_numbers(simd, a, b),
            (Row::I8(a), Row::I8(b)) => self.between_numbers(simd, a, b),
            _ => self.between_numbers(simd, &a.widened(), &b.widened()),
        }
    }

    #[inline(always)]
    fn between_numbers<S: Simd, N: Number>(self, simd: S, a: &[N], b: &[N]) -> f32 {
        match self {
            Metric::L1 | Metric::L1NoDominant => N::absolute_differences(simd, a, b),
            Metric::L2 => N::squared_differences(simd, a, b).sqrt(),
            Metric::Cosine => chord(N::products(simd, a, b)),
        }
    }
}

/// In `f64` the product of the squared lengths is exact, so that equal points are exactly 0 apart.
#[inline(always)]
fn chord(products: [f32; 3]) -> f32 {
    let [ab, aa, bb] = products.map(f64::from);
    let cosine = if aa * bb > 0.0 { ab / (aa * bb).sqrt() } else { f64::from(aa == bb) };
    ((2.0 - 2.0 * cosine.clamp(-1.0, 1.0)) as f32).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::{Random, fixtures, kernel::levels};

    const METRICS: [Metric; 3] = [Metric::L1, Metric::L2, Metric::Cosine];

    fn twin<N: Copy + Into<f64>>(metric: Metric, a: &[N], b: &[N]) -> f64 {
        let scale = |v: &[N]| match metric {
            Metric::Cosine => v.iter().map(|&x| x.into().powi(2)).sum::<f64>().sqrt(),
            _ => 1.0,
        };
        let (a_scale, b_scale) = (scale(a), scale(b));
        let differences = a.iter().zip(b).map(|(&a, &b)| a.into() / a_scale - b.into() / b_scale);
        match metric {
            Metric::L1 => differences.map(f64::abs).sum(),
            _ => differences.map(|difference| difference * difference).sum::<f64>().sqrt(),
        }
    }

    fn check(metric: Metric, a: Row<'_>, b: Row<'_>, expected: f64) {
        let best = metric.distance(a, b);
        assert!((f64::from(best) - expected).abs() <= 1e-3 + 1e-6 * expected, "{metric}: {best} {expected}");
        for level in levels() {
            let distance = dispatch!(level, simd => metric.between(simd, a, b));
            assert_eq!(distance.to_bits(), best.to_bits(), "{metric} at {level:?}");
        }
        assert_eq!(metric.distance(b, a), best);
        assert_eq!(metric.distance(a, a), 0.0);
    }

    #[test]
    fn every_level_gives_the_same_bits_and_agrees_with_the_scalar_twin() {
        let mut random = Random::new(1);
        for dimension in (1..140).chain([712]) {
            let [a, b] = [(); 2].map(|()| fixtures::noise(&mut random, dimension));
            let [c, d] = [(); 2].map(|()| fixtures::bytes(&mut random, dimension));
            let [e, f] = [&a, &b].map(|point| Vec::from_iter(point.iter().copied().map(half::f16::from_f32)));
            for metric in METRICS {
                check(metric, Row::F32(&a), Row::F32(&b), twin(metric, &a, &b));
                check(metric, Row::I8(&c), Row::I8(&d), twin(metric, &c, &d));
                check(metric, Row::F16(&e), Row::F16(&f), twin(metric, &e, &f));
                check(metric, Row::F32(&a), Row::F16(&f), twin(metric, &a, &Row::F16(&f).widened()));
            }
        }
    }

    #[test]
    fn the_widest_points_do_not_overflow() {
        let (a, b) = (vec![i8::MIN; crate::Space::MAX_DIMENSION], vec![i8::MAX; crate::Space::MAX_DIMENSION]);
        for metric in METRICS {
            check(metric, Row::I8(&a), Row::I8(&b), twin(metric, &a, &b));
        }
    }

    #[test]
    fn zeros_are_at_a_right_angle_to_any_other_point() {
        check(Metric::Cosine, Row::F32(&[0.0, 0.0]), Row::F32(&[3.0, 4.0]), 2f64.sqrt());
    }
}
