//! ε₀ from the data: the length that best parts the edges within groups from those between them.

use super::partition::Partition;

/// A group stands apart if the way out of it is this many times its longest branch. Among unrelated sets,
/// chance gives less.
const MIN_CONTRAST: f64 = 1.5;
/// More contrast than this counts no more, so that one pair of twins does not outweigh large groups.
const MAX_CONTRAST: f64 = 10.0;

/// The threshold at which the most nodes lie in groups that stand apart; 0 if none ever do.
///
/// `edges` are between the nodes `0..node_count`, in any order.
pub(crate) fn natural_threshold(node_count: usize, mut edges: Vec<([usize; 2], f32)>) -> f32 {
    edges.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    let mut partition = Partition::new(node_count);
    // The branches of the spanning forest, each with the change in merit once it is taken.
    let mut branches: Vec<(f64, f64)> = Vec::new();
    let mut last_branch: Vec<Option<usize>> = vec![None; node_count];
    for (edge, length) in edges {
        let Some(sets) = partition.apart(edge) else { continue };
        let (length, mut change) = (f64::from(length).max(0.0), 0.0);
        for (set, born) in sets.into_iter().filter_map(|set| Some((set, last_branch[set]?))) {
            let contrast = if length > 0.0 { length / branches[born].0 } else { 1.0 };
            // One outlier does not make all the rest a group.
            let size = partition.members(set).len().min(node_count - partition.members(set).len());
            let merit = size as f64 * (contrast.clamp(MIN_CONTRAST, MAX_CONTRAST) / MIN_CONTRAST).ln();
            branches[born].1 += merit;
            change -= merit;
        }
        partition.join(edge);
        last_branch[sets[0]] = Some(branches.len());
        branches.push((length, change));
    }

    // The slack keeps rounding in the running sum from passing for merit.
    let (mut merit, mut most, mut threshold) = (0.0, 1e-6, 0.0);
    for pair in branches.windows(2) {
        let [(length, change), (next, _)] = [pair[0], pair[1]];
        merit += change;
        let floor = length.max(next / MAX_CONTRAST);
        // A gap in the lengths of all branches outweighs the few pairs that chance has put beyond it.
        let score = merit * (1.0 + (next / floor).ln());
        if score > most && next > length {
            // Inside the gap, so that the groups' other edges count towards their density.
            (most, threshold) = (score + 1e-6, floor.sqrt() * next.sqrt());
        }
    }
    threshold as f32
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn evenly_spread_nodes_have_none() {
        assert_eq!(threshold(&[0.0, 1.0, 2.1, 3.0, 4.2]), 0.0);
        assert_eq!((threshold(&[]), threshold(&[0.0, 5.0]), threshold(&[1.0; 4])), (0.0, 0.0, 0.0));
    }
}
