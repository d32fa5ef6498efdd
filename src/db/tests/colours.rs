//! Stores of colour histograms.

use std::ops::Range;

use super::{Scratch, matching};
use crate::points::{
    Random,
    fixtures::{awkward_histograms, histograms},
};
use crate::{ContentHash, Db, Descriptor, Error, Measure, PointSet, Snapshot, Video, VideoFacts};

const COPIES: usize = 3;

fn store(descriptor: Descriptor) -> Scratch {
    let folder = tempfile::tempdir().unwrap();
    Scratch { db: Db::create(folder.path().join("store"), descriptor.space()).unwrap(), folder }
}

/// Groups of copies, with those of a group far apart in the order.
fn groups(count: usize, points: usize) -> Vec<(String, PointSet)> {
    let mut random = Random::new(1);
    let groups: Vec<_> = (0..count).map(|_| histograms(&mut random, 712, points, COPIES)).collect();
    let item = |number: usize| {
        (format!("{}-{}", number % count, number / count), groups[number % count][number / count].clone())
    };
    (0..count * COPIES).map(item).collect()
}

fn insert(scratch: &Scratch, items: &[(String, PointSet)]) {
    scratch.change(|batch| items.iter().try_for_each(|(name, set)| batch.insert(name.as_str(), set.clone())));
}

fn video(descriptor: Descriptor, numbers: Vec<f32>, width: u32) -> Video {
    let set = PointSet::from_flat(numbers, descriptor.space().dimension).unwrap();
    let times_s = Vec::from_iter((0..set.point_count()).map(|frame| frame as f32));
    let hash = ContentHash::of(&[set.hash().as_bytes(), &width.to_le_bytes()[..]].concat());
    let facts = VideoFacts { width, height: width, size_bytes: width.into(), ..VideoFacts::new(hash, 1.0) };
    Video::of_histograms(facts, &descriptor.space(), set.with_times(times_s).unwrap()).unwrap()
}

#[test]
fn the_index_of_signatures_finds_what_a_scan_does_and_survives_removal_and_compaction() {
    let (scratch, items) = (store(Descriptor::Hsv712), groups(100, 1));
    insert(&scratch, &items);
    let check = |groups: Range<usize>, lost: &str| {
        let snapshot = Db::open(scratch.path()).unwrap().read().unwrap();
        assert_eq!(snapshot.info().unwrap().segments, 1);
        for group in groups {
            let search = snapshot.search(&items[group].1);
            let hits = search.clone().near_misses(true).run().unwrap();
            assert_eq!(hits, search.clone().near_misses(true).exhaustive(true).run().unwrap());
            assert_eq!(hits, search.measure(Measure::RankedSignature).within(3.0).run().unwrap());
            let copies = (0..COPIES).map(|copy| format!("{group}-{copy}")).filter(|name| name != lost);
            assert_eq!(matching(&hits), Vec::from_iter(copies));
        }
        assert_eq!(scratch.clusters().len(), 100);
    };
    check(50..60, "");
    scratch.change(|batch| batch.remove("7-0").map(drop));
    check(6..8, "7-0");
    scratch.compact().unwrap();
    check(6..8, "7-0");
    assert!(Db::verify(scratch.path()).unwrap().is_sound());
}

#[test]
fn an_exact_search_gives_the_hits_of_an_exhaustive_one_among_indexed_newest_and_uncommitted_items() {
    let (scratch, mut random) = (store(Descriptor::Hsv712), Random::new(4));
    let mut set = |number: usize| awkward_histograms(&mut random, 712, 1 + number % 2);
    let items = Vec::from_iter((0..280).map(|number| (number.to_string(), set(number))));
    insert(&scratch, &items);
    let check = |snapshot: &Snapshot, query: &PointSet| {
        let search = snapshot.search(query).recall(1.0);
        for search in [search.clone(), search.clone().near_misses(true).top(3), search.within(5.0)] {
            assert_eq!(search.clone().run().unwrap(), search.exhaustive(true).run().unwrap());
        }
    };
    for query in (0..6).map(set) {
        // Each of these takes the number that the one before had.
        let mut batch = scratch.write().unwrap();
        batch.insert("draft", query.clone()).unwrap();
        check(&batch, &query);
    }
    check(&scratch.read().unwrap(), &items[279].1);
}

#[test]
fn an_item_keeps_256_edges_in_a_larger_crowd() {
    let (scratch, mut random) = (store(Descriptor::Hsv712), Random::new(5));
    let original = histograms(&mut random, 712, 1, 1)[0].floats().numbers().to_vec();
    let copy = |number: usize| {
        let mut numbers = original.clone();
        numbers[0] += number as f32 / 30_000.0;
        (format!("{number:03}"), PointSet::from_flat(numbers, 712).unwrap())
    };
    insert(&scratch, &Vec::from_iter((0..300).map(copy)));
    let kept: usize = (0..300).map(|earlier_count: usize| earlier_count.min(256)).sum();
    assert_eq!(scratch.read().unwrap().edges().unwrap().len(), kept);
    assert_eq!(scratch.clusters().iter().map(|names| names.split(' ').count()).collect::<Vec<_>>(), [300]);
}

#[test]
fn edges_and_signatures_do_not_depend_on_the_batches_before_there_is_a_model() {
    let ([whole, stepwise], items) = ([(); 2].map(|()| store(Descriptor::Hsv712)), groups(6, 3));
    insert(&whole, &items);
    items.chunks(7).for_each(|items| insert(&stepwise, items));
    let [whole, stepwise] = [&whole, &stepwise].map(|scratch| scratch.read().unwrap());
    assert_eq!(whole.edges().unwrap().len(), 6 * 3);
    assert_eq!(whole.edges().unwrap(), stepwise.edges().unwrap());

    let signature = whole.signature("2-1").unwrap().unwrap();
    assert_eq!(Some(&signature), stepwise.signature("2-1").unwrap().as_ref());
    assert!((0..3).all(|row| signature.rows.contains(&row)) && signature.rows.iter().all(|&row| row < 3));
    assert!((0..100).all(|rank| signature.ranks.contains(&rank)));
}

#[test]
fn a_copy_that_is_marked_as_different_takes_no_place_among_the_top() {
    let scratch = store(Descriptor::Hsv712);
    insert(&scratch, &groups(6, 3));
    let best = |top| scratch.read().unwrap().search_item("2-0").top(top).run().unwrap();
    let before = best(2);
    scratch.change(|batch| batch.mark("2-0", &before[0].name, crate::Verdict::Different));
    assert_eq!(best(1), before[1..]);
}

#[test]
fn blank_videos_match_nothing_and_the_sharper_copy_is_kept() {
    for descriptor in [Descriptor::Hsv712, Descriptor::Rgb8] {
        let (scratch, dimension) = (store(descriptor), descriptor.space().dimension);
        let solid = Vec::from_iter((0..dimension).map(|bin| f32::from(bin % 178 == 0)));
        let footage = histograms(&mut Random::new(2), dimension, 60, 1)[0].floats().numbers().to_vec();
        let [black, other_black] = [1, 2].map(|width| video(descriptor, solid.clone(), width));
        let [small, large] = [100, 200].map(|width| video(descriptor, footage.clone(), width));
        scratch.add(&[("black", &black), ("other", &other_black), ("a", &small), ("b", &large)]);

        let snapshot = scratch.read().unwrap();
        assert!(matches!(snapshot.search(&black).run(), Err(Error::BlankQuery)));
        assert_eq!(matching(&snapshot.search(&small).run().unwrap()), ["a", "b"]);
        assert_eq!(snapshot.search(&small).measure(Measure::Chamfer).run().unwrap().len(), 2);
        assert_eq!(scratch.clusters(), ["a b"]);
        let cluster = snapshot.clusters().unwrap().remove(0);
        assert_eq!((cluster.keep().item.name.to_string(), cluster.gain_bytes()), ("b".into(), 100));
    }
}

#[test]
fn too_few_frames_for_the_test_match_only_their_own_file() {
    let (scratch, mut random) = (store(Descriptor::Rgb8), Random::new(3));
    let [still, brief, long] = [1, 10, 60].map(|frames| {
        video(Descriptor::Rgb8, histograms(&mut random, 8, frames, 1)[0].floats().numbers().to_vec(), 1)
    });
    scratch.add(&[("still", &still), ("brief", &brief), ("long", &long)]);
    let snapshot = scratch.read().unwrap();
    for (name, query) in [("still", &still), ("brief", &brief), ("long", &long)] {
        assert_eq!(snapshot.search(query).run().unwrap().len(), 1);
        let hits = snapshot.search(query).near_misses(true).run().unwrap();
        assert_eq!((hits.len(), matching(&hits)), (3, vec![name.to_owned()]));
    }
    assert!(scratch.clusters().is_empty());
}
