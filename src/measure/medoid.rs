//! A set summed up by the few of its points that are nearest to all of it.

use super::chamfer::Chamfer;
use super::{Measure, MeasureError, SetMeasure};
use crate::points::{Cloud, Floats};

/// As many points as a ranked signature compares, for which this is the source's baseline.
const MEDOIDS: usize = 6;

/// The table of such a set's distances takes 100 MB.
const MAX_POINTS: usize = 5_000;

/// The Chamfer distance between the medoids of two sets.
pub(super) struct Medoid(pub(super) Chamfer);

impl SetMeasure for Medoid {
    type Summary = <Chamfer as SetMeasure>::Summary;

    fn summarize(&self, set: Floats) -> Result<Self::Summary, MeasureError> {
        MeasureError::check_size(Measure::Medoid, MAX_POINTS, set.point_count())?;
        // Sorted, so that ties do not follow the order of the points.
        let cloud = Cloud::new(self.0.metric, set.sorted());
        self.0.summarize(cloud.points().select(medoids(&cloud)))
    }

    fn distance(&self, a: &Self::Summary, b: &Self::Summary) -> f64 {
        self.0.distance(a, b)
    }
}

/// Each in turn is the point that most lowers the sum of all points' distances to their nearest medoid.
fn medoids(cloud: &Cloud) -> Vec<usize> {
    let table = cloud.distances(cloud);
    let (mut chosen, mut nearest) = (Vec::new(), vec![f32::INFINITY; cloud.len()]);
    while chosen.len() < MEDOIDS && nearest.iter().any(|&distance| distance > 0.0) {
        let sum = |row: &[f32]| row.iter().zip(&nearest).map(|(a, b)| f64::from(a.min(*b))).sum::<f64>();
        let candidates =
            table.chunks_exact(cloud.len()).enumerate().map(|(point, row)| (sum(row), point, row));
        let Some((_, point, row)) = candidates.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        nearest.iter_mut().zip(row).for_each(|(nearest, &distance)| *nearest = nearest.min(distance));
        chosen.push(point);
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Metric;

    fn medoids_of(numbers: Vec<f32>) -> Vec<usize> {
        medoids(&Cloud::new(Metric::L2, Floats::new(numbers, 1)))
    }

    #[test]
    fn each_cluster_gets_a_medoid_and_no_point_is_chosen_twice() {
        let clustered = medoids_of((0..30).map(|point| (point / 5 * 100 + point % 5) as f32).collect());
        let mut clusters: Vec<_> = clustered.iter().map(|point| point / 5).collect();
        clusters.sort_unstable();
        assert_eq!(clusters, [0, 1, 2, 3, 4, 5]);
        assert_eq!(medoids_of(vec![1.0, 4.0, 4.0, 4.0]), [1, 0]);
    }
}
