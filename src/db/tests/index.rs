use std::fs;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::{Scratch, matching, remuxed};
use crate::db::tables::{COMMON, MATCHES, SEATS, TALLIES, WITNESSES};
use crate::db::{Db, Error};
use crate::picture::Video;
use crate::picture::synthetic::Clip;
use crate::store::{StoreError, encode};

const SOURCES: u32 = 12;

/// Enough videos for three blocks and a tail: one closed by its count, and two by long blank videos, the
/// first of which makes the model due again. Each source comes early, in the middle and late.
static VIDEOS: LazyLock<Vec<Video>> = LazyLock::new(|| {
    let black = Clip::black(10.0).video();
    let long = Video::new(black.facts().clone(), black.thumbnails().repeat(280)).unwrap();
    let video = |number: u32| match (number % 9, source(number / 9 % SOURCES), number / 9 / SOURCES) {
        _ if [280, 300].contains(&number) => remuxed(&long, number, |_| ()),
        (0, source, 0) => source.video(),
        (0, source, 1) => source.mirrored().video(),
        (0, source, _) => source.excerpt(3.0, 3.0).video(),
        _ => Clip::moving(1000 + number, 0.3).video(),
    };
    (0..9 * SOURCES * 3).into_par_iter().map(video).collect()
});

static WHOLE: LazyLock<Outcome> = LazyLock::new(|| outcome(&filled(VIDEOS.len(), 2)));

/// A third of them have one intro.
fn source(seed: u32) -> Clip {
    Clip::moving(if seed.is_multiple_of(3) { 99 } else { 100 + seed }, 3.0).then(&Clip::moving(seed, 3.0))
}

fn insert(db: &Db, first: usize, videos: &[Video]) {
    let mut batch = db.write().unwrap();
    for (number, video) in (first..).zip(videos) {
        batch.insert(number.to_string(), video.clone()).unwrap();
    }
    batch.commit_deferred().unwrap();
}

fn filled(batch_size: usize, threads: usize) -> Scratch {
    let (store, pool) = (Scratch::new(), ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for (batch, videos) in VIDEOS.chunks(batch_size).enumerate() {
        insert(&store, batch * batch_size, videos);
        pool.install(|| store.maintain()).unwrap();
    }
    store
}

/// All that maintenance has derived: the catalog's part, and the files in the folder.
type Outcome = (Vec<u8>, Vec<(String, Vec<u8>)>);

fn outcome(db: &Db) -> Outcome {
    let snapshot = db.read().unwrap();
    let (view, state) = (&snapshot.view, snapshot.index_state().unwrap());
    let tables = (
        view.scan(MATCHES, &()).unwrap(),
        view.scan(COMMON, &()).unwrap(),
        view.scan(WITNESSES, &()).unwrap(),
    );
    let mut tallies = view.scan(TALLIES, &()).unwrap();
    // That names a commit, and so depends on the batches.
    tallies.iter_mut().for_each(|(_, tally)| tally.changed_at = 0);
    let tables = (tables, view.scan(SEATS, &()).unwrap(), tallies);
    let names =
        fs::read_dir(db.path()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| name.ends_with(".col")).collect();
    names.sort();
    assert_eq!(names.len(), view.files().count(), "{names:?} has a file that was not swept");
    names.retain(|name| state.file_names().contains(name));
    let files = names.into_iter().map(|name| (name.clone(), fs::read(db.path().join(name)).unwrap()));
    (encode(&(tables, &state)).unwrap(), files.collect())
}

#[test]
fn batch_sizes_and_threads_change_no_byte() {
    assert!(outcome(&filled(5, 1)) == *WHOLE);
    assert!(outcome(&filled(64, 3)) == *WHOLE);
}

#[test]
fn maintenance_resumes_after_any_cancellation_and_beside_another_maintainer() {
    let store = Scratch::new();
    insert(&store, 0, &VIDEOS);
    for stop_at in [1, 256, 270] {
        let first = store.read().unwrap().index_state().unwrap().matched;
        let calls_past = std::sync::atomic::AtomicU32::new(0);
        let outcome = store.maintain_with(|progress| {
            assert_eq!(progress.total, VIDEOS.len() as u64 - u64::from(first));
            // The calls after the 256th video come from building its segment.
            let is_past = progress.done + u64::from(first) >= stop_at;
            let stops = is_past && calls_past.fetch_add(1, std::sync::atomic::Ordering::Relaxed) > 5;
            if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert!(matches!(outcome, Err(Error::Cancelled)));
    }
    assert_eq!(store.read().unwrap().info().unwrap().pending, VIDEOS.len() as u64 - 256);

    let other = Db::open(store.path()).unwrap();
    [&store.db, &other].into_par_iter().for_each(|db| db.maintain().unwrap());
    assert!(outcome(&store) == *WHOLE);
}

#[test]
fn the_index_finds_what_an_exhaustive_search_does() {
    let store = Scratch::new();
    insert(&store, 0, &VIDEOS[..270]);
    store.maintain().unwrap();
    let before_relearning = store.read().unwrap();
    insert(&store, 270, &VIDEOS[270..]);
    store.maintain().unwrap();
    assert_eq!(store.clusters().len(), SOURCES as usize);

    let snapshot = store.read().unwrap();
    let info = snapshot.info().unwrap();
    assert_eq!((info.segments, info.unindexed, info.pending), (2, 23, 0));
    for seed in 0..SOURCES {
        let query = source(seed).copy(1).video();
        let indexed = snapshot.search(&query).run().unwrap();
        assert_eq!(matching(&indexed).len(), 3);
        assert!(seed >= 3 || indexed == snapshot.search(&query).exhaustive(true).run().unwrap());
        // Its files are deleted by now.
        assert!(matching(&before_relearning.search(&query).run().unwrap()).len() >= 2);
    }

    let files = snapshot.index_state().unwrap().file_names();
    let (path, query) = (store.path().to_owned(), source(0).video());
    drop((snapshot, before_relearning, store.db));
    for name in files {
        let sound = fs::read(path.join(&name)).unwrap();
        let mut flipped = sound.clone();
        flipped[sound.len() - 16] ^= 1;
        fs::write(path.join(&name), flipped).unwrap();
        let snapshot = Db::open(&path).unwrap().read().unwrap();
        match snapshot.search(&query).run() {
            Err(Error::Store(StoreError::Damaged { path, .. })) => assert!(path.ends_with(&name)),
            other => panic!("{name}: {other:?}"),
        }
        drop(snapshot);
        fs::write(path.join(&name), sound).unwrap();
    }
}
