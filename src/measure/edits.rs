//! Edit distances and the longest common subsequence, where points within epsilon count as equal.
//!
//! Neighbours in the tables of both differ by at most 1, so a row is kept as bits, 64 cells to a word.

use super::pairwise;
use super::{Measure, MeasureError, SetMeasure};
use crate::points::{Cloud, Entry, Floats, Leg, Metric, Table};

/// The value of the source, which scales each column to length 1.
const DEFAULT_EPSILON: f32 = 0.3;

const WORD_BITS: usize = u64::BITS as usize;

/// [`Measure::Ed`], [`Measure::Edr`] or [`Measure::Lcss`]. None is a metric, since two points that are
/// each equal to a third need not be equal.
pub(super) struct Edits {
    measure: Measure,
    metric: Metric,
    epsilon: f32,
}

impl Edits {
    pub(super) fn new(measure: Measure, metric: Metric, epsilon: Option<f32>) -> Edits {
        Edits { measure, metric, epsilon: epsilon.unwrap_or(DEFAULT_EPSILON) }
    }

    /// The length from which a set's equal points are taken away to count its faults.
    fn length(&self, a: &Cloud, b: &Cloud) -> usize {
        if self.measure == Measure::Lcss { a.len().min(b.len()) } else { a.len().max(b.len()) }
    }

    fn score(&self, faults: usize, a: &Cloud, b: &Cloud) -> f64 {
        faults as f64 / if self.measure == Measure::Ed { 1.0 } else { self.length(a, b) as f64 }
    }

    /// Visits, for each point of `a`, a bit for each point of `b` that says whether the two are equal.
    fn for_each_row(&self, a: &Cloud, b: &Cloud, mut visit: impl FnMut(&[u64])) {
        let (mut table, mut equal) = (Table::default(), vec![0; b.len().div_ceil(WORD_BITS)]);
        for rows in a.blocks() {
            a.fill(Entry::Distance, rows.clone(), b, 0..b.len(), &mut table);
            for row in rows {
                table.mark_within(row, self.epsilon, &mut equal);
                visit(&equal);
            }
        }
    }

    /// By Myers' algorithm: `rises` and `falls` mark the cells that are 1 above and 1 below their left
    /// neighbour, `up` and `down` those that are 1 above and 1 below the cell in the row before.
    fn edit_count(&self, a: &Cloud, b: &Cloud) -> usize {
        let words = b.len().div_ceil(WORD_BITS);
        let (mut rises, mut falls) = (vec![u64::MAX; words], vec![0; words]);
        self.for_each_row(a, b, |equal| {
            let (mut up_carry, mut down_carry) = (1, 0);
            for ((rises, falls), &equal) in rises.iter_mut().zip(&mut falls).zip(equal) {
                let (across, equal) = (equal | *falls, equal | down_carry);
                let along = ((equal & *rises).wrapping_add(*rises) ^ *rises) | equal;
                let (up, down) = (*falls | !(along | *rises), *rises & along);
                let (left_up, left_down) = (up << 1 | up_carry, down << 1 | down_carry);
                (*rises, *falls) = (left_down | !(across | left_up), left_up & across);
                (up_carry, down_carry) = (up >> (WORD_BITS - 1), down >> (WORD_BITS - 1));
            }
        });
        a.len() + count_ones(&rises, b.len()) - count_ones(&falls, b.len())
    }

    /// By the algorithm of Crochemore and others: `flat` marks the cells that equal their left neighbour.
    fn common_count(&self, a: &Cloud, b: &Cloud) -> usize {
        let mut flat = vec![u64::MAX; b.len().div_ceil(WORD_BITS)];
        self.for_each_row(a, b, |equal| {
            let mut carry = 0;
            for (flat, &equal) in flat.iter_mut().zip(equal) {
                let sum = u128::from(*flat) + u128::from(*flat & equal) + carry;
                (*flat, carry) = (sum as u64 | (*flat & !equal), sum >> WORD_BITS);
            }
        });
        b.len() - count_ones(&flat, b.len())
    }
}

/// Among the first `len` bits.
fn count_ones(words: &[u64], len: usize) -> usize {
    let spare = |place: usize| ((place + 1) * WORD_BITS).saturating_sub(len);
    words.iter().enumerate().map(|(place, word)| (word << spare(place)).count_ones() as usize).sum()
}

impl SetMeasure for Edits {
    type Summary = Cloud;

    fn summarize(&self, set: Floats) -> Result<Cloud, MeasureError> {
        pairwise::cloud(self.measure, self.metric, set)
    }

    fn distance(&self, a: &Cloud, b: &Cloud) -> f64 {
        let faults = match self.measure {
            Measure::Lcss => self.length(a, b) - self.common_count(a, b),
            _ => self.edit_count(a, b),
        };
        self.score(faults, a, b)
    }

    fn lower_bound(&self, a: &Cloud, b: &Cloud) -> f64 {
        self.score(self.length(a, b) - a.len().min(b.len()), a, b)
    }

    /// A point that is far from the other set's box equals none of its points.
    fn distance_within(&self, a: &Cloud, b: &Cloud, limit: f64) -> f64 {
        for (from, to) in [(a, b), (b, a)] {
            let near = from.gaps(Leg::Whole, to).into_iter().filter(|&gap| gap <= self.epsilon).count();
            let bound = self.score(self.length(a, b).saturating_sub(near), a, b);
            if bound > limit {
                return bound;
            }
        }
        self.distance(a, b)
    }
}

#[cfg(test)]
mod tests {
    use crate::measure::pairwise::tests::{distance, pairs, table};
    use crate::{Measure, Method};

    /// The edit distance and the length of the longest common subsequence, a cell at a time.
    fn twin(table: &[Vec<f64>], epsilon: f64) -> (usize, usize) {
        let mut above: Vec<_> = (0..=table[0].len()).map(|column| (column, 0)).collect();
        for distances in table {
            let mut row = vec![(above[0].0 + 1, 0)];
            for (column, &distance) in distances.iter().enumerate() {
                let (left, diagonal, up) = (row[column], above[column], above[column + 1]);
                let equal = usize::from(distance <= epsilon);
                let edits = (left.0.min(up.0) + 1).min(diagonal.0 + 1 - equal);
                row.push((edits, left.1.max(up.1).max(diagonal.1 + equal)));
            }
            above = row;
        }
        above[table[0].len()]
    }

    #[test]
    fn the_bits_agree_with_a_plain_table() {
        for (a, b) in pairs(1) {
            let lens = [a.point_count() as f64, b.point_count() as f64];
            let (short, long) = (lens[0].min(lens[1]), lens[0].max(lens[1]));
            for epsilon in [0.0, 0.3, 1.0, 3.0] {
                let found = |measure| distance(&Method::new(measure).epsilon(epsilon), &a, &b);
                let (edits, common) = twin(&table(&a, &b), epsilon.into());
                assert_eq!(found(Measure::Ed), edits as f64);
                assert_eq!(found(Measure::Edr), edits as f64 / long);
                assert_eq!(found(Measure::Lcss), (short - common as f64) / short);
            }
        }
    }
}
