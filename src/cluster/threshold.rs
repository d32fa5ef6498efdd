//! ε₀ from the data: the length that best parts the edges within groups from those between them.

use statrs::function::{factorial::ln_binomial, gamma::ln_gamma};

use super::partition::Partition;
use crate::points::median;

/// A group stands apart if the way out of it is this many times its longest branch.
const MIN_CONTRAST: f64 = 1.5;
/// More contrast than this counts no more, so that one pair of twins does not outweigh large groups.
const MAX_CONTRAST: f64 = 10.0;
/// What a group's surprise has to exceed to be evidence: twice what chance gives on average.
const CHANCE_SURPRISE: f64 = 2.0;
/// The dimension is taken from so many of a node's shortest edges, which reach past its few copies.
const DIMENSION_EDGES: usize = 16;
/// Groups make the dimension seem lower than it is, and the edge of a small collection blurs a high one.
const MIN_DIMENSION: f64 = 2.0;
const MAX_DIMENSION: f64 = 8.0;
/// Beyond this ratio of volumes a group is no chance in any store, and `ln_gamma` would lose its digits.
const MAX_VOLUME_RATIO: f64 = 1e12;

/// The threshold at which the most nodes lie in groups that stand apart, and the fewest in ones that do not.
/// It is 0 unless those groups are more than chance makes among so many nodes.
///
/// `edges` are between the nodes `0..node_count`, in any order.
pub(crate) fn natural_threshold(node_count: usize, mut edges: Vec<([usize; 2], f32)>) -> f32 {
    edges.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    // The slack keeps rounding in the running sum from passing for merit.
    let (mut merit, mut evidence, mut most, mut threshold) = (0.0, 0.0, 1e-6, 0.0);
    let mut group_count = 0;
    for pair in branches(node_count, &edges).windows(2) {
        let (length, next) = (pair[0].length, pair[1].length);
        (merit, evidence) = (merit + pair[0].merit, evidence + pair[0].evidence);
        group_count = group_count + 1 - pair[0].groups_joined;
        // Any nodes might have been the ones that chance put in groups.
        let tries = ln_binomial(node_count as u64, group_count as u64);
        let floor = length.max(next / MAX_CONTRAST);
        // A gap in the lengths of all branches outweighs the few pairs that chance has put beyond it.
        let score = merit * (1.0 + (next / floor).ln());
        if score > most && next > length && evidence > tries {
            // Inside the gap, so that the groups' other edges count towards their density.
            (most, threshold) = (score + 1e-6, floor.sqrt() * next.sqrt());
        }
    }
    threshold as f32
}

/// A branch of the spanning forest, with what taking it changes in the sums over all groups.
#[derive(Default)]
struct Branch {
    length: f64,
    merit: f64,
    evidence: f64,
    /// How many of its two ends are groups, and not single nodes.
    groups_joined: usize,
}

/// Shortest first, as `edges` are.
fn branches(node_count: usize, edges: &[([usize; 2], f32)]) -> Vec<Branch> {
    let (mut partition, dimension) = (Partition::new(node_count), dimension(node_count, edges));
    let mut branches: Vec<Branch> = Vec::new();
    let mut last_branch: Vec<Option<usize>> = vec![None; node_count];
    for &(edge, length) in edges {
        let Some(sets) = partition.apart(edge) else { continue };
        let mut branch = Branch { length: f64::from(length).max(0.0), ..Branch::default() };
        // A group counts from the branch that completes it to the one that leads out of it.
        for (set, born) in sets.into_iter().filter_map(|set| Some((set, last_branch[set]?))) {
            let (born, size) = (&mut branches[born], partition.members(set).len());
            let contrast = if branch.length > 0.0 { branch.length / born.length } else { 1.0 };
            let gain = (contrast.min(MAX_CONTRAST) / MIN_CONTRAST).ln();
            // One outlier does not make all the rest a group.
            let others = node_count - size;
            let (merit, surprise) = if gain > 0.0 {
                (size.min(others) as f64 * gain, surprise((size - 1).min(others), contrast.powf(dimension)))
            } else {
                (size as f64 * gain, 0.0)
            };
            let evidence = surprise - CHANCE_SURPRISE;
            (born.merit, born.evidence) = (born.merit + merit, born.evidence + evidence);
            (branch.merit, branch.evidence) = (branch.merit - merit, branch.evidence - evidence);
            branch.groups_joined += 1;
        }
        partition.join(edge);
        last_branch[sets[0]] = Some(branches.len());
        branches.push(branch);
    }
    branches
}

/// Minus the logarithm of the chance that, among evenly strewn nodes, the empty volume around a group is
/// `ratio` times the greatest along its branches. Such volumes are exponentially distributed.
fn surprise(branch_count: usize, ratio: f64) -> f64 {
    let (count, ratio) = (branch_count as f64, ratio.min(MAX_VOLUME_RATIO));
    ln_gamma(count + ratio + 1.0) - ln_gamma(count + 1.0) - ln_gamma(ratio + 1.0)
}

/// The number of directions that the nodes spread in: the fewer, the more often chance puts two close together.
/// In d of them, twice as many neighbours lie within the d-th root of 2 times the distance.
fn dimension(node_count: usize, edges: &[([usize; 2], f32)]) -> f64 {
    let mut nearest = vec![Vec::new(); node_count];
    for (node, length) in edges.iter().flat_map(|(ends, length)| ends.map(|node| (node, *length))) {
        if length > 0.0 && nearest[node].len() < DIMENSION_EDGES {
            nearest[node].push(length);
        }
    }
    let ratio = |lengths: &Vec<f32>| Some(lengths.last()? / lengths[(lengths.len() / 2).checked_sub(1)?]);
    let ratio = median(&mut Vec::from_iter(nearest.iter().filter_map(ratio)));
    ratio.map_or(MIN_DIMENSION, |ratio| f64::from(ratio).log2().recip().clamp(MIN_DIMENSION, MAX_DIMENSION))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::{Random, fixtures::noise};

    fn threshold(points: &[f32]) -> f32 {
        let pairs = (0..points.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
        natural_threshold(points.len(), pairs.map(|[a, b]| ([a, b], (points[a] - points[b]).abs())).collect())
    }

    #[test]
    fn it_falls_in_the_gap_between_copies_and_strangers() {
        assert!((0.1..9.0).contains(&threshold(&[0.0, 0.1, 10.0, 20.0, 20.001, 20.1, 30.0])));
        assert!((0.01..9.0).contains(&threshold(&[0.0, 0.0, 10.0])));
    }

    #[test]
    fn large_groups_outweigh_a_pair_of_twins() {
        let points = [0.0, 0.0001, 1.0, 2.0, 3.0, 4.0, 20.0, 21.0, 22.0, 23.0, 24.0];
        assert!((1.0..16.0).contains(&threshold(&points)));
    }

    #[test]
    fn an_outlier_does_not_join_all_the_rest() {
        assert!(threshold(&[0.0, 0.1, 10.0, 10.1, 20.0, 30.0, 1e6]) < 9.0);
    }

    #[test]
    fn chance_pairs_in_a_plane_are_no_groups_but_a_copy_among_them_is() {
        let of_plane = |points: &[f32]| {
            let apart = |a: usize, b: usize| (points[a] - points[b]).hypot(points[a + 1] - points[b + 1]);
            let pairs =
                (0..points.len() / 2).flat_map(|a| (0..a).map(move |b| ([a, b], apart(2 * a, 2 * b))));
            natural_threshold(points.len() / 2, pairs.collect())
        };
        let (mut random, mut alarms) = (Random::new(1), 0);
        for count in [4, 10, 30, 100].repeat(10) {
            let mut points = noise(&mut random, 2 * count);
            alarms += usize::from(of_plane(&points) > 0.0);
            points.extend([points[0] + 1e-4, points[1]]);
            assert!(of_plane(&points) > 1e-4, "{count}");
        }
        assert!(alarms <= 6, "{alarms}");
    }

    #[test]
    fn evenly_spread_nodes_have_none() {
        assert_eq!(threshold(&[0.0, 1.0, 2.1, 3.0, 4.2]), 0.0);
        assert_eq!((threshold(&[]), threshold(&[0.0, 5.0]), threshold(&[1.0; 4])), (0.0, 0.0, 0.0));
    }
}
