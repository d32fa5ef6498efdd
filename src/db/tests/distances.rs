//! Matrices of distances against single comparisons, and the calls that can be cancelled.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::picture::synthetic::Clip;
use crate::{Comparer, Content, Db, Distances, Error, Measure, Method, PointSet, Space};

/// The last is the first again.
fn sets() -> Vec<PointSet> {
    let point =
        |set: usize, row: usize| [((set * 31 + row * row * 7) % 23) as f32, ((set + row * 5) % 11) as f32];
    let set = |set| PointSet::from_rows(&Vec::from_iter((0..12 + set).map(|row| point(set, row)))).unwrap();
    [0, 1, 2, 3, 0].map(set).into()
}

#[test]
fn a_matrix_has_each_pairs_distance_and_none_below_zero() {
    let sets = sets();
    let (len, contents) = (sets.len(), Vec::from_iter(sets.iter().cloned().map(Content::from)));
    for &measure in Measure::ALL.iter().filter(|&&measure| measure != Measure::Copy) {
        let (comparer, distances) = (Comparer::new(measure, &sets).unwrap(), Distances::new(measure));
        let square = distances.among(&contents).unwrap();
        let signed = distances.clone().signed(true).among(&contents).unwrap();
        for at in 0..len * len {
            let [a, b] = [at / len, at % len].map(|number| &sets[number]);
            let own = comparer.distance(&comparer.prepare(a).unwrap(), &comparer.prepare(b).unwrap());
            assert!((signed[at] - own).abs() <= 1e-6 * own.abs(), "{measure}");
            assert_eq!(square[at], if a == b { 0.0 } else { signed[at].max(0.0) }, "{measure}");
        }
        let top = distances.between(&contents[..2], &contents).unwrap();
        assert!(top.iter().zip(&square).all(|(a, b)| (a - b).abs() <= 1e-6 * b), "{measure}");
    }
}

#[test]
fn videos_are_compared_by_their_pictures_and_never_with_points() {
    let videos = [1, 2].map(|seed| Content::from(Clip::moving(seed, 4.0).video()));
    assert!(Distances::new(Method::default()).among(&videos).unwrap()[1] > 0.5);
    assert_eq!(videos[0].compare(&videos[0], Method::default()).unwrap().is_match, Some(true));
    assert!(matches!(videos[0].compare(&videos[1], Measure::Dtw), Err(Error::Measure(_))));
    assert!(matches!(videos[0].compare(&sets().remove(0).into(), Measure::Copy), Err(Error::Measure(_))));
}

#[test]
fn long_calls_can_be_cancelled_midway() {
    let (folder, sets) = (tempfile::tempdir().unwrap(), sets());
    let db = Db::create(folder.path(), Space::euclidean(2)).unwrap();
    let mut batch = db.write().unwrap();
    sets.iter().zip(0..).for_each(|(set, number)| batch.insert(format!("{number}"), set.clone()).unwrap());
    assert!(matches!(batch.commit_with(|_| ControlFlow::Break(())), Err(Error::AfterCommit(_))));

    let soon = || {
        let calls = AtomicUsize::new(0);
        move || calls.fetch_add(1, Ordering::Relaxed) >= 2
    };
    let (store, contents) = (db.read().unwrap(), Vec::from_iter(sets.iter().cloned().map(Content::from)));
    let errors = [
        store.search(&sets[0]).measure(Measure::Dtw).cancel_when(soon()).run().err(),
        store.evaluate_until(Measure::Dtw, [("0", 0), ("1", 0), ("2", 1)], soon()).err(),
        Distances::new(Measure::Dtw).cancel_when(soon()).among(&contents).err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Some(Error::Cancelled))), "{errors:?}");
}
