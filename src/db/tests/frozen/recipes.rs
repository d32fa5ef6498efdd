//! How the frozen stores were made. Each has the items `a` and `b`, which are copies.

use std::path::Path;

use super::super::fixtures::{add_dead, fill_block};
use super::super::remuxed;
use crate::db::{Batch, Db, Occurrence, Redundancy, Result, Verdict};
use crate::picture::synthetic::Clip;
use crate::picture::{Descriptor, Region, Video, VideoFacts};
use crate::points::fixtures::noise;
use crate::points::{ContentHash, Coordinates, Element, Metric, PointSet, Random, Space};

pub(super) type Recipe = fn(&Path) -> Result<Db>;

pub(super) const ALL: [(&str, Recipe); 7] = [
    ("videos", videos),
    ("hsv712", |path| colours(path, Descriptor::Hsv712)),
    ("rgb8", |path| colours(path, Descriptor::Rgb8)),
    ("f32", |path| sets(path, Element::F32, Metric::L2)),
    ("f16", |path| sets(path, Element::F16, Metric::L1)),
    ("i8", embeddings),
    ("recordings", recordings),
];

/// The file that one set is said to have come from.
pub(super) const TABLE: &str = "/format-1/sets.csv";

fn change(db: &Db, changes: impl FnOnce(&mut Batch) -> Result<()>) -> Result<()> {
    let mut batch = db.write()?;
    changes(&mut batch)?;
    batch.commit()
}

fn labelled(name: &str) -> Occurrence {
    Occurrence::new(name).with("bool", true).with("int", -70_000).with("float", 0.1).with("text", "é 007")
}

fn videos(path: &Path) -> Result<Db> {
    let db = Db::create(path, Space::video())?;
    let (film, intro) = (Clip::moving(1, 5.0), Clip::moving(2, 2.5));
    let (a, other) = (film.video(), Clip::moving(3, 2.0).video());
    let framed = film.mirrored().inside(&Clip::black(5.0), Region { left: 0.2, right: 0.8, ..Region::WHOLE });
    change(&db, |batch| {
        batch.insert(labelled("a"), a.clone())?;
        batch.insert(&b"caf\xe9"[..], a.clone())?;
        batch.insert("b", framed.video())?;
        batch.insert("c", remuxed(&a, 0, |facts| (facts.has_sound, facts.partial) = (true, true)))?;
        batch.insert("d", Clip::still(4, 1.0).video())?;
        batch.insert("excerpt", film.excerpt(1.0, 3.0).video())?;
        (0..3).try_for_each(|n| {
            batch.insert(format!("show-{n}"), intro.then(&Clip::moving(10 + n, 2.5)).video())
        })?;
        (0..6).try_for_each(|n| batch.insert(format!("crowd-{n}"), remuxed(&other, n, |_| ())))
    })?;
    super::crawl::add(&db)?;
    fill_block(&db)?;
    change(&db, |batch| {
        batch.insert("unindexed", Clip::still(5, 1.0).video())?;
        batch.mark("a", "c", Verdict::Same)?;
        batch.mark("a", "c", Verdict::Different)?;
        batch.undo_mark("a", "c")?;
        batch.mark("b", "d", Verdict::Different)?;
        batch.mark("a", "b", Verdict::Different)?;
        batch.undo_mark("a", "b")?;
        batch.keep("b")?;
        batch.keep("c")?;
        batch.undo_keep("c")?;
        batch.set_retired("crowd-1", true)?;
        batch.set_retired("crowd-2", true)?;
        batch.set_retired("crowd-2", false)?;
        let hashes = [batch.content("b")?.hash(), a.facts().hash];
        batch.set_redundancy(hashes, 4, Redundancy::OtherSound)
    })?;
    // This leaves videos to be matched again.
    let mut batch = db.write()?;
    batch.remove("crowd-0")?;
    batch.commit_deferred()?;
    Ok(db)
}

pub(super) fn coloured(space: &Space, set: PointSet, file: &str) -> Video {
    Video::of_histograms(VideoFacts::new(ContentHash::of(file.as_bytes()), 1.0), space, set).unwrap()
}

fn colours(path: &Path, descriptor: Descriptor) -> Result<Db> {
    let db = Db::create(path, descriptor.space())?;
    let (dimension, frames) = (db.space().dimension, if descriptor == Descriptor::Rgb8 { 60 } else { 3 });
    let bins = dimension.min(178);
    // Four equal bins in each histogram, which compresses well.
    let video = |first_bin: usize, frames: usize, file: &str| {
        let is_full = |at: usize| (at % bins + bins - first_bin + at / dimension % 2) % bins < 4;
        let set = PointSet::from_flat(
            (0..frames * dimension).map(|at| f32::from(is_full(at)) / 4.0).collect(),
            dimension,
        );
        let times_s = Vec::from_iter((0..frames).map(|frame| frame as f32 / 25.0));
        coloured(db.space(), set.and_then(|set| set.with_times(times_s)).unwrap(), file)
    };
    change(&db, |batch| {
        batch.insert(labelled("a"), video(0, frames, "a"))?;
        batch.insert("b", video(0, frames, "b"))?;
        batch.insert("c", video(bins / 2, frames, "c"))
    })?;
    if descriptor == Descriptor::Hsv712 {
        add_dead(&db, (0..256).map(|number| video(20 + number % 8 * 6, 1, &number.to_string())))?;
        db.maintain()?;
    }
    Ok(db)
}

/// Enough for a tree of places with more than one node.
fn sets(path: &Path, element: Element, metric: Metric) -> Result<Db> {
    let db = Db::create(path, Space { element, metric, tag: "gestures/2".into(), ..Space::euclidean(2) })?;
    let set =
        |x: f32| PointSet::from_rows(&[[x, 0.0], [x, 1.0], [x + 0.5, 3.0]])?.into_element(element, metric);
    change(&db, |batch| {
        batch.insert(labelled("a"), set(0.0)?.with_times([0.0, 0.5, 2.0])?)?;
        [("b", 0.25), ("c", 40.0), ("d", 40.5), ("e", 90.0)]
            .into_iter()
            .try_for_each(|(name, x)| batch.insert(name, set(x)?))?;
        batch.mark("a", "b", Verdict::Same)?;
        let mut coordinates = Coordinates::default();
        coordinates.arrange(&["x".into(), "y".into()], [])?;
        batch.set_coordinates(&coordinates)?;
        batch.insert(format!("{TABLE}#1"), set(-70.0)?)?;
        batch.set_member_count(&TABLE.into(), 1)
    })?;
    change(&db, |batch| {
        let count = if element == Element::F32 { 256 } else { 2 };
        (0..count).try_for_each(|number| batch.replace("e", set(100.0 + number as f32)?))?;
        batch.set_metadata("c", labelled("c").metadata)
    })?;
    Ok(db)
}

/// Enough timed points, in enough directions, for an inverted file. Long runs of one point compress well.
fn embeddings(path: &Path) -> Result<Db> {
    const DIMENSION: usize = 20;
    let (element, metric) = (Element::I8, Metric::Cosine);
    let db = Db::create(path, Space { element, metric, ..Space::euclidean(DIMENSION) })?;
    let set = |seed: u64, count: usize, run: usize, step_s: f32| {
        let points = noise(&mut Random::new(seed), count * DIMENSION);
        let rows = Vec::from_iter(points.chunks(DIMENSION).flat_map(|point| vec![point; run]));
        let times_s = Vec::from_iter((0..rows.len()).map(|row| row as f32 * step_s));
        PointSet::from_rows(&rows)?.into_element(element, metric)?.with_times(times_s)
    };
    let long = |batch: &mut Batch, seed: u64| batch.insert(seed.to_string(), set(seed, 16, 64, 1.0 / 512.0)?);
    change(&db, |batch| {
        (1..=16).try_for_each(|seed| long(batch, seed))?;
        batch.insert(labelled("a"), set(0, 16, 1, 1.0)?)?;
        batch.insert("b", set(0, 16, 1, 1.25)?)?;
        // It starts as they do, and only the inverted file can tell.
        batch.insert("c", set(0, 48, 1, 1.0)?)?;
        (17..=32).try_for_each(|seed| long(batch, seed))
    })?;
    Ok(db)
}

/// Timed sets of so many numbers are matched as videos are.
fn recordings(path: &Path) -> Result<Db> {
    const DIMENSION: usize = 64;
    let (element, metric) = (Element::I8, Metric::Cosine);
    let db = Db::create(path, Space { element, metric, ..Space::euclidean(DIMENSION) })?;
    let set = |seed: u64, count: usize, start_s: f32| {
        let set = PointSet::from_flat(noise(&mut Random::new(seed), count * DIMENSION), DIMENSION)?;
        let times_s = Vec::from_iter((0..count).map(|row| start_s + row as f32 / 2.0));
        set.into_element(element, metric)?.with_times(times_s)
    };
    change(&db, |batch| {
        (1..=16).try_for_each(|seed| batch.insert(seed.to_string(), set(seed, 6, 0.0)?))?;
        batch.insert(labelled("a"), set(0, 30, 0.0)?)?;
        batch.insert("b", set(0, 30, 1.0)?)?;
        batch.insert("c", set(0, 12, 0.0)?)
    })?;
    Ok(db)
}
