//! Rosenbaum's cross-match test.

use statrs::function::factorial::{ln_binomial, ln_factorial};

use super::graph::Graph;
use super::matching::cheapest_pairs;
use super::pool::{Pool, Sorted};
use crate::measure::{Measure, MeasureError, SetMeasure, Test};
use crate::points::{Cloud, Floats, Metric};

/// Two such sets take up to a few seconds, and 200 MB for their distances.
const MAX_POINTS: usize = 2_000;

/// The count of mixed pairs when the pooled points are paired at the least total distance.
/// The distance is by how many standard deviations it falls short of its mean.
pub(crate) struct CrossMatch {
    pub(crate) metric: Metric,
    pub(crate) permutations: Option<usize>,
}

impl CrossMatch {
    /// By the triangle inequality it costs nothing to pair equal points first.
    fn graph(&self, a: &Sorted, b: &Sorted) -> Graph {
        let (pool, nodes) = Pool::new(a, b);
        let is_odd = |&node: &usize| pool.counts()[node].iter().sum::<usize>() % 2 == 1;
        let odd: Vec<_> = (0..nodes.point_count()).filter(is_odd).collect();
        let mut edges = Vec::new();
        if !odd.is_empty() {
            let cloud = Cloud::new(self.metric, nodes.select(odd.iter().copied()));
            let pairs = cheapest_pairs(odd.len(), &cloud.distances(&cloud));
            edges.extend(pairs.into_iter().map(|pair| pair.map(|place| odd[place])));
        }
        Graph { pool, edges, inner_edges: |size| size / 2 }
    }
}

impl SetMeasure for CrossMatch {
    type Summary = Sorted;

    fn summarize(&self, set: Floats) -> Result<Sorted, MeasureError> {
        MeasureError::check_size(Measure::CrossMatch, MAX_POINTS, set.point_count())?;
        Ok(Sorted::new(set))
    }

    fn distance(&self, a: &Sorted, b: &Sorted) -> f64 {
        0.0 - self.graph(a, b).standard_score()
    }

    fn test(&self, a: &Sorted, b: &Sorted) -> Option<Test> {
        let graph = self.graph(a, b);
        let ([m, n], statistic) = (graph.sizes(), graph.mixed());
        let p_value = if graph.pool.counts().len() == m + n && self.permutations.is_none() {
            (0..=statistic as usize).map(|mixed| chance(m.min(n), m.max(n), mixed)).sum::<f64>().min(1.0)
        } else {
            graph.permuted_p_value(self.permutations)
        };
        Some(Test { statistic, p_value })
    }

    fn links(&self, a: &Sorted, b: &Sorted) -> Vec<[usize; 2]> {
        let graph = self.graph(a, b);
        let members = graph.pool.members();
        // Equal points pair from both ends inwards, which leaves the middle one over.
        let inner = members
            .iter()
            .flat_map(|rows| (0..rows.len() / 2).map(|at| [rows[at], rows[rows.len() - 1 - at]]));
        let middle = |node: usize| members[node][members[node].len() / 2];
        inner.chain(graph.edges.iter().map(|edge| edge.map(middle))).collect()
    }
}

/// The chance of just so many mixed pairs, if `m` and `n` distinct points come from one distribution.
fn chance(m: usize, n: usize, mixed: usize) -> f64 {
    if (m + n) % 2 == 1 {
        let without = |left: usize, other| left as f64 / (m + n) as f64 * chance(left - 1, other, mixed);
        return without(m, n) + without(n, m);
    }
    if mixed > m.min(n) || (m - mixed) % 2 == 1 {
        return 0.0;
    }
    let [m, n, mixed] = [m, n, mixed].map(|count| count as u64);
    let kinds: f64 = [mixed, (m - mixed) / 2, (n - mixed) / 2].map(ln_factorial).iter().sum();
    (mixed as f64 * 2f64.ln() + ln_factorial((m + n) / 2) - kinds - ln_binomial(m + n, m)).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chances_are_those_of_all_ways_to_deal_the_points() {
        for total in 2..=11 {
            for m in 1..total {
                let deals: Vec<_> =
                    (0u32..1 << total).filter(|deal| deal.count_ones() as usize == m).collect();
                let mixed = |deal: u32| {
                    (0..total / 2).filter(|pair| (deal >> (2 * pair) & 3).count_ones() == 1).count()
                };
                for count in 0..=total / 2 {
                    let ways = deals.iter().filter(|&&deal| mixed(deal) == count).count();
                    assert!((chance(m, total - m, count) - ways as f64 / deals.len() as f64).abs() < 1e-12);
                }
            }
        }
    }
}
