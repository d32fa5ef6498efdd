//! Seeded draws from the distributions that the generator needs.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{RngCore, SeedableRng};

pub struct Random(Pcg64Mcg);

impl Random {
    /// Each purpose and list of keys has a stream of its own.
    pub fn new(purpose: &str, keys: &[u64]) -> Random {
        let words = purpose.bytes().map(u64::from).chain(keys.iter().copied());
        let seed = words.fold(0, |seed, word| Pcg64Mcg::seed_from_u64(seed ^ word).next_u64());
        Random(Pcg64Mcg::seed_from_u64(seed))
    }

    /// For [`Random::new`].
    pub fn key(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// In `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.key()) * bound as u128) >> 64) as usize
    }

    /// In `0..bound`, where the chance of `n` falls as 1/√n.
    pub fn early(&mut self, bound: usize) -> usize {
        self.below(bound).pow(2) / bound
    }

    /// In `0.0..1.0`.
    pub fn unit(&mut self) -> f32 {
        (self.key() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    pub fn chance(&mut self, share: f32) -> bool {
        self.unit() < share
    }

    /// Nearly normal, with a deviation of 1: the sum of four even draws, which costs one step of the generator.
    pub fn normal(&mut self) -> f32 {
        let sum: u32 = bytemuck::cast::<u64, [u16; 4]>(self.key()).into_iter().map(u32::from).sum();
        (sum as f32 / 65536.0 - 2.0) * 3f32.sqrt()
    }

    /// `spread` is the deviation of the logarithm.
    pub fn log_normal(&mut self, median: f32, spread: f32) -> f32 {
        median * (spread * self.normal()).exp()
    }

    /// A place in `weights`, by its weight.
    pub fn weighted(&mut self, weights: &[f32]) -> usize {
        let mut left = self.unit() * weights.iter().sum::<f32>();
        let is_reached = |weight: &f32| {
            left -= weight;
            left < 0.0
        };
        weights.iter().position(is_reached).unwrap_or(0)
    }
}
