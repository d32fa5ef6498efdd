//! The tests that count runs: the pieces that a tree falls into when its mixed edges are cut.

use super::{graph::Graph, pool::Pool, pool::Sorted, tree::spanning_tree};
use crate::measure::{Measure, MeasureError, SetMeasure, Test};
use crate::points::{Floats, Metric};

const MAX_POINTS: usize = 5_000;

/// The runs of the minimum spanning tree, as a standard score W. The distance is −W.
pub(crate) struct FriedmanRafsky {
    pub(crate) metric: Metric,
    pub(crate) permutations: Option<usize>,
}

impl FriedmanRafsky {
    fn graph(&self, a: &Sorted, b: &Sorted) -> Graph {
        let (pool, points) = Pool::new(a, b);
        Graph { pool, edges: spanning_tree(self.metric, points), inner_edges: |size| size - 1 }
    }
}

impl SetMeasure for FriedmanRafsky {
    type Summary = Sorted;

    fn summarize(&self, set: Floats) -> Result<Sorted, MeasureError> {
        MeasureError::check_size(Measure::FriedmanRafsky, MAX_POINTS, set.point_count())?;
        Ok(Sorted::new(set))
    }

    fn distance(&self, a: &Sorted, b: &Sorted) -> f64 {
        0.0 - self.graph(a, b).standard_score()
    }

    fn test(&self, a: &Sorted, b: &Sorted) -> Option<Test> {
        let graph = self.graph(a, b);
        Some(graph.test(graph.standard_score(), self.permutations))
    }

    fn links(&self, a: &Sorted, b: &Sorted) -> Vec<[usize; 2]> {
        let graph = self.graph(a, b);
        let members = graph.pool.members();
        let inner = members.iter().flat_map(|rows| rows.windows(2)).map(|pair| [pair[0], pair[1]]);
        inner.chain(graph.edges.iter().map(|edge| edge.map(|node| members[node][0]))).collect()
    }
}
