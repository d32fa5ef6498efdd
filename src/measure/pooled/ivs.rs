//! Cheung's ideal video similarity.

use super::pool::{Pool, Sorted};
use super::tree::{MAX_POINTS, spanning_tree};
use crate::measure::{Measure, MeasureError, SetMeasure};
use crate::points::{Cloud, Floats, Metric};

/// Chains of points within `epsilon` of each other form groups. The distance is the share of the groups
/// that hold points of one set only.
pub(crate) struct Ivs {
    pub(crate) metric: Metric,
    pub(crate) epsilon: f32,
}

impl SetMeasure for Ivs {
    type Summary = Sorted;

    fn summarize(&self, set: Floats) -> Result<Sorted, MeasureError> {
        MeasureError::check_size(Measure::Ivs, MAX_POINTS, set.point_count())?;
        Ok(Sorted::new(set))
    }

    fn distance(&self, a: &Sorted, b: &Sorted) -> f64 {
        let (pool, nodes) = Pool::new(a, b);
        // Each group's counts gather at its last node.
        let mut counts = pool.counts().to_vec();
        for (node, branch) in spanning_tree(&Cloud::new(self.metric, nodes)).iter().enumerate() {
            if branch.length <= self.epsilon {
                let ([a, b], [c, d]) = (std::mem::take(&mut counts[node]), counts[branch.leader]);
                counts[branch.leader] = [a + c, b + d];
            }
        }
        counts.retain(|&counts| counts != [0, 0]);
        counts.iter().filter(|counts| counts.contains(&0)).count() as f64 / counts.len() as f64
    }
}

#[cfg(test)]
mod tests {
    use crate::{Measure, Method, PointSet};

    #[test]
    fn groups_chain_and_count_once_however_many_points_they_have() {
        let a = PointSet::from_rows(&[[0.0], [2.0], [2.0], [10.0], [20.0], [20.5]]).unwrap();
        let b = PointSet::from_rows(&[[1.0], [3.0], [10.0], [30.0]]).unwrap();
        let distance = |epsilon| Method::new(Measure::Ivs).epsilon(epsilon).compare(&a, &b).unwrap().distance;
        assert_eq!([0.0, 1.0, 9.5, 10.0].map(distance), [7.0 / 8.0, 2.0 / 4.0, 0.0, 0.0]);
        assert_eq!(distance(7.0), 2.0 / 3.0);
    }
}
