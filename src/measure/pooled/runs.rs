//! The tests that count runs: the pieces that a tree falls into when its mixed edges are cut.

use super::graph::Graph;
use super::pool::{Pool, Sorted};
use super::tree::{MAX_POINTS, spanning_tree};
use crate::measure::{Measure, MeasureError, SetMeasure, Test, principal};
use crate::points::{Axes, Cloud, Floats, Metric};

/// Friedman-Rafsky and Henze-Penrose, on the minimum spanning tree, or Wald-Wolfowitz, on the path along
/// the first principal axis.
pub(crate) struct Runs {
    pub(crate) measure: Measure,
    pub(crate) metric: Metric,
    pub(crate) permutations: Option<usize>,
}

impl Runs {
    fn graph(&self, a: &Sorted, b: &Sorted) -> Graph {
        let (pool, nodes) = Pool::new(a, b);
        let edges = if self.measure == Measure::WaldWolfowitz {
            path(&nodes, &Axes::of_points(a.points().points().chain(b.points().points()).collect()))
        } else {
            spanning_tree(&Cloud::new(self.metric, nodes)).iter().map(|branch| branch.ends).collect()
        };
        Graph { pool, edges, inner_edges: |size| size - 1 }
    }
}

impl SetMeasure for Runs {
    type Summary = Sorted;

    fn summarize(&self, set: Floats) -> Result<Sorted, MeasureError> {
        match self.measure {
            Measure::WaldWolfowitz => principal::check_size(self.measure, &set)?,
            _ => MeasureError::check_size(self.measure, MAX_POINTS, set.point_count())?,
        }
        Ok(Sorted::new(set))
    }

    fn distance(&self, a: &Sorted, b: &Sorted) -> f64 {
        let graph = self.graph(a, b);
        if self.measure == Measure::HenzePenrose {
            // The divergence, scaled to be 0 for one distribution and 1 for two that lie apart, at any sizes.
            let [m, n] = graph.sizes().map(|size| size as f64);
            return 1.0 - graph.mixed() * (m + n) / (2.0 * (m * n));
        }
        0.0 - graph.standard_score()
    }

    fn test(&self, a: &Sorted, b: &Sorted) -> Option<Test> {
        let graph = self.graph(a, b);
        let statistic = match self.measure {
            Measure::HenzePenrose => 1.0 - graph.mixed() / graph.sizes().iter().sum::<usize>() as f64,
            _ => graph.standard_score(),
        };
        let normal = graph.normal_p_value().filter(|_| self.permutations.is_none());
        Some(Test { statistic, p_value: normal.unwrap_or_else(|| graph.permuted_p_value(self.permutations)) })
    }

    fn links(&self, a: &Sorted, b: &Sorted) -> Vec<[usize; 2]> {
        let graph = self.graph(a, b);
        let members = graph.pool.members();
        let inner = members.iter().flat_map(|rows| rows.windows(2)).map(|pair| [pair[0], pair[1]]);
        inner.chain(graph.edges.iter().map(|edge| edge.map(|node| members[node][0]))).collect()
    }
}

/// Joins each node to the next along the first axis.
fn path(nodes: &Floats, axes: &Axes) -> Vec<[usize; 2]> {
    let mut places: Vec<_> = nodes.points().map(|point| axes.coordinate(point, 0)).enumerate().collect();
    places.sort_by(|a, b| a.1.total_cmp(&b.1));
    places.windows(2).map(|pair| [pair[0].0, pair[1].0]).collect()
}
