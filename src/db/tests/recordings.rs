//! Timed embeddings are clustered by the stretches that they share.

use super::{listed, matching};
use crate::points::Random;
use crate::points::fixtures::noise;
use crate::*;

const DIMENSION: usize = 64;

/// A scene of its own, in which something moves.
fn shot(seed: u64, frames: usize) -> Vec<f32> {
    let mut random = Random::new(seed);
    let scene = noise(&mut random, DIMENSION);
    noise(&mut random, frames * DIMENSION)
        .iter()
        .zip(scene.iter().cycle())
        .map(|(own, it)| it + 0.3 * own)
        .collect()
}

/// With faint noise of its own.
fn timed(numbers: &[f32], seed: u64) -> PointSet {
    let worn = numbers.iter().zip(noise(&mut Random::new(900 + seed), numbers.len()));
    let times_s = Vec::from_iter((0..numbers.len() / DIMENSION).map(|at| at as f32 / 2.0));
    let set = PointSet::from_flat(worn.map(|(it, noise)| it + 0.04 * noise).collect(), DIMENSION);
    set.unwrap().with_times(times_s).unwrap()
}

fn episode(seed: u64) -> Vec<f32> {
    [shot(2, 8), shot(seed, 12)].concat()
}

fn collection() -> Vec<(String, PointSet)> {
    let film = shot(1, 60);
    let part =
        |frames: std::ops::Range<usize>| film[frames.start * DIMENSION..frames.end * DIMENSION].to_vec();
    let mut all =
        vec![("copy", part(0..30)), ("film", part(0..30)), ("clip", part(5..15)), ("later", part(30..60))];
    all.extend([("a", episode(3)), ("b", episode(4)), ("c", episode(5)), ("c2", episode(5))]);
    let strangers = (10..22).map(|seed| (seed.to_string(), shot(seed, 6)));
    let all = all.into_iter().map(|(name, numbers)| (name.into(), numbers)).chain(strangers);
    all.zip(0..).map(|((name, numbers), seed)| (name, timed(&numbers, seed))).collect()
}

fn store_of(sets: &[(String, PointSet)], batch_len: usize) -> (tempfile::TempDir, Db) {
    let folder = tempfile::tempdir().unwrap();
    let db =
        Db::create(folder.path(), Space { metric: Metric::Cosine, ..Space::euclidean(DIMENSION) }).unwrap();
    for some in sets.chunks(batch_len) {
        let mut batch = db.write().unwrap();
        some.iter().for_each(|(name, set)| batch.insert(name, set.clone()).unwrap());
        batch.commit().unwrap();
    }
    (folder, db)
}

#[test]
fn copies_and_excerpts_cluster_however_they_were_committed_and_after_care() {
    let ((folder, db), (_folder, singly)) = (store_of(&collection(), 100), store_of(&collection(), 1));
    let clusters = |db: &Db| db.read().unwrap().clusters().unwrap();
    assert_eq!(listed(&clusters(&db)), ["c c2", "clip copy film"]);
    assert_eq!(db.read().unwrap().edges().unwrap(), singly.read().unwrap().edges().unwrap());
    let of_film = db.read().unwrap().cluster_of("clip", &ClusterOptions::default()).unwrap().unwrap();
    let clip = of_film.members.iter().find(|member| member.item.name == "clip").unwrap();
    assert_eq!(clip.relation, Relation::PartOf);
    assert_eq!(db.read().unwrap().spanning_tree(&of_film).unwrap().len(), 2);

    let mut batch = db.write().unwrap();
    ["copy", "a"].into_iter().for_each(|name| batch.remove(name).unwrap());
    batch.commit().unwrap();
    let before = clusters(&db);
    assert!(listed(&before).contains(&"clip film".into()) && Db::verify(folder.path()).unwrap().is_sound());
    db.compact().unwrap();
    assert_eq!(clusters(&db), before);
    assert!(Db::verify(folder.path()).unwrap().is_sound());
}

#[test]
fn an_intro_is_no_match_in_one_store_or_in_two() {
    let (sets, query) = (collection(), timed(&episode(4), 50));
    let [(_a, whole), (_b, first), (_c, second)] =
        [&sets[..], &sets[..5], &sets[5..]].map(|it| store_of(it, 100));
    let [whole, first, second] = [whole, first, second].map(|db| db.read().unwrap());
    assert_eq!(matching(&whole.search(&query).run().unwrap()), ["b"]);
    assert_eq!(matching(&first.search(&query).also(&second).run().unwrap()), ["b"]);
    assert_eq!(whole.common_footage().unwrap()[0].videos, 4);
}

#[test]
fn a_short_excerpt_is_found_in_a_long_recording_that_comes_later() {
    let film = Vec::from_iter((100..200).flat_map(|seed| shot(seed, 10)));
    let sets = [
        ("clip".into(), timed(&film[530 * DIMENSION..][..8 * DIMENSION], 0)),
        ("film".into(), timed(&film, 1)),
    ];
    let (_folder, db) = store_of(&sets, 2);
    assert_eq!(listed(&db.read().unwrap().clusters().unwrap()), ["clip film"]);
}

#[test]
fn early_matches_are_made_again_around_a_removal_and_a_verdict() {
    let sets = collection();
    let (folder, db) = store_of(&sets[..8], 8);
    let mut batch = db.write().unwrap();
    batch.remove("copy").unwrap();
    batch.mark("c", "c2", Verdict::Different).unwrap();
    sets[8..].iter().for_each(|(name, set)| batch.insert(name, set.clone()).unwrap());
    batch.commit().unwrap();
    assert_eq!(listed(&db.read().unwrap().clusters().unwrap()), ["clip film"]);
    assert!(Db::verify(folder.path()).unwrap().is_sound());
}
