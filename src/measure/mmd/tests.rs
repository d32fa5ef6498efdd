use crate::measure::pairwise::tests::{assert_close, distance, pairs, set, table, walk};
use crate::points::{Random, fixtures::noise};
use crate::{Comparer, Kernel, Measure, Method, Metric, PointSet};

fn mmd(kernel: Kernel) -> Method {
    Method::new(Measure::Mmd).kernel(kernel)
}

/// The biased and the unbiased estimate of the square, from the kernel's own values.
fn twin(kernel: Kernel, width: f64, a: &PointSet, b: &PointSet) -> [f64; 2] {
    let values = |a: &PointSet, b: &PointSet| -> Vec<f64> {
        let (distances, a, b) = (table(a, b).concat().into_iter(), a.floats(), b.floats());
        let dot =
            |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>();
        match kernel {
            Kernel::Rbf => distances.map(|distance| (-(distance / width).powi(2)).exp()).collect(),
            Kernel::Laplace => distances.map(|distance| (-distance / width).exp()).collect(),
            Kernel::Poly => {
                a.points().flat_map(|a| b.points().map(move |b| (dot(a, b) + 1.0).powi(2))).collect()
            }
        }
    };
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let within = |set: &PointSet| {
        let (values, len) = (values(set, set), set.point_count() as f64);
        let diagonal: f64 = values.iter().step_by(set.point_count() + 1).sum();
        let others = (values.iter().sum::<f64>() - diagonal) / (len * (len - 1.0));
        [mean(&values), if len > 1.0 { others } else { diagonal }]
    };
    let (between, a, b) = (mean(&values(a, b)), within(a), within(b));
    [0, 1].map(|estimate| a[estimate] + b[estimate] - 2.0 * between)
}

#[test]
fn both_estimates_agree_with_their_definitions() {
    for (a, b) in pairs(1) {
        for &kernel in Kernel::ALL {
            let (method, [biased, unbiased]) = (mmd(kernel).width(2.0), twin(kernel, 2.0, &a, &b));
            assert_close(distance(&method, &a, &b), biased.sqrt());
            assert!((distance(&method.unbiased(true), &a, &b) - unbiased).abs() < 1e-5 * biased);
        }
    }
}

#[test]
fn the_width_is_the_pooled_median_or_that_of_the_pairs_that_differ() {
    let cases: [(&[f32], &[f32], f32); 3] =
        [(&[0.0, 1.0], &[3.0, 7.0], 3.5), (&[0.0], &[1.0, 5.0], 4.0), (&[0.0; 9], &[0.0, 2.5], 2.5)];
    for (a, b, width) in cases {
        let (a, b) = (set(a, 1), set(b, 1));
        assert_eq!(distance(&mmd(Kernel::Rbf), &a, &b), distance(&mmd(Kernel::Rbf).width(width), &a, &b));
    }
}

#[test]
fn near_copies_keep_their_digits_and_order_makes_no_difference() {
    let mut random = Random::new(2);
    let numbers = noise(&mut random, 50 * 40);
    let nudged: Vec<_> = numbers.iter().map(|number| number + 1e-3 * noise(&mut random, 1)[0]).collect();
    let reversed: Vec<_> = numbers.rchunks(40).flatten().copied().collect();
    let [a, b, c] = [numbers, nudged, reversed].map(|numbers| set(&numbers, 40));
    for &kernel in Kernel::ALL {
        assert_close(distance(&mmd(kernel).width(4.0), &a, &b), twin(kernel, 4.0, &a, &b)[0].sqrt());
        assert_eq!(distance(&mmd(kernel), &a, &c), 0.0);
    }
}

#[test]
fn an_offset_costs_no_precision() {
    for dimension in [2, 40] {
        // Sixteenths are exact at a million. Against the offset, only the shift counts under poly.
        let numbers = noise(&mut Random::new(3), 30 * dimension);
        let at = |offset: f32| {
            set(&Vec::from_iter(numbers.iter().map(|it| (it * 16.0).round() / 16.0 + offset)), dimension)
        };
        let rbf = mmd(Kernel::Rbf);
        assert_close(distance(&rbf, &at(1e6), &at(1e6 + 0.5)), distance(&rbf, &at(0.0), &at(0.5)));
        assert_close(distance(&mmd(Kernel::Poly), &at(1e6), &at(1e6 + 0.5)), 1e6 * dimension as f64);
    }
}

#[test]
fn the_triangle_inequality_holds_along_a_line_of_ever_nearer_copies() {
    let numbers = walk(&mut Random::new(4), 20, 36);
    let shifts = (0..14).map(|step| 0.3f32.powi(step)).chain([0.0]);
    let sets: Vec<_> =
        shifts.map(|shift| set(&Vec::from_iter(numbers.iter().map(|it| it + shift)), 36)).collect();
    for &kernel in Kernel::ALL {
        let comparer = Comparer::new(mmd(kernel), &sets).unwrap();
        let prepared: Vec<_> = sets.iter().map(|set| comparer.prepare(set).unwrap()).collect();
        let row = |a| prepared.iter().map(|b| comparer.distance(a, b)).collect::<Vec<_>>();
        let table: Vec<_> = prepared.iter().map(row).collect();
        assert!(comparer.is_metric());
        for (a, from_a) in table.iter().enumerate() {
            for from_b in &table {
                let excess = from_a.iter().zip(from_b).map(|(a, b)| a - b).fold(0.0, f64::max) - from_b[a];
                assert!(excess < 1e-5 * table[0][14], "{kernel}: {excess}");
            }
        }
    }
    for method in [mmd(Kernel::Rbf).metric(Metric::L1), mmd(Kernel::Rbf).unbiased(true)] {
        assert!(!Comparer::new(method, &sets).unwrap().is_metric());
    }
}

#[test]
fn the_landmarks_bound_comes_close_in_few_dimensions() {
    let mut random = Random::new(5);
    let sets: Vec<_> = (0..20).map(|_| set(&walk(&mut random, 30, 2), 2)).collect();
    for (is_unbiased, share) in [(false, 0.9), (true, 0.7)] {
        let comparer = Comparer::new(mmd(Kernel::Rbf).unbiased(is_unbiased), &sets).unwrap();
        let prepared: Vec<_> = sets.iter().map(|set| comparer.prepare(set).unwrap()).collect();
        for pair in prepared.windows(2) {
            let (bound, distance) =
                (comparer.lower_bound(&pair[0], &pair[1]), comparer.distance(&pair[0], &pair[1]));
            assert!((share * distance..=distance).contains(&bound), "{bound} {distance}");
        }
    }
}

/// The share of trials that reject at 0.05. Its deviation is then 0.009.
fn rejections(method: &Method, lens: [usize; 2], dimension: usize, number: fn(f32) -> f32) -> f64 {
    const TRIALS: usize = 600;
    let mut random = Random::new(6);
    let rejects = |_: &usize| {
        let numbers =
            lens.map(|len| Vec::from_iter(noise(&mut random, len * dimension).into_iter().map(number)));
        let outcome = method.compare(&set(&numbers[0], dimension), &set(&numbers[1], dimension)).unwrap();
        outcome.test.unwrap().p_value <= 0.05
    };
    (0..TRIALS).filter(rejects).count() as f64 / TRIALS as f64
}

#[test]
fn under_the_null_the_test_rejects_at_about_its_level() {
    let cases = [(Kernel::Rbf, [25, 25], 1), (Kernel::Laplace, [10, 40], 8), (Kernel::Poly, [12, 12], 3)];
    for (kernel, lens, dimension) in
        cases.into_iter().chain([(Kernel::Rbf, [4, 7], 2), (Kernel::Rbf, [1, 39], 2)])
    {
        for method in [mmd(kernel), mmd(kernel).permutations(99)] {
            let share = rejections(&method, lens, dimension, |number| number);
            assert!((0.025..0.075).contains(&share), "{share} for {lens:?} by {method:?}");
        }
    }
}

#[test]
fn ties_make_it_reject_no_more_often() {
    let ties: [fn(f32) -> f32; 3] = [f32::signum, |number| (number - 0.7).max(0.0), |_| 1.0];
    for number in ties {
        for method in [mmd(Kernel::Rbf), mmd(Kernel::Rbf).permutations(99)] {
            let share = rejections(&method, [10, 12], 1, number);
            assert!(share < 0.06, "{share} by {method:?}");
        }
    }
}

#[test]
fn it_tells_a_shift_either_way_round_and_finds_equal_sets_alike() {
    let mut random = Random::new(7);
    let [a, b] =
        [0.0, 1.0].map(|shift| set(&Vec::from_iter(noise(&mut random, 90).iter().map(|it| it + shift)), 3));
    let test = |method: Method, a, b| method.compare(a, b).unwrap().test.unwrap();
    assert!(test(mmd(Kernel::Rbf), &a, &b).p_value < 1e-6);
    assert_eq!(test(mmd(Kernel::Rbf), &a, &b), test(mmd(Kernel::Rbf), &b, &a));
    assert_eq!(test(mmd(Kernel::Rbf).permutations(999), &a, &b).p_value, 0.001);
    assert!(test(mmd(Kernel::Rbf), &a, &a).p_value > 0.99);
    let [still, other] = [0.0, 1.0].map(|number| set(&[number; 30], 1));
    assert!(test(mmd(Kernel::Rbf), &still, &other).p_value < 1e-6);
}
