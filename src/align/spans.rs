//! Stretches of time, and sets of them.

use serde::{Deserialize, Serialize};

/// A stretch of time, in seconds from the start of an item.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// The first moment.
    pub start_s: f32,
    /// The moment after the last.
    pub end_s: f32,
}

impl Span {
    /// The length of the stretch.
    pub fn seconds(self) -> f32 {
        self.end_s - self.start_s
    }

    /// The time that lies in both stretches, if any.
    pub(crate) fn intersect(self, other: Span) -> Option<Span> {
        let shared = Span { start_s: self.start_s.max(other.start_s), end_s: self.end_s.min(other.end_s) };
        (shared.seconds() > 0.0).then_some(shared)
    }
}

/// A set of moments, held as sorted stretches that do not touch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spans(Vec<Span>);

impl Spans {
    pub(crate) fn iter(&self) -> impl Iterator<Item = Span> + '_ {
        self.0.iter().copied()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn seconds(&self) -> f32 {
        self.iter().fold(0.0, |sum, span| sum + span.seconds())
    }

    pub(crate) fn union(&self, other: &Spans) -> Spans {
        self.iter().chain(other.iter()).collect()
    }

    pub(crate) fn intersect(&self, other: &Spans) -> Spans {
        self.iter().flat_map(|span| other.within(span)).collect()
    }

    pub(crate) fn minus(&self, other: &Spans) -> Spans {
        let mut rest = Vec::new();
        for span in self.iter() {
            let mut start_s = span.start_s;
            for hole in other.within(span) {
                rest.push(Span { start_s, end_s: hole.start_s });
                start_s = hole.end_s;
            }
            rest.push(Span { start_s, end_s: span.end_s });
        }
        rest.into_iter().collect()
    }

    fn within(&self, bounds: Span) -> impl Iterator<Item = Span> + '_ {
        let first = self.0.partition_point(|span| span.end_s <= bounds.start_s);
        self.0[first..].iter().map_while(move |span| span.intersect(bounds))
    }
}

impl FromIterator<Span> for Spans {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Spans {
        let mut spans: Vec<Span> = spans.into_iter().filter(|span| span.seconds() > 0.0).collect();
        spans.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
        spans.dedup_by(|next, kept| {
            let touches = next.start_s <= kept.end_s;
            if touches {
                kept.end_s = kept.end_s.max(next.end_s);
            }
            touches
        });
        Spans(spans)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// One second for each bit that is set.
    fn spans(bits: u32) -> Spans {
        let second = |bit| Span { start_s: bit as f32, end_s: bit as f32 + 1.0 };
        (0..32).rev().filter(|bit| bits >> bit & 1 == 1).map(second).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn behave_as_sets_of_moments(a: u32, b: u32) {
            prop_assert_eq!(spans(a).union(&spans(b)), spans(a | b));
            prop_assert_eq!(spans(a).intersect(&spans(b)), spans(a & b));
            prop_assert_eq!(spans(a).minus(&spans(b)), spans(a & !b));
            prop_assert_eq!(spans(a).seconds(), a.count_ones() as f32);
        }
    }
}
