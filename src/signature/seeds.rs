//! The fixed points from which every set is looked at.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::points::{Floats, Metric, Random, Row, RowBuf, Rows};

/// The source's count. Only the few best-ranked seeds are compared; the rest give the ranking its choice.
pub(crate) const SEED_COUNT: usize = 100;

/// ε_C of the source, for its histograms.
pub(crate) const HSV_RADIUS: f32 = 2.0;

/// Ten points for each seed and for each number of T*. Learning takes their square in time.
pub(crate) const SAMPLE_POINTS: usize = 1024;

/// [`SEED_COUNT`] points, and the sense of "near" that goes with them.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Seeds {
    pub(crate) metric: Metric,
    /// ε: points this close show the same thing.
    pub(crate) radius: f32,
    points: Vec<RowBuf>,
}

impl Seeds {
    /// Draws from a sample of the sets' points, and gives that too. `None` if all are blank.
    pub(crate) fn learn<'a>(metric: Metric, radius: f32, sets: &[Rows<'a>]) -> Option<(Seeds, Vec<Row<'a>>)> {
        let mut random = Random::new(0);
        let sample = sample(metric, sets, SAMPLE_POINTS, &mut random);
        (!sample.is_empty()).then(|| (Seeds::draw(metric, radius, &sample, &mut random), sample))
    }

    /// Draws evenly over the clusters of `sample`, so that a look that is common gets no more seeds than
    /// a rare one. `sample` is in random order, and repeats among the seeds if it is small.
    pub(crate) fn draw(metric: Metric, radius: f32, sample: &[Row<'_>], random: &mut Random) -> Seeds {
        let clusters = clusters(metric, radius, sample);
        // Large clusters tend to be founded first, so the order is drawn anew.
        let clusters = random.sample(&clusters, SEED_COUNT);
        let draws = clusters.iter().cycle().take(SEED_COUNT).enumerate();
        let points = draws.map(|(draw, members)| members[draw / clusters.len() % members.len()].into());
        Seeds { metric, radius, points: points.collect() }
    }

    /// The point that a signature of `set` has for one seed.
    pub(crate) fn choose<'a>(&self, seed: u8, set: Rows<'a>) -> Option<Row<'a>> {
        let points: Vec<_> = set.iter().filter(|&point| !self.metric.is_blank(point)).collect();
        let mut distances = Vec::new();
        self.metric.distances(self.points.get(usize::from(seed))?.as_row(), &points, &mut distances);
        Some(points[nearest(&points, &distances)?])
    }

    pub(crate) fn points(&self) -> Vec<Row<'_>> {
        self.points.iter().map(RowBuf::as_row).collect()
    }
}

/// The place of the point at the least distance. A tie goes by the points, and not by their order.
pub(super) fn nearest(points: &[Row<'_>], distances: &[f32]) -> Option<usize> {
    let order = |a: Row<'_>, b: Row<'_>| {
        if a == b { Ordering::Equal } else { Floats::order(&a.widened(), &b.widened()) }
    };
    (0..points.len())
        .min_by(|&a, &b| distances[a].total_cmp(&distances[b]).then_with(|| order(points[a], points[b])))
}

/// Some of the points that are not blank.
pub(super) fn sample<'a>(
    metric: Metric,
    sets: &[Rows<'a>],
    count: usize,
    random: &mut Random,
) -> Vec<Row<'a>> {
    let points = sets.iter().flat_map(|set| set.iter()).filter(|&point| !metric.is_blank(point));
    random.sample(points, count)
}

/// Each point joins the first cluster whose founder is within `radius`, or founds one.
fn clusters<'a>(metric: Metric, radius: f32, points: &[Row<'a>]) -> Vec<Vec<Row<'a>>> {
    let (mut founders, mut clusters, mut distances) = (Vec::new(), Vec::<Vec<_>>::new(), Vec::new());
    for &point in points {
        metric.distances(point, &founders, &mut distances);
        match distances.iter().position(|&distance| distance <= radius) {
            Some(cluster) => clusters[cluster].push(point),
            None => {
                founders.push(point);
                clusters.push(vec![point]);
            }
        }
    }
    clusters
}

#[cfg(test)]
impl Seeds {
    /// The given points, repeated as needed.
    pub(super) fn of(metric: Metric, radius: f32, points: Rows<'_>) -> Seeds {
        Seeds { metric, radius, points: points.iter().cycle().take(SEED_COUNT).map(RowBuf::from).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PointSet;

    #[test]
    fn a_crowded_cluster_gets_no_more_seeds_than_the_others() {
        let crowd = (0..900).map(|point| [point as f32 / 1000.0]);
        let set = PointSet::from_rows(&crowd.chain([[10.0], [20.0], [30.0]]).collect::<Vec<_>>()).unwrap();
        let seeds = Seeds::draw(Metric::L1, 1.0, &set.rows().iter().collect::<Vec<_>>(), &mut Random::new(1));
        let points = seeds.points();
        assert_eq!(points.len(), SEED_COUNT);
        for lone in [10.0, 20.0, 30.0] {
            assert_eq!(points.iter().filter(|&&seed| seed == Row::F32(&[lone])).count(), SEED_COUNT / 4);
        }
    }
}
