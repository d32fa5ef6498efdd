//! A store's columns, index files and catalog entries.
//!
//! The first byte picks one of the stores' files and what is done with the store. Each four bytes after it
//! are an edit: three for the place, and the new byte.

#![no_main]

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use simdb::{Content, Db, Occurrence, PointSet, Result, Space, Verdict};
use simdb_fuzz::{scratch, start, video};

struct File {
    store: usize,
    name: String,
    bytes: Vec<u8>,
    /// The offsets that an edit can change.
    places: Vec<usize>,
}

static FILES: LazyLock<Vec<File>> = LazyLock::new(|| {
    let set =
        |number: usize| PointSet::from_rows(&[[number as f32, 1.0], [0.5, 2.0]])?.with_times([0.0, 1.0]);
    let sets = files_of(0, Space::euclidean(2), 0, |number| set(number).unwrap().into());
    // 256 contents close a block, which makes a model and a segment.
    let frame_count = |number| if number < 4 { 3 } else { 1 };
    let videos =
        files_of(1, Space::video(), 256, |number| video(number % 2, number, frame_count(number)).into());
    sets.into_iter().chain(videos).collect()
});

fn files_of(store: usize, space: Space, dead_count: usize, content: impl Fn(usize) -> Content) -> Vec<File> {
    let folder = scratch();
    let db = Db::create(folder.path(), space).unwrap();
    let mut batch = db.write().unwrap();
    for number in 0..5 + dead_count {
        batch
            .replace(Occurrence::new(number.min(4).to_string()).with("label", "a"), content(number))
            .unwrap();
    }
    batch.remove("4").unwrap();
    batch.mark("0", "1", Verdict::Different).ok();
    batch.commit().unwrap();
    drop(db);
    let file = |entry: fs::DirEntry| {
        let (name, bytes) = (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap());
        let places = if name == "catalog.redb" { entries_in(&bytes) } else { (0..bytes.len()).collect() };
        File { store, name, bytes, places }
    };
    let mut files: Vec<_> = fs::read_dir(folder.path()).unwrap().map(|entry| file(entry.unwrap())).collect();
    files.retain(|file| !file.places.is_empty());
    files.sort_by(|a, b| a.name.cmp(&b.name));
    files
}

/// The keys and values in the leaves of simdb's tables. redb's own structures are left alone: it trusts
/// them, and only the pages' checksums, which the tests of flipped bits try, keep damage from it.
fn entries_in(catalog: &[u8]) -> Vec<usize> {
    let leaf = |start: usize| -> Option<Range<usize>> {
        let [1, _, low, high, ends @ ..] = catalog.get(start..start + 4096)? else { return None };
        let count = usize::from(u16::from_le_bytes([*low, *high]));
        let end_of = |index: usize| Some(u32::from_le_bytes(*ends.get(4 * index..)?.first_chunk()?) as usize);
        let (first, end) = (start + 4 + 8 * count, start + end_of((2 * count).checked_sub(1)?)?);
        // Our keys start with a table's number, where redb's have names, and our values end in a checksum.
        let is_ours = end <= start + 4096 && *catalog.get(first)? < 64 && catalog[..end].ends_with(&[0; 4]);
        is_ours.then_some(first..end)
    };
    (512..catalog.len()).step_by(4100).filter_map(leaf).flatten().collect()
}

fn read(path: &Path) -> Result<()> {
    let snapshot = Db::open(path)?.read()?;
    snapshot.info().ok();
    snapshot.items().try_for_each(|item| snapshot.content(item?.name).map(drop))
}

fn search(path: &Path) -> Result<()> {
    let snapshot = Db::open(path)?.read()?;
    snapshot.clusters().ok();
    snapshot.search_item("2").run().map(drop)
}

fn write(path: &Path) -> Result<()> {
    let db = Db::open(path)?;
    let mut batch = db.write()?;
    batch.remove("0")?;
    batch.commit()
}

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    (0..8 * FILES.len()).map(|choice| vec![choice as u8, 200, 1, 0, 1])
}

fuzz_target!(init: start(seeds()), |bytes: &[u8]| {
    let Some((&choice, edits)) = bytes.split_first() else { return };
    let (chosen, folder) = (&FILES[usize::from(choice / 8) % FILES.len()], scratch());
    let mut edited = chosen.bytes.clone();
    for &[low, middle, high, byte] in edits.as_chunks().0 {
        edited[chosen.places[u32::from_le_bytes([low, middle, high, 0]) as usize % chosen.places.len()]] = byte;
    }
    for file in FILES.iter().filter(|file| file.store == chosen.store) {
        fs::write(folder.path().join(&file.name), if file.name == chosen.name { &edited } else { &file.bytes }).unwrap();
    }
    // A search for a video takes many times longer than the rest.
    match choice % 8 {
        0 => search(folder.path()),
        1..4 => read(folder.path()),
        4 | 5 => write(folder.path()),
        _ => Db::verify(folder.path()).map(drop),
    }
    .ok();
});
