//! A search over several stores, against the same search in their merger.

use super::sets::scattered;
use super::{Scratch, matching};
use crate::picture::synthetic::Clip;
use crate::points::Random;
use crate::*;

fn store_of(space: Space, sets: &[(usize, PointSet)]) -> (tempfile::TempDir, Snapshot) {
    let folder = tempfile::tempdir().unwrap();
    let db = Db::create(folder.path(), space).unwrap();
    let mut batch = db.write().unwrap();
    sets.iter().for_each(|(number, set)| batch.insert(number.to_string(), set.clone()).unwrap());
    batch.commit_deferred().unwrap();
    (folder, db.read().unwrap())
}

fn ranking(search: Search) -> Vec<(Name, f32, bool)> {
    search.top(7).run().unwrap().into_iter().map(|hit| (hit.name, hit.distance, hit.is_match)).collect()
}

#[test]
fn stores_of_unlike_scales_rank_as_their_merger_under_every_measure() {
    let mut random = Random::new(5);
    let sets = Vec::from_iter((0..40).map(|number| {
        let set = scattered(&mut random, if number < 20 { 1.0 } else { 9.0 });
        let times_s = Vec::from_iter((0..set.point_count()).map(|at| at as f32));
        (number, set.with_times(times_s).unwrap())
    }));
    let parts = [&sets[..], &sets[..22], &sets[18..], &[]];
    let [(_a, merged), (_b, first), (_c, second), (_d, empty)] =
        parts.map(|sets| store_of(Space::euclidean(4), sets));
    let (number, query) = sets[22..].iter().max_by_key(|(_, set)| set.point_count()).unwrap();
    let standardized = Method::new(Measure::Chamfer).normalize(Normalize::Standardize);
    for method in Measure::ALL.iter().copied().map(Method::new).chain([Method::default(), standardized]) {
        for query in [Query::Points(query), Query::Item(number.to_string().into())] {
            let whole = ranking(merged.search(query.clone()).measure(method.clone()));
            let joint = first.search(query).also(&empty).also(&second).measure(method.clone());
            assert_eq!(ranking(joint), whole, "{method:?}");
        }
    }

    // What was fitted to both does not answer for one.
    let alone = store_of(Space::euclidean(4), &sets[..22]);
    let by_mmd = |store: &Snapshot| ranking(store.search(query).measure(Measure::Mmd));
    first.search(query).also(&second).measure(Measure::Mmd).run().unwrap();
    assert_eq!(by_mmd(&first), by_mmd(&alone.1));

    let hits = first.search(query).also(&second).run().unwrap();
    let is_second = |hit: &Hit| hit.name.to_string().parse::<usize>().unwrap() >= 22;
    assert!(hits.len() == sets.len() && hits.iter().all(|hit| hit.store == usize::from(is_second(hit))));
}

#[test]
fn another_space_is_refused_by_name() {
    let (_a, first) = store_of(Space::euclidean(1), &[]);
    let (folder, other) = store_of(Space { tag: "model".into(), ..Space::euclidean(1) }, &[]);
    let error = first.search(&PointSet::from_rows(&[[1.0]]).unwrap()).also(&other).run().unwrap_err();
    assert!(error.to_string().contains(&format!("{} holds model", folder.path().display())), "{error}");
}

#[test]
fn an_intro_is_common_and_a_verdict_holds_across_stores() {
    let intro = Clip::moving(1, 4.0);
    let [a, b, c] = [2, 3, 4].map(|seed| intro.then(&Clip::moving(seed, 4.0)).video());
    let (north, south) = (Scratch::with(&[("a", &a)]), Scratch::with(&[("b", &b)]));
    let (first, second) = (north.read().unwrap(), south.read().unwrap());
    assert_eq!(matching(&first.search(&c).run().unwrap()), ["a"]);
    let hits = first.search(&c).also(&second).common(true).run().unwrap();
    assert!(hits.len() == 2 && hits.iter().all(|hit| hit.is_common), "{hits:?}");

    assert_eq!(matching(&first.search_item("b").also(&second).run().unwrap()), ["a"]);
    south.add(&[("a", &a)]);
    south.change(|batch| batch.mark("a", "b", Verdict::Different));
    assert!(first.search_item("b").also(&south.read().unwrap()).run().unwrap().is_empty());
}
