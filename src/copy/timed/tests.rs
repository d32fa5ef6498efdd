use super::*;
use crate::copy::Relation;
use crate::points::{Random, fixtures::noise};

/// Frames that drift, and cut to another scene now and then.
fn frames(random: &mut Random, count: usize, dimension: usize) -> Vec<Vec<f32>> {
    let mut frame = noise(random, dimension);
    let next = |_| {
        let (kept, fresh) = if random.below(25) == 0 { (0.0, 1.0) } else { (0.97, 0.24) };
        frame =
            frame.iter().zip(noise(random, dimension)).map(|(old, new)| kept * old + fresh * new).collect();
        frame.clone()
    };
    (0..count).map(next).collect()
}

fn noisy(random: &mut Random, frames: &[Vec<f32>], by: f32) -> Vec<Vec<f32>> {
    frames
        .iter()
        .map(|frame| frame.iter().map(|number| number + by * noise(random, 1)[0]).collect())
        .collect()
}

fn timed(frames: &[Vec<f32>], period_s: f32) -> PointSet {
    let times_s: Vec<_> = (0..frames.len()).map(|at| at as f32 * period_s).collect();
    PointSet::from_rows(frames).unwrap().with_times(times_s).unwrap()
}

#[test]
fn an_excerpt_is_found_at_its_time_and_strangers_are_not() {
    let mut random = Random::new(1);
    for (dimension, by, len) in [(3, 0.02, 40), (16, 0.1, 20), (64, 0.3, 10), (256, 0.3, 150)] {
        for metric in [Metric::L2, Metric::Cosine] {
            let whole = frames(&mut random, 300, dimension);
            let excerpt = timed(&noisy(&mut random, &whole[100..100 + len], by), 0.5);
            let found = excerpt.align(&timed(&whole, 0.5), metric).unwrap();
            assert_eq!(found.relation(), Some(Relation::PartOf), "{dimension} {metric} {found:?}");
            let best = found.segments()[0];
            assert!((best.item.start_s - best.query.start_s - 50.0).abs() <= 0.5, "{dimension} {found:?}");
            assert_eq!(timed(&whole, 0.5).align(&excerpt, metric).unwrap(), found.flipped());
            for _ in 0..10 {
                let found = excerpt.align(&timed(&frames(&mut random, 300, dimension), 0.5), metric).unwrap();
                assert!(!found.is_match(), "{dimension} {metric} {found:?}");
            }
        }
    }
}

#[test]
fn another_speed_and_another_rate_are_followed() {
    let mut random = Random::new(2);
    let whole = frames(&mut random, 900, 32);
    let thinned: Vec<_> = whole[200..800].iter().step_by(3).cloned().collect();
    for (period_s, speed) in [(0.3, 1.0), (0.24, 1.25)] {
        let found = timed(&thinned, period_s).align(&timed(&whole, 0.1), Metric::L2).unwrap();
        let best = found.segments()[0];
        assert!(found.query_coverage() > 0.9 && (best.transform.speed - speed).abs() < 0.03, "{found:?}");
        assert!((best.item.start_s - best.query.start_s * speed - 20.0).abs() < 0.6, "{found:?}");
    }
}

/// Frames that each lie a small step from the last, so that a whole stretch of them is near.
fn walk(random: &mut Random, count: usize, dimension: usize) -> Vec<Vec<f32>> {
    let mut frame = noise(random, dimension);
    let next = |_| {
        frame = noisy(random, std::slice::from_ref(&frame), 0.1).remove(0);
        frame.clone()
    };
    (0..count).map(next).collect()
}

#[test]
fn a_slowed_copy_of_a_slow_drift_has_its_own_speed_and_time() {
    let mut random = Random::new(5);
    let whole = walk(&mut random, 400, 16);
    for len in [30, 200] {
        let slowed = Vec::from_iter((0..len).map(|at| whole[100 + (3 * at + 2) / 4].clone()));
        let found = timed(&noisy(&mut random, &slowed, 0.05), 1.0).align(&timed(&whole, 1.0), Metric::L2);
        let found = found.unwrap();
        let best = found.segments()[0];
        assert!(found.query_coverage() > 0.9 && (best.transform.speed - 0.75).abs() < 0.05, "{found:?}");
        assert!((best.item.start_s - best.query.start_s * 0.75 - 100.0).abs() <= 1.0, "{found:?}");
    }
}

#[test]
fn a_few_wide_frames_match_by_their_moves_where_the_spread_tells_little() {
    let mut random = Random::new(6);
    let whole = walk(&mut random, 400, 128);
    let excerpt = timed(&noisy(&mut random, &whole[200..208], 0.05), 1.0);
    let found = excerpt.align(&timed(&whole, 1.0), Metric::L2).unwrap();
    assert_eq!((found.relation(), found.segments()[0].item.start_s), (Some(Relation::PartOf), 200.0));
    // What follows is as near, and moves otherwise.
    assert!(!excerpt.align(&timed(&whole[208..], 1.0), Metric::L2).unwrap().is_match());
}

#[test]
fn smooth_waves_seldom_match_by_chance() {
    let mut random = Random::new(7);
    let mut wave = |len: usize| {
        let parts =
            [(); 2].map(|()| [20 + random.below(280), random.below(7000)].map(|it| it as f32 / 1000.0));
        let at = |at: usize| vec![parts.iter().map(|[rate, phase]| (at as f32 * rate + phase).sin()).sum()];
        timed(&Vec::from_iter((0..len).map(at)), 1.0)
    };
    let matches = (0..300).filter(|_| wave(60).align(&wave(200), Metric::L2).unwrap().is_match()).count();
    assert!(matches <= 2, "{matches}");
}

#[test]
fn each_piece_of_a_compilation_is_a_segment() {
    let mut random = Random::new(3);
    let (whole, other) = (frames(&mut random, 200, 32), frames(&mut random, 20, 32));
    let pieces = noisy(&mut random, &[&whole[150..170], &other, &whole[10..30]].concat(), 0.05);
    let found = timed(&pieces, 1.0).align(&timed(&whole, 1.0), Metric::L2).unwrap();
    let mut starts: Vec<_> = found.segments().iter().map(|it| [it.query.start_s, it.item.start_s]).collect();
    starts.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert_eq!((starts, found.relation()), (vec![[0.0, 150.0], [40.0, 10.0]], Some(Relation::Overlaps)));
}

#[test]
fn odd_times_give_an_answer_or_say_why_not() {
    let points = frames(&mut Random::new(4), 30, 8);
    let at = |time: fn(f32) -> f32| {
        let times_s: Vec<_> = (0..30).map(|at| time(at as f32)).collect();
        PointSet::from_rows(&points).unwrap().with_times(times_s).unwrap()
    };
    for set in [at(|at| -at), at(|at| if at < 29.0 { at } else { 1e30 }), at(|at| (at / 3.0).floor())] {
        assert!(set.align(&set, Metric::L2).unwrap().score().is_finite());
    }
    assert!(at(|at| -at).align(&at(|at| 50.0 - at), Metric::L2).unwrap().is_match());
    let still = timed(&vec![vec![1.0; 8]; 30], 1.0);
    assert!(still.align(&still, Metric::L2).unwrap().is_match());
    assert_eq!(at(|_| 3.0).align(&still, Metric::L2), Err(MeasureError::Untimed));
}
