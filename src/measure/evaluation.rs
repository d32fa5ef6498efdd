//! How well a measure ranks labelled sets: leave-one-out average precision.

use rayon::prelude::*;

/// Precision is reported at every twentieth of recall, from 0 to 1.
const RECALL_STEPS: usize = 20;

/// How well the items of each label are ranked before the others.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// The mean, over the queries, of the precision at each item with the query's label.
    pub mean_average_precision: f64,
    /// Pairs of recall and the mean of the best precision that each query has at that recall or more.
    pub curve: Vec<(f64, f64)>,
    /// The items that were queries: all that share their label with another.
    pub queries: usize,
}

/// Asks with each item in turn. `None` if no two share a label.
///
/// Items at one distance count as if in random order, so the order of the input changes nothing.
pub(crate) fn leave_one_out<L: PartialEq + Sync>(
    labels: &[L],
    distance: impl Fn(usize, usize) -> f32 + Sync,
) -> Option<Ranking> {
    let ask = |query: usize| {
        let others = (0..labels.len()).filter(|&other| other != query);
        let precisions =
            precisions(others.map(|it| (distance(query, it), labels[it] == labels[query])).collect());
        let best_from = |step: usize| {
            let first = (step * precisions.len()).div_ceil(RECALL_STEPS).saturating_sub(1);
            precisions[first..].iter().copied().fold(0.0, f64::max)
        };
        let average = precisions.iter().sum::<f64>() / precisions.len() as f64;
        (!precisions.is_empty()).then(|| (average, (0..=RECALL_STEPS).map(best_from).collect::<Vec<_>>()))
    };
    let answers: Vec<_> = (0..labels.len()).into_par_iter().filter_map(ask).collect();
    let count = answers.len() as f64;
    let precision = |step: usize| answers.iter().map(|(_, curve)| curve[step]).sum::<f64>() / count;
    let point = |step: usize| (step as f64 / RECALL_STEPS as f64, precision(step));
    (!answers.is_empty()).then(|| Ranking {
        mean_average_precision: answers.iter().map(|(average, _)| average).sum::<f64>() / count,
        curve: (0..=RECALL_STEPS).map(point).collect(),
        queries: answers.len(),
    })
}

/// The precision at each relevant item. Within a tie, each gets the mean over all orders.
fn precisions(mut others: Vec<(f32, bool)>) -> Vec<f64> {
    others.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut precisions, mut seen) = (Vec::new(), 0);
    for tie in others.chunk_by(|a, b| a.0 == b.0) {
        let relevant = tie.iter().filter(|(_, is_relevant)| *is_relevant).count();
        if relevant > 0 {
            let density = (relevant - 1) as f64 / (tie.len() - 1).max(1) as f64;
            let found = |place: usize| (precisions.len() + 1) as f64 + place as f64 * density;
            let sum: f64 = (0..tie.len()).map(|place| found(place) / (seen + place + 1) as f64).sum();
            precisions.extend(std::iter::repeat_n(sum / tie.len() as f64, relevant));
        }
        seen += tie.len();
    }
    precisions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn precision_is_taken_at_each_relevant_item() {
        let places = [0.0f32, 1.0, 3.0, 7.0];
        let ranking = leave_one_out(&["a", "b", "a", "c"], |a, b| (places[a] - places[b]).abs()).unwrap();
        assert_eq!((ranking.queries, ranking.mean_average_precision), (2, 0.5));
        assert_eq!((ranking.curve[0], ranking.curve[RECALL_STEPS]), ((0.0, 0.5), (1.0, 0.5)));
        assert_eq!(leave_one_out(&["a", "b"], |_, _| 0.0), None);
    }

    #[test]
    fn a_tie_counts_as_the_mean_of_its_orders() {
        let sum = |distances: [f32; 3]| {
            let tie = distances.into_iter().zip([true, true, false]);
            precisions([(0.0, false)].into_iter().chain(tie).collect()).iter().sum::<f64>()
        };
        let orders = [[2.0, 3.0, 1.0], [1.0, 3.0, 2.0], [1.0, 2.0, 3.0]];
        assert!((sum([1.0; 3]) - orders.map(sum).iter().sum::<f64>() / 3.0).abs() < 1e-12);
    }
}
