use super::{Scratch, listed, matching, remuxed};
use crate::copy::Relation;
use crate::db::tables::{COMMON, LINKS, MATCHES, RANKS};
use crate::db::{ClusterOptions, Error, Occurrence, Provenance, Verdict};
use crate::picture::synthetic::Clip;

#[test]
fn copies_excerpts_and_identical_files_cluster() {
    let (film, other) = (Clip::moving(1, 10.0), Clip::moving(2, 4.0).video());
    let store = Scratch::with(&[
        ("film", &film.video()),
        ("other", &other),
        ("part", &film.excerpt(3.0, 4.0).video()),
        ("mirror", &film.mirrored().video()),
        ("twin", &other),
        ("alone", &Clip::moving(3, 4.0).video()),
    ]);
    assert_eq!(store.clusters(), ["film mirror part", "other twin"]);
    let largest = &store.read().unwrap().clusters().unwrap()[0];
    let relations: Vec<_> = largest.members.iter().map(|member| member.relation).collect();
    assert_eq!(relations, [Relation::Same, Relation::Same, Relation::PartOf]);
    assert_eq!(largest.gain_bytes(), 1_400_000);
}

#[test]
fn statistics_count_sizes_and_the_sites_or_folders_of_the_largest() {
    let (film, other, store) = (Clip::moving(1, 6.0), Clip::moving(2, 2.0).video(), Scratch::new());
    assert_eq!(store.read().unwrap().cluster_statistics(5).unwrap().mean_copies(), 1.0);
    let from = |name: &str, site: &str| Occurrence::new(name).with(Provenance::SITE, site);
    store.change(|batch| {
        batch.insert(from("/a/film", "one.example"), film.video())?;
        batch.insert(from("/b/copy", "www.one.example"), film.copy(1).video())?;
        batch.insert(from("/b/part", "two.example"), film.excerpt(1.0, 3.0).video())?;
        batch.insert("/b/mirror", film.mirrored().video())?;
        ["/c/other", "/c/twin"].into_iter().try_for_each(|name| batch.insert(name, other.clone()))?;
        batch.insert("/c/alone", Clip::moving(3, 2.0).video())
    });
    let found = store.read().unwrap().cluster_statistics(5).unwrap();
    assert_eq!(found.sizes, [(1, 1), (2, 1), (4, 1)].into());
    assert_eq!((found.clusters(), found.clustered_items(), found.mean_copies()), (2, 6, 7.0 / 3.0));
    let largest = found.largest.iter().map(|it| (it.name.to_string(), it.size, it.location_diversity()));
    assert_eq!(Vec::from_iter(largest), [("/a/film".into(), 4, 0.75), ("/c/other".into(), 2, 0.5)]);
}

#[test]
fn a_cluster_formed_by_an_intro_comes_apart_and_returns_with_a_removal() {
    let intro = Clip::moving(1, 20.0);
    let [a, b, c] = [2, 3, 4].map(|seed| intro.then(&Clip::moving(seed, 2.0)).video());
    let store = Scratch::with(&[("a", &a), ("b", &b)]);
    assert_eq!(store.clusters(), ["a b"]);

    store.add(&[("c", &c), ("c2", &remuxed(&c, 0, |_| ()))]);
    assert_eq!(store.clusters(), ["c c2"]);

    store.change(|batch| batch.remove("c").and_then(|()| batch.remove("c2")));
    assert_eq!(store.clusters(), ["a b"]);
    assert!(store.read().unwrap().view.scan(COMMON, &()).unwrap().is_empty());
}

#[test]
fn common_footage_is_listed_by_frequency_with_its_times() {
    let (intro, outro, store) = (Clip::moving(1, 4.0), Clip::moving(2, 3.0), Scratch::new());
    for seed in 0..5 {
        let episode = intro.then(&Clip::moving(10 + seed, 4.0));
        let episode = if seed < 3 { episode.then(&outro) } else { episode };
        store.add(&[(&seed.to_string(), &episode.video())]);
    }
    let found = store.read().unwrap().common_footage().unwrap();
    assert_eq!(found.iter().map(|footage| footage.videos).collect::<Vec<_>>(), [5, 3]);
    for (footage, (start_s, seconds)) in found.iter().zip([(0.0, 4.0), (8.0, 3.0)]) {
        assert!((footage.seconds - seconds).abs() < 0.7, "{footage:?}");
        assert!(footage.sightings.iter().all(|it| (it.span.start_s - start_s).abs() < 0.7), "{footage:?}");
    }
}

#[test]
fn hundreds_of_copies_are_one_cluster_with_a_bounded_number_of_matches() {
    let (clip, store) = (Clip::moving(1, 2.0), Scratch::new());
    let encodings: Vec<_> = (0..7).map(|number| clip.copy(number).video()).collect();
    let copy = |number: u32| remuxed(&encodings[number as usize % 7], number, |_| ());
    store.change(|batch| (0..300).try_for_each(|number| batch.insert(number.to_string(), copy(number))));

    let snapshot = store.read().unwrap();
    let clusters = snapshot.clusters().unwrap();
    assert_eq!(clusters.iter().map(|cluster| cluster.members.len()).collect::<Vec<_>>(), [300]);
    assert!(snapshot.view.scan(MATCHES, &()).unwrap().len() / 2 <= 300 * 20);
    assert_eq!(matching(&snapshot.search(&clip.video()).top(1000).run().unwrap()).len(), 300);
}

#[test]
fn a_move_keeps_matches_and_a_removal_drops_them() {
    let clip = Clip::moving(1, 3.0);
    let (a, b) = (clip.video(), clip.copy(1).video());
    let store = Scratch::with(&[("a", &a), ("b", &b)]);
    let id = store.read().unwrap().clusters().unwrap()[0].id;
    let mut batch = store.write().unwrap();
    batch.remove("a").unwrap();
    batch.insert_known("moved", a.facts().hash).unwrap();
    batch.commit_deferred().unwrap();
    assert_eq!(store.clusters(), ["b moved"]);
    assert_eq!(store.read().unwrap().clusters().unwrap()[0].id, id);

    store.change(|batch| batch.remove("moved"));
    let snapshot = store.read().unwrap();
    assert_eq!(matching(&snapshot.search(&a).run().unwrap()), ["b"]);
    assert!(snapshot.view.scan(MATCHES, &()).unwrap().is_empty());
    assert!(snapshot.view.scan(LINKS, &()).unwrap().is_empty());
    assert!(snapshot.view.scan(RANKS, &()).unwrap().is_empty());
}

#[test]
fn verdicts_bind_clusters_and_searches_and_outlast_their_items() {
    let clip = Clip::moving(1, 8.0);
    let (b, other) = (clip.copy(1).video(), Clip::moving(2, 3.0).video());
    let part = clip.excerpt(2.0, 3.0).video();
    let store = Scratch::with(&[("a", &clip.video()), ("b", &b), ("other", &other)]);
    let like_a = || matching(&store.read().unwrap().search_item("a").run().unwrap());

    store.change(|batch| batch.mark("a", "b", Verdict::Different));
    store.change(|batch| batch.mark("other", "a", Verdict::Same));
    assert_eq!((store.clusters(), like_a()), (vec!["a other".into()], vec!["other".into()]));
    assert_eq!(matching(&store.read().unwrap().search(&b).run().unwrap()), ["b"]);

    store.change(|batch| batch.remove("other").and_then(|()| batch.remove("b")));
    assert!(store.clusters().is_empty() && like_a().is_empty());
    store.add(&[("b2", &b), ("other2", &other), ("other3", &other)]);
    assert_eq!(store.clusters(), ["a other2 other3"]);

    store.change(|batch| batch.mark("b2", "a", Verdict::Same));
    store.change(|batch| batch.mark("a", "other2", Verdict::Different));
    store.add(&[("part", &part)]);
    assert_eq!(store.clusters(), ["a b2 part", "other2 other3"]);
    store.change(|batch| batch.mark("part", "b2", Verdict::Different));
    assert_eq!(store.clusters(), ["a b2", "other2 other3"]);
    assert!(matches!(
        store.write().unwrap().mark("other2", "other3", Verdict::Same),
        Err(Error::Identical(..))
    ));
}

#[test]
fn a_threshold_regroups_the_stored_matches() {
    let clip = Clip::moving(1, 4.0);
    let worn = clip.edited(|grey, x, y, t| grey(x, y, t) * 0.8 + grey(y, x, t + 9.0) * 0.2);
    let a = clip.video();
    let store = Scratch::with(&[("a", &a), ("b", &remuxed(&a, 0, |_| ())), ("worn", &worn.video())]);
    let snapshot = store.read().unwrap();
    let within = |threshold| {
        let options = ClusterOptions { threshold: Some(threshold), ..Default::default() };
        snapshot.clusters_with(&options).unwrap()
    };
    let hits = snapshot.search_item("a").run().unwrap();
    assert_eq!(listed(&within(hits[0].distance.midpoint(hits[1].distance))), ["a b"]);
    assert_eq!(listed(&within(0.5)), ["a b worn"]);
    assert_eq!(within(0.5), snapshot.clusters().unwrap());
}
