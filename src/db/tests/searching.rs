use super::{Scratch, matching, remuxed};
use crate::copy::Relation;
use crate::db::{Content, Error, Failure, Name, Occurrence, Redundancy, Stamp};
use crate::measure::Measure;
use crate::picture::synthetic::Clip;
use crate::points::PointSet;

#[test]
fn an_excerpt_is_located_before_the_commit_and_before_maintenance() {
    let (film, store) = (Clip::moving(1, 12.0), Scratch::new());
    let (stored, query) = (film.video(), film.excerpt(5.0, 4.0).video());
    let mut batch = store.write().unwrap();
    batch.insert("film", stored.clone()).unwrap();
    let hits = batch.search(&query).run().unwrap();
    batch.commit_deferred().unwrap();

    let comparison = hits[0].comparison.as_ref().unwrap();
    assert_eq!(comparison.relation(), Some(Relation::PartOf));
    assert!((comparison.segments()[0].item.start_s - 5.0).abs() < 0.5);
    let snapshot = store.read().unwrap();
    assert_eq!((snapshot.search(&query).run().unwrap(), snapshot.info().unwrap().pending), (hits, 1));
    assert!(matches!(snapshot.content("film").unwrap(), Content::Video(it) if it.codes() == stored.codes()));
}

#[test]
fn a_filter_applies_before_the_top() {
    let (clip, store) = (Clip::moving(1, 2.0), Scratch::new());
    let video = clip.video();
    store.change(|batch| {
        (0..40).try_for_each(|number| batch.insert(number.to_string(), remuxed(&video, number, |_| ())))?;
        batch.insert(Occurrence::new("mine").with("tenant", 7), clip.copy(1).video())
    });
    let hits = store.read().unwrap().search(&video).filter("tenant", 7).top(1).run().unwrap();
    assert_eq!((matching(&hits), &hits[0].metadata["tenant"]), (vec!["mine".into()], &7.into()));
}

#[test]
fn a_worn_copy_is_found_behind_better_ones_that_are_removed_or_filtered_out() {
    let (clip, store) = (Clip::moving(1, 3.0), Scratch::new());
    let [worn, more_worn] = [0.3, 0.36].map(|share| clip.mixed(&Clip::moving(99, 0.0), share).video());
    let mut batch = store.write().unwrap();
    batch.insert(Occurrence::new("mine").with("tenant", 7), more_worn).unwrap();
    (0..80).for_each(|number| batch.insert(number.to_string(), remuxed(&worn, number, |_| ())).unwrap());
    batch.commit_deferred().unwrap();
    let (query, mut batch) = (clip.video(), store.write().unwrap());
    assert_eq!(matching(&batch.search(&query).filter("tenant", 7).top(1).run().unwrap()), ["mine"]);
    (0..80).for_each(|number| batch.remove(number.to_string()).unwrap());
    assert_eq!(matching(&batch.search(&query).top(1).run().unwrap()), ["mine"]);
}

#[test]
fn enough_plain_copies_end_a_search_and_a_glance_names_a_live_one() {
    let (clip, other) = (Clip::moving(1, 4.0), Clip::moving(2, 4.0).video());
    let store =
        Scratch::with(&[("plain", &clip.video()), ("worn", &clip.copy(1).video()), ("other", &other)]);
    let queries = [clip.excerpt(1.0, 2.0).video(), Clip::black(1.0).video(), other];
    let snapshot = store.read().unwrap();
    for (top, is_thorough) in [(2, false), (3, true)] {
        let (hits, stages) = snapshot.search(&queries[0]).top(top).explain().unwrap();
        assert_eq!((hits.len(), stages.iter().any(|stage| stage.name == "scan lists")), (2, is_thorough));
        assert_eq!(stages.iter().find(|stage| stage.name == "compare").unwrap().kept, 2);
    }
    assert_eq!(snapshot.search(&clip.video()).top(1).run().unwrap()[0].name, "plain");
    let outcomes = crate::Search::run_all(queries.iter().map(|query| snapshot.search(query)));
    assert_eq!(
        Vec::from_iter(outcomes.iter().map(|hits| hits.as_ref().ok().map(Vec::len))),
        [Some(2), None, Some(1)]
    );

    let glance = || {
        let found = store.read().unwrap().glance(&queries, 0.99).unwrap().into_iter();
        Vec::from_iter(found.map(|found| found.map_or(String::new(), |found| found.name.to_string())))
    };
    let first = glance();
    store.change(|batch| {
        batch.remove(&first[0])?;
        assert!(batch.glance(&queries[..1], 0.99)?[0].is_some());
        Ok(())
    });
    let mut both = [first, glance()];
    both.sort();
    assert_eq!(both, [["plain", "", "other"], ["worn", "", "other"]]);
}

#[test]
fn a_shared_intro_is_listed_only_on_request_and_under_every_match() {
    let intro = Clip::moving(1, 4.0);
    let episodes = [2, 3, 4].map(|seed| intro.then(&Clip::moving(seed, 4.0)));
    let store = Scratch::with(&[("a", &episodes[0].video()), ("b", &episodes[1].video())]);
    // With two stored, it takes the query as the third to tell that the intro is common.
    let third = episodes[2].video();
    assert!(store.write().unwrap().search(&third).run().unwrap().is_empty());
    let hits = store.read().unwrap().search(&third).common(true).run().unwrap();
    assert!(hits.len() == 2 && hits.iter().all(|hit| hit.is_common && !hit.is_match && hit.score <= 0.4));

    store.add(&[("c", &third)]);
    let hits = store.read().unwrap().search(&episodes[1].mirrored().video()).common(true).run().unwrap();
    assert_eq!(hits[0].name, "b");
    assert_eq!(hits.iter().map(|hit| hit.is_common).collect::<Vec<_>>(), [false, true, true]);
}

#[test]
fn a_query_that_cannot_be_answered_is_an_error() {
    let (black, video) = (Clip::black(2.0).video(), Clip::moving(1, 2.0).video());
    let store = Scratch::with(&[("black", &black), ("video", &video)]);
    let snapshot = store.read().unwrap();
    assert!(matches!(snapshot.search(&black).run(), Err(Error::BlankQuery)));
    assert!(matches!(snapshot.search_item("black").run(), Err(Error::BlankQuery)));
    assert!(matches!(snapshot.search(&black).measure(Measure::Chamfer).run(), Err(Error::BlankQuery)));
    let codes = PointSet::from_i8_rows(&[[1; 64]]).unwrap();
    assert!(matches!(snapshot.search(&codes).run(), Err(Error::WrongSpace { .. })));
}

#[test]
fn failures_and_close_checks_are_remembered() {
    let clip = Clip::moving(1, 6.0);
    let (whole, part) = (clip.video(), clip.excerpt(1.0, 3.0).video());
    let (kept, copy, name) = (whole.facts().hash, part.facts().hash, Name::from("part"));
    let stamp = Stamp { size_bytes: 1, modified_ns: 2, file_id: None };
    let failure = Failure::example(stamp);
    let store = Scratch::with(&[("whole", &whole)]);
    store.change(|batch| batch.set_failure(&name, &failure));
    assert_eq!(store.read().unwrap().failure(&name).unwrap(), Some(failure));

    let mut batch = store.write().unwrap();
    batch.insert(&name, part).unwrap();
    let fresh = batch.comparison(kept, copy).unwrap();
    batch.set_redundancy([copy, kept], 1, Redundancy::OtherSound).unwrap();
    batch.commit().unwrap();
    let snapshot = store.read().unwrap();
    assert_eq!(snapshot.failure(&name).unwrap(), None);
    assert_eq!(snapshot.redundancy([copy, kept], 1).unwrap(), Some(Redundancy::OtherSound));
    assert_eq!(snapshot.redundancy([kept, copy], 1).unwrap(), None);
    assert_eq!(snapshot.redundancy([copy, kept], 2).unwrap(), None);
    let relations = [fresh.relation(), snapshot.comparison(kept, copy).unwrap().relation()];
    assert_eq!(relations, [Some(Relation::Contains); 2]);
}
