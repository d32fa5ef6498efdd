use super::graph::Graph;
use super::pool::{Pool, Sorted};
use crate::points::{Floats, Random, fixtures::noise};
use crate::{Comparer, Measure, Method, PointSet, Test};

const TESTS: [Measure; 4] =
    [Measure::FriedmanRafsky, Measure::HenzePenrose, Measure::WaldWolfowitz, Measure::CrossMatch];

/// Uniform points whose numbers take about so many values, or any.
fn draw(random: &mut Random, len: usize, dimension: usize, levels: Option<f32>) -> PointSet {
    let coarsen = |number: f32| levels.map_or(number, |levels| ((number + 1.0) / 2.0 * levels).floor());
    let numbers: Vec<_> = noise(random, len * dimension).into_iter().map(coarsen).collect();
    PointSet::from_rows(&numbers.chunks(dimension).collect::<Vec<_>>()).unwrap()
}

fn line(numbers: &[f32]) -> PointSet {
    PointSet::from_rows(&numbers.chunks(1).collect::<Vec<_>>()).unwrap()
}

fn test(method: impl Into<Method>, a: &PointSet, b: &PointSet) -> Test {
    method.into().compare(a, b).unwrap().test.unwrap()
}

fn pool(a: Vec<f32>, b: Vec<f32>) -> Pool {
    Pool::new(&Sorted::new(Floats::new(a, 1)), &Sorted::new(Floats::new(b, 1))).0
}

#[test]
fn the_papers_worked_example_gives_its_figures() {
    // A path of 17 nodes with three leaves on it has C = 21.
    let edges = (0..16).map(|node| [node, node + 1]).chain([[3, 17], [4, 18], [6, 19]]).collect();
    let first = [0, 2, 4, 6, 8, 9, 10, 11, 17, 18];
    let [a, b] = [true, false]
        .map(|side| (0..20).filter(|node| first.contains(node) == side).map(|node| node as f32).collect());
    let graph = Graph { pool: pool(a, b), edges, inner_edges: |size| size - 1 };
    assert_eq!(graph.mixed() + 1.0, 12.0);
    let (mean, variance) = graph.moments();
    assert!((mean + 1.0 - 11.0).abs() < 1e-9 && (variance - 4.644).abs() < 5e-4, "{mean} {variance}");
    assert!((graph.standard_score() - 0.464).abs() < 5e-4);
}

#[test]
fn on_a_line_the_runs_are_those_of_the_sorted_points() {
    let labels = "XXXXYYYXYYXXXXXYYYYY";
    let [a, b] =
        ['X', 'Y'].map(|label| line(&Vec::from_iter(labels.match_indices(label).map(|(at, _)| at as f32))));
    let expected = (6.0 - 11.0) / (200.0 * 180.0 / (400.0 * 19.0f64)).sqrt();
    for measure in [Measure::WaldWolfowitz, Measure::FriedmanRafsky] {
        let Test { statistic, p_value } = test(measure, &a, &b);
        // Six runs or fewer have the chance 0.0185.
        assert!(
            (statistic - expected).abs() < 1e-9 && (p_value - 0.0185).abs() < 0.004,
            "{statistic} {p_value}"
        );
    }
    let outcome = Method::new(Measure::HenzePenrose).compare(&a, &b).unwrap();
    assert_eq!((outcome.distance, outcome.test.unwrap().statistic), (0.5, 0.75));
}

#[test]
fn wider_points_are_sorted_along_their_first_axis() {
    let a = PointSet::from_rows(&[[0.0, 0.0], [1.0, 20.0], [0.0, 40.0]]).unwrap();
    let b = PointSet::from_rows(&[[2.0, 10.0], [2.0, 30.0]]).unwrap();
    let comparer = Comparer::new(Measure::WaldWolfowitz, [&a, &b]).unwrap();
    let links = comparer.links(&comparer.prepare(&a).unwrap(), &comparer.prepare(&b).unwrap());
    assert_eq!(links, [[0, 3], [3, 1], [1, 4], [4, 2]]);
}

#[test]
fn the_moments_are_those_of_all_ways_to_deal_equal_points() {
    let points = [0.0, 0.0, 0.0, 1.0, 2.0, 2.0, 2.0, 2.0, 3.0];
    let tree: (_, fn(usize) -> usize) = (vec![[0, 1], [1, 2], [1, 3]], |size| size - 1);
    for (edges, inner_edges) in [tree, (vec![[0, 3]], |size| size / 2)] {
        for m in 1..points.len() as u32 {
            let graph = |deal: u32| {
                let [a, b] = [1, 0]
                    .map(|side| (0..9).filter(|at| deal >> at & 1 == side).map(|at| points[at]).collect());
                Graph { pool: pool(a, b), edges: edges.clone(), inner_edges }
            };
            let graphs: Vec<_> = (0u32..1 << 9).filter(|deal| deal.count_ones() == m).map(graph).collect();
            let moment =
                |power| graphs.iter().map(|it| it.mixed().powi(power)).sum::<f64>() / graphs.len() as f64;
            let (mean, variance) = graphs[0].moments();
            assert!((mean - moment(1)).abs() < 1e-9 && (variance + mean * mean - moment(2)).abs() < 1e-9);
        }
    }
}

/// Small sets have few possible counts, so no test can use up its level on them.
#[test]
fn sets_of_one_distribution_are_rejected_at_about_the_level_and_no_more_often_with_ties() {
    const TRIALS: usize = 400;
    let cases = [
        ([40, 40], 3, None, 8),
        ([30, 61], 20, None, 6),
        ([8, 9], 2, None, 1),
        ([4, 40], 1, None, 0),
        ([20, 25], 2, Some(6.0), 8),
        ([25, 25], 1, Some(2.0), 4),
        ([5, 30], 1, Some(4.0), 4),
        ([12, 7], 2, Some(1.0), 0),
    ];
    let mut random = Random::new(1);
    for measure in [Measure::FriedmanRafsky, Measure::WaldWolfowitz, Measure::CrossMatch] {
        for (sizes, dimension, levels, fewest) in cases {
            let p_value = |_| {
                let [a, b] = sizes.map(|len| draw(&mut random, len, dimension, levels));
                test(measure, &a, &b).p_value
            };
            let p_values: Vec<_> = (0..TRIALS).map(p_value).collect();
            let [rare, usual] = [0.01, 0.05].map(|level| p_values.iter().filter(|&&p| p <= level).count());
            // 4 and 20 are expected, with deviations of 2 and 4.4.
            let is_right = rare <= 10 && (fewest..=33).contains(&usual);
            assert!(is_right, "{measure} on {sizes:?} with {levels:?}: {rare} and {usual} of {TRIALS}");
        }
    }
}

#[test]
fn a_set_is_like_itself_and_unlike_one_elsewhere() {
    let mut random = Random::new(2);
    for (measure, levels) in TESTS.into_iter().flat_map(|it| [None, Some(3.0), Some(1.0)].map(|l| (it, l))) {
        let a = draw(&mut random, 31, 2, levels);
        let moved: Vec<_> = a.floats().points().map(|point| [point[0] + 10.0, point[1]]).collect();
        let [same, apart] = [a.clone(), PointSet::from_rows(&moved).unwrap()]
            .map(|b| Method::new(measure).compare(&a, &b).unwrap());
        assert!(same.distance < 0.02 && same.test.unwrap().p_value > 0.99, "{measure} {levels:?}: {same:?}");
        assert!(
            apart.distance > 0.9 && apart.test.unwrap().p_value < 0.001,
            "{measure} {levels:?}: {apart:?}"
        );
    }
}

#[test]
fn permutations_agree_with_the_curve_and_with_the_exact_chances() {
    let mut random = Random::new(3);
    let [a, b] = [60, 71].map(|len| draw(&mut random, len, 3, None));
    for measure in TESTS {
        let [usual, permuted] =
            [measure.into(), Method::new(measure).permutations(4000)].map(|it| test(it, &a, &b));
        assert!(
            usual.p_value != permuted.p_value && (usual.p_value - permuted.p_value).abs() < 0.05,
            "{measure}"
        );
    }
}

#[test]
fn links_are_a_tree_or_a_matching_of_all_points_with_ties_too() {
    let mut random = Random::new(4);
    let [a, b] = [12, 13].map(|len| draw(&mut random, len, 2, Some(4.0)));
    for (measure, edges, points) in [(Measure::FriedmanRafsky, 24, 25), (Measure::CrossMatch, 12, 24)] {
        let comparer = Comparer::new(measure, [&a, &b]).unwrap();
        let links = comparer.links(&comparer.prepare(&a).unwrap(), &comparer.prepare(&b).unwrap());
        let ends: std::collections::BTreeSet<_> = links.concat().into_iter().collect();
        assert_eq!((links.len(), ends.len()), (edges, points));
    }
}
