//! The count of mixed edges in a graph on a pool, and its distribution if the sets are alike.
//!
//! Equal points could take each other's place in the graph, so the count is its mean over all the ways in
//! which they could. That makes it a sum over pairs of points, each weighed by its chance of being an edge.

use statrs::function::erf::erfc;

use super::pool::Pool;
use crate::points::Random;

/// The normal curve fits once the smaller set expects this many edges within itself, as with 20 and 20 points.
const NORMAL_INNER_EDGES: f64 = 10.0;

/// It also needs most points to be unique, or many nodes: a few heavy ones skew the count towards false alarms.
const NORMAL_UNIQUE_SHARE: f64 = 0.9;
const NORMAL_NODES: usize = 1_000;

/// Gives p-values down to 0.0001.
const MAX_PERMUTATIONS: usize = 9_999;

/// Above this many points, a tenth of those permutations have to do, so that they still take seconds.
const MANY_POINTS: usize = 100_000;

/// Permuting stops after this many counts as low as the real one, which fix the p-value to within 7%.
const ENOUGH_HITS: usize = 200;

/// Counts that differ by less than this share of the edges differ by rounding alone.
const ROUNDING: f64 = 1e-11;

/// Edges among the points of a pool.
pub(super) struct Graph {
    pub(super) pool: Pool,
    /// Each joins one point of a node to one of another.
    pub(super) edges: Vec<[usize; 2]>,
    /// How many edges lie among so many equal points.
    pub(super) inner_edges: fn(usize) -> usize,
}

impl Graph {
    /// The count of points in each set.
    pub(super) fn sizes(&self) -> [usize; 2] {
        [0, 1].map(|side| self.pool.counts().iter().map(|counts| counts[side]).sum())
    }

    /// The count of edges between the sets.
    pub(super) fn mixed(&self) -> f64 {
        self.mixed_of(self.pool.counts())
    }

    /// By how many standard deviations the count exceeds its mean; 0 if it cannot vary.
    pub(super) fn standard_score(&self) -> f64 {
        let (mean, variance) = self.moments();
        if variance > 0.0 { (self.mixed() - mean) / variance.sqrt() } else { 0.0 }
    }

    /// The chance of so few mixed edges in a tree, if the normal curve fits.
    pub(super) fn normal_p_value(&self) -> Option<f64> {
        let ([m, n], counts) = (self.sizes().map(|size| size as f64), self.pool.counts());
        let unique = counts.iter().filter(|[a, b]| a + b == 1).count();
        let is_varied = counts.len() >= NORMAL_NODES || unique as f64 >= NORMAL_UNIQUE_SHARE * (m + n);
        let fits = is_varied && m.min(n).powi(2) / (m + n) >= NORMAL_INNER_EDGES;
        fits.then(|| erfc(-self.standard_score() / 2f64.sqrt()) / 2.0)
    }

    /// Deals the points out to the sets anew, `count` times or else until the answer is clear (Besag and
    /// Clifford's rule). Either way the test never rejects more often than its level.
    pub(super) fn permuted_p_value(&self, count: Option<usize>) -> f64 {
        let ([m, n], mut random) = (self.sizes(), Random::new(0));
        let undealt: Vec<_> = self.pool.counts().iter().map(|[a, b]| [a + b, 0]).collect();
        let mut nodes: Vec<_> = undealt
            .iter()
            .enumerate()
            .flat_map(|(node, &[size, _])| std::iter::repeat_n(node, size))
            .collect();
        let most = if m + n > MANY_POINTS { MAX_PERMUTATIONS / 10 } else { MAX_PERMUTATIONS };
        let limit = self.mixed() + ROUNDING * (m + n) as f64;
        let (permutations, mut counts, mut hits) = (count.unwrap_or(most), undealt.clone(), 0);
        for done in 1..=permutations {
            counts.copy_from_slice(&undealt);
            for place in 0..m.min(n) {
                nodes.swap(place, place + random.below(m + n - place));
                let [kept, dealt] = &mut counts[nodes[place]];
                (*kept, *dealt) = (*kept - 1, *dealt + 1);
            }
            hits += usize::from(self.mixed_of(&counts) <= limit);
            if count.is_none() && hits == ENOUGH_HITS {
                return hits as f64 / done as f64;
            }
        }
        (hits as f64 + 1.0) / (permutations as f64 + 1.0)
    }

    fn mixed_of(&self, counts: &[[usize; 2]]) -> f64 {
        let shared = counts.iter().filter(|&&[a, b]| a > 0 && b > 0);
        let within = shared.map(|&[a, b]| (a * b) as f64 * self.inner_weight(a + b));
        let between = self.edges.iter().map(|edge| {
            let [[a, b], [c, d]] = edge.map(|node| counts[node]);
            (a * d + b * c) as f64 / ((a + b) * (c + d)) as f64
        });
        within.sum::<f64>() + between.sum::<f64>()
    }

    /// The chance that two given points among `size` equal ones are joined.
    fn inner_weight(&self, size: usize) -> f64 {
        if size < 2 { 0.0 } else { (self.inner_edges)(size) as f64 / (size * (size - 1) / 2) as f64 }
    }

    /// The mean and variance of the count over all ways to deal the points out. For a tree on distinct
    /// points these are Friedman and Rafsky's.
    pub(super) fn moments(&self) -> (f64, f64) {
        let sizes: Vec<_> = self.pool.counts().iter().map(|[a, b]| a + b).collect();
        // Over all pairs of points: the sum of the weights, and that of their squares.
        let (mut weights, mut squares) = (self.edges.len() as f64, 0.0);
        let mut ends = vec![0; sizes.len()];
        for &[u, v] in &self.edges {
            squares += 1.0 / (sizes[u] * sizes[v]) as f64;
            (ends[u], ends[v]) = (ends[u] + 1, ends[v] + 1);
        }
        let mut squared_degrees = 0.0;
        for (&size, ends) in sizes.iter().zip(ends) {
            let inner = (self.inner_edges)(size);
            weights += inner as f64;
            squares += inner as f64 * self.inner_weight(size);
            squared_degrees += ((2 * inner + ends) as f64).powi(2) / size as f64;
        }

        let [m, n] = self.sizes().map(|size| size as f64);
        let total = m + n;
        // The chances that one pair is mixed, and that two are which share no point.
        let one = 2.0 * (m * n) / (total * (total - 1.0));
        let two = 2.0 * one * ((m - 1.0) * (n - 1.0)) / ((total - 2.0) * (total - 3.0)).max(1.0);
        let mean = weights * one;
        let variance =
            squared_degrees * (one / 2.0 - two) + (weights * weights + squares) * two - mean * mean;
        let noise = 64.0 * f64::EPSILON * weights * weights;
        (mean, if variance > noise { variance } else { 0.0 })
    }
}
