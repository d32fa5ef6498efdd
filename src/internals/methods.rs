//! The parts from which the benchmarks build their baselines.

use std::convert::Infallible;

use crate::Metric;
use crate::cluster::{Bond, Quota, Rules, regroup};
use crate::points::{Axes, Row};

/// Between two points of one dimension.
pub fn distance(metric: Metric, a: &[f32], b: &[f32]) -> f32 {
    metric.distance(Row::F32(a), Row::F32(b))
}

/// The variance along each principal axis of one or more points, and its direction. The widest is first.
pub fn principal_axes(points: &[&[f32]]) -> Vec<(f64, Vec<f64>)> {
    Axes::of_points(points.to_vec()).axes.into_iter().map(|axis| (axis.variance, axis.direction)).collect()
}

/// The members of each cluster that a store would make of these edges, if a node could have any number of them.
pub fn density_clusters(node_count: usize, edges: &[([usize; 2], f32)]) -> Vec<Vec<usize>> {
    let mut bonds = vec![Vec::new(); node_count];
    for &([a, b], distance) in edges {
        bonds[a].push((b, Bond::Match { distance }));
        bonds[b].push((a, Bond::Match { distance }));
    }
    let rules =
        Rules { quota: Quota { to_all: node_count, beyond: node_count }, max_distance: f32::INFINITY };
    let Ok(groups) = regroup(0..node_count, |node| Ok::<_, Infallible>(bonds[node].clone()), rules);
    groups.into_iter().map(|group| group.members).collect()
}
