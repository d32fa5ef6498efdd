//! Timed sets of many dimensions get an inverted file.

use crate::points::Random;
use crate::points::fixtures::noise;
use crate::{Db, Measure, PointSet, Space};

const DIMENSION: usize = 80;
const FRAMES: usize = 120;

/// A walk in the first `directions`, far from the origin.
fn frames(seed: usize, directions: usize) -> Vec<f32> {
    let mut numbers = noise(&mut Random::new(seed as u64), FRAMES * DIMENSION);
    (DIMENSION..numbers.len()).for_each(|at| numbers[at] += 0.7 * numbers[at - DIMENSION]);
    (0..)
        .zip(numbers)
        .map(|(at, number)| if at % DIMENSION < directions { 50.0 + number } else { 0.0 })
        .collect()
}

fn timed(numbers: Vec<f32>) -> PointSet {
    let times_s = Vec::from_iter((0..numbers.len() / DIMENSION).map(|at| at as f32));
    PointSet::from_flat(numbers, DIMENSION).unwrap().with_times(times_s).unwrap()
}

#[test]
fn excerpts_are_found_through_lists_as_by_a_scan_unless_the_points_vary_in_few_directions() {
    for (directions, has_lists) in [(DIMENSION, true), (5, false)] {
        let folder = tempfile::tempdir().unwrap();
        let db = Db::create(folder.path(), Space::euclidean(DIMENSION)).unwrap();
        let mut batch = db.write().unwrap();
        (0..300).for_each(|seed| batch.insert(seed.to_string(), timed(frames(seed, directions))).unwrap());
        batch.commit().unwrap();

        let snapshot = db.read().unwrap();
        assert!((1..50).contains(&snapshot.info().unwrap().unindexed));
        for seed in [0, 77, 150, 299] {
            let worn = frames(seed, directions).into_iter().zip(frames(1000, directions));
            let excerpt = worn.map(|(own, other)| 0.85 * own + 0.15 * other).skip(40 * DIMENSION);
            let excerpt = timed(excerpt.take(15 * DIMENSION).collect());
            let search = || snapshot.search(&excerpt).measure(Measure::Copy).top(1);
            let (hits, stages) = search().explain().unwrap();
            assert_eq!(hits[0].name, seed.to_string().as_str());
            assert_eq!(hits, search().recall(1.0).run().unwrap());
            let voted = stages.iter().find(|stage| stage.name == "vote").unwrap();
            assert_eq!(voted.examined < 150, has_lists, "{stages:?}");
        }
        assert!(Db::verify(folder.path()).unwrap().is_sound());
    }
}
