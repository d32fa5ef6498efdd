//! Seeded choices that are the same on every machine.

use rand_pcg::{Pcg64Mcg, rand_core::RngCore};

/// A seeded generator.
pub(crate) struct Random(Pcg64Mcg);

impl Random {
    pub(crate) fn new(seed: u64) -> Random {
        Random(rand_pcg::rand_core::SeedableRng::seed_from_u64(seed))
    }

    /// A number in `0..bound`.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Up to `count` of the items in random order, each as likely as any other. Holds no more than that.
    pub(crate) fn sample<T>(&mut self, items: impl IntoIterator<Item = T>, count: usize) -> Vec<T> {
        let mut chosen = Vec::new();
        for (seen, item) in items.into_iter().enumerate() {
            let place = self.below(seen + 1);
            if seen < count {
                chosen.push(item);
                chosen.swap(place, seen);
            } else if place < count {
                chosen[place] = item;
            }
        }
        chosen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_is_as_likely_in_each_place() {
        let mut random = Random::new(1);
        let mut counts = [[0; 5]; 2];
        for _ in 0..5000 {
            for (place, item) in random.sample(0..5, 2).into_iter().enumerate() {
                counts[place][item] += 1;
            }
        }
        assert!(counts.as_flattened().iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }
}
