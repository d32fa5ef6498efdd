//! Numbers grouped by small keys.

use std::ops::Range;

/// Takes pairs of a key and a value, and gives the values of each key. Its memory serves again and again.
#[derive(Default)]
pub(super) struct Buckets {
    pairs: Vec<(u32, u32)>,
    ends: Vec<u32>,
    values: Vec<u32>,
}

impl Buckets {
    #[inline(always)]
    pub(super) fn push(&mut self, key: u32, value: u32) {
        self.pairs.push((key, value));
    }

    /// The keys that have values, in order, each with its values as they came. All keys must be among `keys`.
    pub(super) fn drain(&mut self, keys: Range<u32>) -> impl Iterator<Item = (u32, &[u32])> {
        let Buckets { pairs, ends, values } = self;
        // Counting takes a step for every key, used or not.
        if pairs.len() * 8 < keys.len() {
            pairs.sort_by_key(|&(key, _)| key);
            values.clear();
            values.extend(pairs.iter().map(|&(_, value)| value));
            pairs.iter_mut().zip(1..).for_each(|(pair, end)| pair.1 = end);
            pairs.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 = next.1).is_some());
        } else {
            ends.clear();
            ends.resize(keys.len(), 0);
            pairs.iter().for_each(|&(key, _)| ends[(key - keys.start) as usize] += 1);
            ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
            values.resize(pairs.len(), 0);
            for (key, value) in pairs.drain(..) {
                let end = &mut ends[(key - keys.start) as usize];
                values[*end as usize] = value;
                *end += 1;
            }
            pairs.extend(keys.zip(ends.iter().copied()));
        }
        let (values, mut start) = (&values[..], 0);
        pairs.drain(..).filter_map(move |(key, end)| {
            let own = &values[std::mem::replace(&mut start, end as usize)..end as usize];
            (!own.is_empty()).then_some((key, own))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::points::Random;

    #[test]
    fn few_pairs_and_many_are_grouped_as_by_a_map() {
        let (mut random, mut buckets) = (Random::new(1), Buckets::default());
        for count in [0, 1, 9, 300, 12, 13, 2] {
            let mut expected = BTreeMap::<u32, Vec<u32>>::new();
            for value in 0..count {
                let key = 50 + 11 * random.below(10) as u32;
                buckets.push(key, value);
                expected.entry(key).or_default().push(value);
            }
            let found: Vec<_> = buckets.drain(50..150).map(|(key, values)| (key, values.to_vec())).collect();
            assert_eq!(found, Vec::from_iter(expected));
        }
    }
}
