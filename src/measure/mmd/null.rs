//! The test: how the unbiased estimate varies when the pooled points are split at random.
//!
//! Centre the table of kernel values so that its diagonal and the sum of each row are 0. The estimate is
//! then a fixed multiple of the split's *score*, the sum of that table over the pairs within one set.

use statrs::distribution::{ContinuousCDF, Gamma, Normal};

use super::contrast::Contrast;
use crate::measure::Sampling;
use crate::points::precise::{dot, sum, total};
use crate::points::{Cloud, Entry, Floats, Metric, Random};

/// The test takes this many points of a larger set, since the third moment costs n³.
const MAX_POINTS: usize = 2048;

/// The scores of smaller sets take too few values for a smooth curve.
const MIN_POINTS_FOR_CURVE: usize = 10;

/// Nor does a curve fit if fewer of the pooled points than this share are different, as with counts.
const MIN_DISTINCT_SHARE: f64 = 0.5;

/// The splits that are drawn where no curve fits. They give a p-value of 0.05 to a tenth of itself.
const USUAL_PERMUTATIONS: usize = 1999;

/// This far out on the curve none of those would score as high, so they are not drawn.
const FAR_TAIL: f64 = 1e-5;

/// The splits that are scored together.
const BATCH_SPLITS: usize = 480;

/// Scores closer than this share of their deviation differ by rounding, and count as tied.
const TIE_SHARE: f64 = 1e-3;

/// A centred table below this share of the contrasts is their rounding: all splits score the same.
const FLAT_SHARE: f64 = 1e-6;

/// With less skew the curve is a normal one.
const MIN_SKEWNESS: f64 = 0.01;

/// The first set is not the larger.
pub(super) fn p_value(
    contrast: Contrast,
    metric: Metric,
    sets: [&Floats; 2],
    permutations: Option<usize>,
) -> f64 {
    let [a, b] = sets.map(|set| Sampling::Random(MAX_POINTS).apply(set));
    let pooled = Cloud::new(metric, Floats::new([a.numbers(), b.numbers()].concat(), a.dimension()));
    let (size, len) = (a.point_count(), pooled.len());
    let (contrasts, distinct) = contrasts(contrast, pooled);
    let sums: Vec<f64> = contrasts.chunks(len).map(total).collect();
    if size == 1 {
        // One point has no pairs. It is ranked among all by its contrast with the others.
        return sums.iter().filter(|&&sum| sum >= sums[0] * (1.0 - FLAT_SHARE)).count() as f64 / len as f64;
    }
    let Some(splits) = Splits::new(contrasts, &sums, size) else { return 1.0 };
    if let Some(count) = permutations {
        return (splits.count_as_high(count) + 1) as f64 / (count as f64 + 1.0);
    }
    let (tail, is_smooth) = (splits.curve_tail(), distinct as f64 >= MIN_DISTINCT_SHARE * len as f64);
    if size >= MIN_POINTS_FOR_CURVE && (is_smooth || tail < FAR_TAIL) {
        return tail;
    }
    let as_high = splits.count_as_high(USUAL_PERMUTATIONS);
    let drawn = (as_high + 1) as f64 / (USUAL_PERMUTATIONS + 1) as f64;
    // Beyond all that were drawn, only the curve can tell how far.
    if as_high == 0 { drawn.min(tail) } else { drawn }
}

/// The table of all pairs, and the count of different points.
fn contrasts(contrast: Contrast, pooled: Cloud) -> (Vec<f64>, usize) {
    let (len, pooled) = (pooled.len(), contrast.points(pooled));
    let (mut table, mut distinct) = (Vec::with_capacity(len * (len + 1)), 0);
    pooled.cloud.for_each_row(contrast.entry(), &pooled.cloud, |row, entries| {
        distinct += usize::from(!entries[..row].contains(&0.0));
        contrast.extend(&mut table, entries, &pooled, row);
    });
    (table, distinct)
}

/// The ways to choose `size` of the pooled points.
struct Splits {
    /// The rows of the centred table, scaled so that the scores have a variance of 1. Their mean is 0.
    table: Cloud,
    size: usize,
    /// That of the sets as they were given.
    score: f64,
}

impl Splits {
    /// `None` if all score the same. Each set has two points or more.
    fn new(mut table: Vec<f64>, sums: &[f64], size: usize) -> Option<Splits> {
        let (len, before) = (sums.len(), dot(&table, &table));
        let shared = total(sums) / (2 * len - 2) as f64;
        let effects: Vec<_> = sums.iter().map(|sum| (sum - shared) / (len - 2) as f64).collect();
        for (row, values) in table.chunks_mut(len).enumerate() {
            let own = effects[row];
            values.iter_mut().zip(&effects).for_each(|(value, other)| *value = own + other - *value);
            values[row] = 0.0;
        }
        let (after, chance) = (dot(&table, &table), |count| chance(count, size, len));
        if after <= FLAT_SHARE.powi(2) * before {
            return None;
        }
        let scale = (2.0 * after * (chance(2) - 2.0 * chance(3) + chance(4))).sqrt().recip();
        let score = scale * table.chunks(len).take(size).map(|row| total(&row[..size])).sum::<f64>();
        let scaled = table.iter().map(|value| (scale * value) as f32).collect();
        Some(Splits { table: Cloud::new(Metric::L2, Floats::new(scaled, len)), size, score })
    }

    /// How many of `count` random splits score as high.
    fn count_as_high(&self, count: usize) -> usize {
        let (len, mut random, mut as_high) = (self.table.len(), Random::new(0), 0);
        for done in (0..count).step_by(BATCH_SPLITS) {
            let mut members = vec![0.0; BATCH_SPLITS.min(count - done) * len];
            for split in members.chunks_mut(len) {
                random.sample(0..len, self.size).into_iter().for_each(|point| split[point] = 1.0);
            }
            let splits = Cloud::new(Metric::L2, Floats::new(members, len));
            splits.for_each_row(Entry::Product, &self.table, |split, sums| {
                as_high += usize::from(dot(splits.points().point(split), sums) >= self.score - TIE_SHARE);
            });
        }
        as_high
    }

    /// The third moment of the scores, exactly: three pairs of points can overlap in eight ways, and as the
    /// rows sum to 0, each way's sum follows from the table's cubes and its triangles.
    fn skewness(&self) -> f64 {
        let rows = self.table.points();
        let cubes = sum(rows.numbers(), rows.numbers(), |a, b| a * a * b);
        let mut triangles = 0.0;
        self.table.for_each_half_row(Entry::Product, |row, sums| {
            triangles += 2.0 * dot(&rows.point(row)[..row], sums)
        });
        let [two, three, four, five, six] =
            [2, 3, 4, 5, 6].map(|count| chance(count, self.size, self.table.len()));
        4.0 * cubes * (two - 6.0 * three + 13.0 * four - 12.0 * five + 4.0 * six)
            + 8.0 * triangles * (three - 3.0 * four + 3.0 * five - six)
    }

    /// The tail beyond the score of Pearson's curve of type III, a shifted gamma, with the scores' moments.
    fn curve_tail(&self) -> f64 {
        let skewness = self.skewness();
        let rate = 2.0 / skewness;
        match Gamma::new(rate * rate, rate) {
            Ok(curve) if skewness >= MIN_SKEWNESS => curve.sf(self.score + rate),
            _ => Normal::standard().sf(self.score),
        }
    }
}

/// That `count` given points of `len` are all among `size` random ones.
fn chance(count: usize, size: usize, len: usize) -> f64 {
    if count > size {
        0.0
    } else {
        (0..count).map(|taken| (size - taken) as f64 / (len - taken) as f64).product()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kernel;
    use crate::points::fixtures::noise;

    #[test]
    fn the_moments_are_those_of_all_splits() {
        const LEN: usize = 13;
        for size in [2, 4, 6] {
            let pooled = Cloud::new(Metric::L2, Floats::new(noise(&mut Random::new(1), 2 * LEN), 2));
            let (table, _) = contrasts(Contrast::new(Kernel::Rbf, 1.0), pooled);
            let sums: Vec<f64> = table.chunks(LEN).map(total).collect();
            let splits = Splits::new(table, &sums, size).unwrap();
            let score = |members: u32| -> f64 {
                let cells = splits.table.points().numbers().iter().enumerate();
                let inside =
                    cells.filter(|(cell, _)| members >> (cell / LEN) & members >> (cell % LEN) & 1 == 1);
                inside.map(|(_, &value)| f64::from(value)).sum()
            };
            let scores: Vec<_> =
                (0..1u32 << LEN).filter(|it| it.count_ones() as usize == size).map(score).collect();
            for (power, expected) in [(1, 0.0), (2, 1.0), (3, splits.skewness())] {
                let moment = scores.iter().map(|score| score.powi(power)).sum::<f64>() / scores.len() as f64;
                assert!(
                    (moment - expected).abs() < 1e-5,
                    "{size} points, power {power}: {moment} {expected}"
                );
            }
        }
    }
}
