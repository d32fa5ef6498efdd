//! What every measure must keep to, on sets that are awkward in every way.

use super::{Comparer, Measure, MeasureError, Method, Prepared};
use crate::points::{Metric, PointSet, Random, fixtures::noise};

const ORDERED: [Measure; 5] = [Measure::Mean, Measure::Dtw, Measure::Ed, Measure::Edr, Measure::Lcss];

fn measures() -> impl Iterator<Item = Measure> {
    Measure::ALL.iter().copied().filter(|&measure| measure != Measure::Copy)
}

fn set(numbers: &[f32], dimension: usize) -> PointSet {
    PointSet::from_rows(&Vec::from_iter(numbers.chunks(dimension))).unwrap()
}

/// One point, equal points, zeros, a constant column, a grid full of ties, and plain noise near and far.
fn awkward_sets(random: &mut Random, dimension: usize, scale: f32) -> Vec<PointSet> {
    let mut draw = |len| noise(random, len * dimension);
    let point = draw(1);
    let flat =
        draw(7).into_iter().enumerate().map(|(at, it)| if at % dimension == 0 { 0.1 } else { it }).collect();
    let [grid, other_grid] = [9, 14].map(|len| draw(len).into_iter().map(f32::round).collect());
    let far = draw(5).into_iter().map(|number| number + 9.0).collect();
    let zeros = vec![0.0; 2 * dimension];
    let sets = [point.repeat(4), point, draw(1), zeros, flat, grid, other_grid, draw(2), draw(19), far];
    sets.iter().map(|numbers| set(&Vec::from_iter(numbers.iter().map(|it| it * scale)), dimension)).collect()
}

fn for_each_case(mut check: impl FnMut(Measure, &Comparer, &[PointSet], &[Prepared], &str)) {
    let mut random = Random::new(1);
    let cases = [
        (1, 1.0, Metric::L2),
        (3, 1.0, Metric::L1),
        (3, 1.0, Metric::Cosine),
        (20, 1.0, Metric::L2),
        (2, 1e14, Metric::L2),
        (2, 1e-12, Metric::L2),
    ];
    for (dimension, scale, metric) in cases {
        let sets = awkward_sets(&mut random, dimension, scale);
        for measure in measures() {
            let comparer = Comparer::new(Method::new(measure).metric(metric), &sets).unwrap();
            let prepared: Vec<_> = sets.iter().map(|set| comparer.prepare(set).unwrap()).collect();
            check(
                measure,
                &comparer,
                &sets,
                &prepared,
                &format!("{measure}, {dimension} x {scale:e}, {metric}"),
            );
        }
    }
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = ([usize; 2], &T, &T)> {
    (0..items.len()).flat_map(move |a| (0..=a).map(move |b| ([a, b], &items[a], &items[b])))
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-5 * a.abs().max(b.abs())
}

#[test]
fn results_are_finite_the_same_either_way_round_and_within_their_bounds() {
    for_each_case(|_, comparer, sets, prepared, case| {
        for (places, a, b) in pairs(prepared) {
            let (outcome, reverse) = (comparer.compare(a, b), comparer.compare(b, a));
            let (distance, case) = (outcome.distance, format!("{case}, {places:?}: {outcome:?} {reverse:?}"));
            assert!(distance.is_finite() && is_close(distance, reverse.distance), "{case}");
            assert!(comparer.lower_bound(a, b) <= distance, "{case}");
            assert_eq!(comparer.distance_within(a, b, distance), distance, "{case}");
            if let Some((test, reverse)) = outcome.test.zip(reverse.test) {
                assert!(test.statistic.is_finite() && (0.0..=1.0).contains(&test.p_value), "{case}");
                assert!(is_close(test.p_value, reverse.p_value), "{case}");
                assert!(places[0] != places[1] || test.p_value >= 0.5, "{case}");
            }
            let total: usize = places.iter().map(|&place| sets[place].point_count()).sum();
            assert!(comparer.links(a, b).concat().iter().all(|&point| point < total), "{case}");
        }
    });
}

#[test]
fn metrics_obey_the_triangle_inequality() {
    for_each_case(|_, comparer, _, prepared, case| {
        for (places, a, b) in pairs(prepared).filter(|_| comparer.is_metric()) {
            let direct = comparer.distance(a, b);
            for detour in prepared.iter().map(|via| comparer.distance(a, via) + comparer.distance(via, b)) {
                assert!(
                    direct <= detour || is_close(direct, detour),
                    "{case}, {places:?}: {direct} {detour}"
                );
            }
        }
    });
}

#[test]
fn only_the_measures_of_sequences_see_the_order_of_points() {
    let mut random = Random::new(2);
    for_each_case(|measure, comparer, sets, prepared, case| {
        for ([place, other], a, b) in
            pairs(prepared).filter(|&([a, b], ..)| a != b && !ORDERED.contains(&measure))
        {
            let points = sets[place].floats();
            let shuffled = set(&random.sample(points.points(), usize::MAX).concat(), points.dimension());
            let (before, after) =
                (comparer.distance(a, b), comparer.distance(&comparer.prepare(&shuffled).unwrap(), b));
            assert!(is_close(before, after), "{case}, {place} and {other}: {before} {after}");
        }
    });
}

#[test]
fn a_collection_of_one_point_is_enough() {
    for (measure, number) in measures().flat_map(|measure| [(measure, 0.0), (measure, 3.0)]) {
        let point = set(&[number; 2], 2);
        let distance = Method::new(measure).compare(&point, &point).unwrap().distance;
        assert!(distance.abs() < 1e-6, "{measure}: {distance}");
    }
}

#[test]
fn costly_measures_refuse_large_sets_and_take_their_samples() {
    let large = set(&noise(&mut Random::new(3), 20_001), 1);
    for measure in
        [Measure::FriedmanRafsky, Measure::HenzePenrose, Measure::CrossMatch, Measure::Ivs, Measure::Medoid]
    {
        let refusal = Method::new(measure).compare(&large, &large);
        assert!(matches!(refusal, Err(MeasureError::TooManyPoints { found: 20_001, .. })), "{measure}");
        assert!(Method::new(measure).sample(super::Sampling::Random(50)).compare(&large, &large).is_ok());
    }
}

#[test]
fn the_dominant_colour_metric_takes_only_histograms() {
    let method = Method::new(Measure::Chamfer).metric(Metric::L1NoDominant);
    let accepts = |method: &Method, point: &[f32]| {
        let set = PointSet::from_rows(&[point]).unwrap();
        method.compare(&set, &set).is_ok()
    };
    assert!(accepts(&method, &[0.25, 0.75].repeat(4)));
    for point in [[0.25, 0.75].repeat(3), [0.25, 0.25].repeat(4), [-0.5, 1.5].repeat(4)] {
        assert!(!accepts(&method, &point), "{point:?}");
    }
    assert!(!accepts(&method.normalize(super::Normalize::Center), &[0.25, 0.75].repeat(4)));
}
