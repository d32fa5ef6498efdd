//! What must hold for each of these measures, and made-up sets for their own tests.

use crate::points::{Random, fixtures::noise};
use crate::{Comparer, Kernel, Measure, MeasureError, Method, Metric, PointSet};

pub(in crate::measure) fn set(numbers: &[f32], dimension: usize) -> PointSet {
    PointSet::from_rows(&Vec::from_iter(numbers.chunks(dimension))).unwrap()
}

/// A random walk.
pub(in crate::measure) fn walk(random: &mut Random, len: usize, dimension: usize) -> Vec<f32> {
    let mut numbers = noise(random, len * dimension);
    for place in dimension..numbers.len() {
        numbers[place] = numbers[place - dimension] + 0.3 * numbers[place];
    }
    numbers
}

/// Pairs of walks, with lengths around those of the vectors, blocks and words.
pub(in crate::measure) fn pairs(seed: u64) -> impl Iterator<Item = (PointSet, PointSet)> {
    const LENS: [usize; 7] = [1, 2, 7, 48, 64, 65, 150];
    let mut random = Random::new(seed);
    LENS.into_iter().flat_map(|len| LENS.map(|other| [len, other])).map(move |lens| {
        let dimension = [1, 2, 3, 35][random.below(4)];
        lens.map(|len| set(&walk(&mut random, len, dimension), dimension)).into()
    })
}

/// The l2 distances, a row for each point of `a`.
pub(in crate::measure) fn table(a: &PointSet, b: &PointSet) -> Vec<Vec<f64>> {
    let (a, b) = (a.floats(), b.floats());
    let between = |a: &[f32], b: &[f32]| {
        a.iter().zip(b).map(|(&a, &b)| (f64::from(a) - f64::from(b)).powi(2)).sum::<f64>().sqrt()
    };
    a.points().map(|a| b.points().map(|b| between(a, b)).collect()).collect()
}

pub(in crate::measure) fn distance(method: &Method, a: &PointSet, b: &PointSet) -> f64 {
    let comparer = Comparer::new(method.clone(), [a, b]).unwrap();
    comparer.distance(&comparer.prepare(a).unwrap(), &comparer.prepare(b).unwrap())
}

#[track_caller]
pub(in crate::measure) fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-5 * expected.abs(), "{found} is not {expected}");
}

fn methods() -> Vec<Method> {
    use Measure::{Chamfer, Dtw, Ed, Edr, Lcss, Mean, Mmd};
    let mut methods = Vec::from([Chamfer, Dtw, Ed, Edr, Lcss, Mean].map(Method::new));
    methods.push(Method::new(Dtw).band(2));
    methods.extend(Kernel::ALL.iter().map(|&kernel| Method::new(Mmd).kernel(kernel)));
    methods
}

/// Walks, their near copies, single points and still sets; all with a constant column.
fn collection(random: &mut Random, scale: f32, offset: f32) -> Vec<PointSet> {
    let mut sets = vec![vec![0.0; 3], vec![0.0; 60], noise(random, 3), noise(random, 3).repeat(33)];
    for len in [2, 5, 13, 17, 30, 50, 70] {
        let numbers = walk(random, len, 3);
        sets.push(numbers.iter().map(|number| number + 1e-3 * noise(random, 1)[0]).collect());
        sets.push(numbers);
    }
    let place = |point: &[f32]| [point[0], point[1], point[2], 0.0].map(|number| number * scale + offset);
    sets.iter().map(|numbers| set(&Vec::from_iter(numbers.chunks(3).flat_map(place)), 4)).collect()
}

#[test]
fn distances_are_finite_and_symmetric_and_no_bound_changes_one() {
    let mut random = Random::new(1);
    let scenes = [(1.0, 0.0), (1.0, 1e6), (1e14, 0.0), (1e-21, 0.0)];
    let metrics = [Metric::L2, Metric::L1, Metric::Cosine];
    for ((scale, offset), metric) in scenes.into_iter().flat_map(|scene| metrics.map(|it| (scene, it))) {
        let sets = collection(&mut random, scale, offset);
        for method in methods().into_iter().map(|method| method.metric(metric)) {
            let comparer = Comparer::new(method.clone(), &sets).unwrap();
            let prepared: Vec<_> = sets.iter().map(|set| comparer.prepare(set).unwrap()).collect();
            for (place, a) in prepared.iter().enumerate() {
                assert_eq!(comparer.distance(a, a), 0.0, "{method:?}");
                for b in &prepared[..=place] {
                    let distance = comparer.distance(a, b);
                    let case = || format!("{distance} at {scale} + {offset} by {method:?}");
                    assert!(distance.is_finite() && distance == comparer.distance(b, a), "{}", case());
                    for (a, b) in [(a, b), (b, a)] {
                        assert!(comparer.lower_bound(a, b) <= distance, "{}", case());
                        assert_eq!(comparer.distance_within(a, b, distance), distance, "{}", case());
                    }
                    assert_eq!(comparer.distance_within(a, b, f64::INFINITY), distance, "{}", case());
                    for limit in [distance.next_down(), 0.7 * distance - 1e-300] {
                        assert!(comparer.distance_within(a, b, limit) > limit, "{}", case());
                    }
                }
            }
        }
    }
}

#[test]
fn the_bounds_come_close_for_sets_that_lie_apart() {
    let numbers = walk(&mut Random::new(2), 40, 3);
    let sets = [0.0, 100.0].map(|shift| set(&Vec::from_iter(numbers.iter().map(|it| it + shift)), 3));
    for measure in [Measure::Chamfer, Measure::Dtw, Measure::Mean] {
        let comparer = Comparer::new(measure, &sets).unwrap();
        let [a, b] = [0, 1].map(|place| comparer.prepare(&sets[place]).unwrap());
        assert!(comparer.lower_bound(&a, &b) > 0.9 * comparer.distance(&a, &b), "{measure}");
    }
}

#[test]
fn a_set_beyond_the_limit_is_refused() {
    let large = set(&vec![0.0; super::MAX_POINTS + 1], 1);
    for method in methods() {
        assert!(matches!(method.compare(&large, &large), Err(MeasureError::TooManyPoints { .. })));
    }
}
