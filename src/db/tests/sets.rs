//! Stores of plain point sets: the pruned search against the exhaustive one, and clusters.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::points::{Random, fixtures::noise};
use crate::*;

const DIMENSION: usize = 4;

/// A few points about a centre, which lies within `range` of the origin.
pub(super) fn scattered(random: &mut Random, range: f32) -> PointSet {
    let (centre, count) = (noise(random, DIMENSION), 1 + random.below(12));
    let offsets = noise(random, count * DIMENSION).into_iter().zip(centre.iter().cycle());
    PointSet::from_flat(offsets.map(|(offset, centre)| offset + centre * range).collect(), DIMENSION).unwrap()
}

pub(super) fn jittered(random: &mut Random, set: &PointSet, by: f32) -> PointSet {
    let numbers = set.floats().numbers().iter().map(|number| number + by * noise(random, 1)[0]).collect();
    PointSet::from_flat(numbers, DIMENSION).unwrap()
}

pub(super) fn store_of(sets: &[PointSet], batch_len: usize) -> (tempfile::TempDir, Db) {
    let folder = tempfile::tempdir().unwrap();
    let db = Db::create(folder.path(), Space::euclidean(DIMENSION)).unwrap();
    for numbers in Vec::from_iter(0..sets.len()).chunks(batch_len) {
        let mut batch = db.write().unwrap();
        for &number in numbers {
            let occurrence = Occurrence::new(number.to_string()).with("third", (number % 3) as i64);
            batch.insert(occurrence, sets[number].clone()).unwrap();
        }
        batch.commit().unwrap();
    }
    (folder, db)
}

pub(super) fn remove(db: &Db, numbers: impl Iterator<Item = usize>) {
    let mut batch = db.write().unwrap();
    numbers.for_each(|number| batch.remove(number.to_string()).unwrap());
    batch.commit().unwrap();
}

pub(super) fn groups(clusters: Result<Vec<Cluster>>) -> BTreeSet<BTreeSet<usize>> {
    let number = |member: &Member| member.item.name.to_string().parse().unwrap();
    clusters.unwrap().iter().map(|cluster| cluster.members.iter().map(number).collect()).collect()
}

#[test]
fn every_measure_gives_the_exhaustive_answer() {
    let mut random = Random::new(1);
    let mut sets: Vec<_> = (0..290).map(|_| scattered(&mut random, 3.0)).collect();
    sets.extend_from_within(..10);
    let (_folder, db) = store_of(&sets, 100);
    remove(&db, (0..300).step_by(7));
    let snapshot = db.read().unwrap();
    assert_eq!(snapshot.info().unwrap().segments, 1);
    for &measure in Measure::ALL.iter().filter(|&&measure| measure != Measure::Copy) {
        for round in 0..4 {
            let query = jittered(&mut random, &sets[round], round as f32 * 0.1);
            let search = snapshot.search(&query).measure(measure).top([1, 5, 10, 40][round]);
            let search = if round == 2 { search.filter("third", 1) } else { search };
            let expected = search.clone().exhaustive(true).run().unwrap();
            assert_eq!(search.clone().run().unwrap(), expected, "{measure}");
            let within = search.within(expected[expected.len() / 2].distance);
            assert_eq!(within.clone().run().unwrap(), within.exhaustive(true).run().unwrap(), "{measure}");
        }
    }
}

/// The l1 distance of the first points, which counts its calls.
struct Counted(Arc<AtomicUsize>);

impl SetMeasure for Counted {
    type Summary = Floats;

    fn summarize(&self, set: Floats) -> Result<Floats, MeasureError> {
        Ok(set)
    }

    fn distance(&self, a: &Floats, b: &Floats) -> f64 {
        self.0.fetch_add(1, Relaxed);
        a.point(0).iter().zip(b.point(0)).map(|(a, b)| f64::from(a - b).abs()).sum()
    }

    fn is_metric(&self) -> bool {
        true
    }
}

#[test]
fn a_callers_own_metric_is_pruned_once_that_pays() {
    let mut random = Random::new(2);
    let sets: Vec<_> = (0..600).map(|_| scattered(&mut random, 3.0)).collect();
    let (_folder, db) = store_of(&sets, 600);
    let (calls, snapshot) = (Arc::new(AtomicUsize::new(0)), db.read().unwrap());
    let method = Method::custom(Counted(calls.clone()));
    let mut costs = Vec::new();
    for query in &sets[..80] {
        let search = snapshot.search(query).measure(method.clone()).top(3);
        let expected = search.clone().exhaustive(true).run().unwrap();
        calls.store(0, Relaxed);
        assert_eq!(search.run().unwrap(), expected);
        costs.push(calls.load(Relaxed));
    }
    assert!(costs[0] == 600 && costs[60..].iter().sum::<usize>() < 20 * 100, "{costs:?}");
}

#[test]
fn a_set_too_small_to_fail_a_test_matches_only_itself() {
    let mut random = Random::new(6);
    let sets = [(1, 50.0), (2, -50.0), (7, 90.0), (7, 0.0), (30, 20.0)].map(|(count, along)| {
        let numbers = noise(&mut random, count * DIMENSION).iter().map(|number| number + along).collect();
        PointSet::from_flat(numbers, DIMENSION).unwrap()
    });
    let (_folder, db) = store_of(&sets, 5);
    for measure in [Measure::Mmd, Measure::FriedmanRafsky, Measure::CrossMatch] {
        for (number, set) in sets.iter().enumerate() {
            let hits = db.read().unwrap().search(set).measure(measure).run().unwrap();
            let matches = hits.iter().filter(|hit| hit.is_match).map(|hit| hit.name.to_string());
            assert_eq!(Vec::from_iter(matches), [number.to_string()], "{measure}");
        }
    }
}

#[test]
fn what_an_abandoned_batch_searched_is_forgotten() {
    let mut random = Random::new(3);
    let [first, dropped, kept] = [(); 3].map(|()| scattered(&mut random, 9.0));
    let (_folder, db) = store_of(&[first], 1);
    for method in [Method::default(), Method::default().normalize(Normalize::Scale)] {
        let mut batch = db.write().unwrap();
        batch.insert("dropped", dropped.clone()).unwrap();
        assert_eq!(batch.search(&dropped).measure(method).run().unwrap()[0].distance, 0.0);
    }
    let mut batch = db.write().unwrap();
    batch.insert("kept", kept.clone()).unwrap();
    batch.commit().unwrap();
    for method in [Method::default(), Method::default().normalize(Normalize::Scale)] {
        let hits = |db: &Db| db.read().unwrap().search(&kept).measure(method.clone()).run().unwrap();
        assert_eq!(hits(&db), hits(&Db::open(db.path()).unwrap()));
    }
}

#[test]
fn copies_cluster_at_a_threshold_from_the_data_whatever_the_batches() {
    let mut random = Random::new(4);
    let mut sets: Vec<_> = (0..500).map(|_| scattered(&mut random, 3.0)).collect();
    let mut expected = BTreeSet::new();
    for (original, copies) in [(3, 1), (77, 2), (260, 5), (300, 40), (499, 1)] {
        expected.insert([original].into_iter().chain(sets.len()..sets.len() + copies).collect());
        (0..copies).for_each(|_| sets.push(jittered(&mut random, &sets[original], 0.01)));
    }
    let ((_a, whole), (_b, pieces)) = (store_of(&sets, 1000), store_of(&sets, 90));
    let snapshot = whole.read().unwrap();
    assert_eq!(groups(snapshot.clusters()), expected);
    assert_eq!(snapshot.edges().unwrap(), pieces.read().unwrap().edges().unwrap());
    let strict = ClusterOptions { threshold: Some(1e-4), ..ClusterOptions::default() };
    assert!(snapshot.threshold().unwrap() > 1e-3 && groups(snapshot.clusters_with(&strict)).is_empty());

    // The crowd outlives the members that the later ones were linked to.
    remove(&whole, (508..538).chain([300]));
    assert!(groups(whole.read().unwrap().clusters()).contains(&(538..548).collect()));

    let mut batch = whole.write().unwrap();
    batch.mark("3", "500", Verdict::Different).unwrap();
    batch.mark("1", "2", Verdict::Same).unwrap();
    batch.commit().unwrap();
    let found = groups(whole.read().unwrap().clusters());
    assert!(found.contains(&[1, 2].into()) && !found.contains(&[3, 500].into()));
}

#[test]
fn an_evaluation_ranks_by_the_distances_of_a_search() {
    let sets = [0.0, 1.0, 3.0, 7.0].map(|along| PointSet::from_rows(&[[along; DIMENSION]]).unwrap());
    let (_folder, db) = store_of(&sets, 4);
    let evaluate = |labels: [u8; 4]| {
        db.read()?.evaluate(Method::default(), ["0", "1", "2", "3"].into_iter().zip(labels))
    };
    assert_eq!(evaluate([0, 1, 0, 2]).unwrap().ranking.mean_average_precision, 0.5);
    assert_eq!(evaluate([0, 0, 1, 2]).unwrap().ranking.mean_average_precision, 1.0);
    assert!(matches!(evaluate([0, 1, 2, 3]), Err(Error::NoSharedLabel)));
}

#[test]
fn a_timed_query_finds_the_set_that_it_is_cut_from_before_the_nearest() {
    let mut random = Random::new(5);
    let timed = |numbers: &[f32]| {
        let times_s = Vec::from_iter((0..numbers.len() / DIMENSION).map(|at| at as f32));
        PointSet::from_flat(numbers.to_vec(), DIMENSION).unwrap().with_times(times_s).unwrap()
    };
    let sets: Vec<_> = (0..60).map(|_| timed(&noise(&mut random, 100 * DIMENSION))).collect();
    let (_folder, db) = store_of(&sets, 60);
    let snapshot = db.read().unwrap();
    let excerpt = timed(&sets[17].floats().numbers()[30 * DIMENSION..45 * DIMENSION]);

    let hits = snapshot.search(&excerpt).top(3).run().unwrap();
    let found = hits[0].comparison.as_ref().unwrap();
    assert_eq!((&hits[0].name, found.relation()), (&"17".into(), Some(Relation::PartOf)));
    assert_eq!(found.segments()[0].item, Span { start_s: 30.0, end_s: 45.0 });
    assert_eq!(Vec::from_iter(hits.iter().map(|hit| hit.is_match)), [true, false, false]);
    assert!(hits.is_sorted_by(|a, b| a.score >= b.score));
    for is_exhaustive in [false, true] {
        let search = snapshot.search(&excerpt).measure(Measure::Copy).exhaustive(is_exhaustive);
        assert_eq!(search.run().unwrap(), hits[..1]);
    }
}
