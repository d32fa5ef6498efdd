//! The stores in `tests/format-1/` were written by release 0.1.0. Every later version must pass these tests,
//! with those files as they are. A new kind of record, or a new table, needs one more store beside them.

mod answers;
mod bundle;
mod crawl;
mod recipes;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use self::answers::{answers, assert_same, notes};
use self::bundle::{Bundle, FOLDER};
use super::format::records;
use super::remuxed;
use crate::db::segments::STEMS;
use crate::db::{Content, Db, Result};
use crate::store::{FileEntry, Table};

/// Gives `check` a copy of each store, and what it said when it was written: its answers, and its notes.
fn each_store(check: impl Fn(&Path, &str, &str) -> Result<()>) {
    for bundle in Bundle::all() {
        eprintln!("checking {}", bundle.name);
        check(&bundle.store(), &bundle.answers, &bundle.notes).unwrap();
        assert_eq!(Db::verify(bundle.store()).unwrap().damage, []);
    }
}

#[test]
fn each_store_gives_its_recorded_answers() {
    each_store(|store, recorded, recorded_notes| {
        let snapshot = Db::open(store)?.read()?;
        assert_same(&answers(&snapshot)?, recorded);
        assert_same(&notes(&snapshot)?, recorded_notes);
        Ok(())
    });
}

#[test]
fn each_store_gives_them_after_compaction() {
    each_store(|store, recorded, recorded_notes| {
        let db = Db::open(store)?;
        db.compact()?;
        assert_same(&answers(&db.read()?)?, recorded);
        assert_same(&notes(&db.read()?)?, recorded_notes);
        Ok(())
    });
}

#[test]
fn each_store_gives_them_after_a_repair_without_its_catalog() {
    each_store(|store, recorded, _| {
        fs::remove_file(store.join("catalog.redb")).unwrap();
        assert_eq!(Db::repair(store)?.losses, []);
        assert_same(&answers(&Db::open(store)?.read()?)?, recorded);
        Ok(())
    });
}

#[test]
fn each_store_takes_a_new_copy_of_an_old_item() {
    each_store(|store, _, _| {
        let db = Db::open(store)?;
        let mut batch = db.write()?;
        let copy: Content = match batch.content("a")? {
            Content::Points(set) => {
                let later = Vec::from_iter(set.times().unwrap().iter().map(|time_s| time_s + 9.0));
                set.with_times(later)?.into()
            }
            Content::Video(video) => match video.histograms() {
                Some(set) => recipes::coloured(db.space(), set.clone(), "new").into(),
                None => remuxed(&video, 1000, |_| ()).into(),
            },
        };
        batch.insert("new", copy)?;
        batch.commit()?;
        let is_new = |name: &str| name == "new";
        let clusters = super::listed(&db.read()?.clusters()?);
        let joined = clusters.iter().find(|names| names.split(' ').any(is_new));
        assert!(joined.is_some_and(|names| names.split(' ').any(|name| name == "a")), "{clusters:?}");
        Ok(())
    });
}

/// The numbers in each `start`NUMBER`)` of the library's own code.
fn declared(path: &Path, start: &str) -> BTreeSet<u32> {
    match fs::read_dir(path) {
        _ if path.file_stem().is_some_and(|stem| stem == "tests") => BTreeSet::new(),
        Ok(entries) => entries.flat_map(|entry| declared(&entry.unwrap().path(), start)).collect(),
        Err(_) => {
            let text = fs::read_to_string(path).unwrap();
            let calls = text.split("\nmod tests {").next().unwrap().split(start).skip(1);
            calls.filter_map(|call| call.split(')').next()?.parse().ok()).collect()
        }
    }
}

#[test]
fn the_stores_have_every_kind_of_file_record_and_table() {
    let (mut stems, mut kinds, mut tables) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for bundle in Bundle::all() {
        let view = &Db::open(bundle.store()).unwrap().read().unwrap().view;
        for FileEntry { name, .. } in view.files() {
            stems.extend(FileEntry::stem_of(name).map(String::from));
            kinds.extend(records(&fs::read(bundle.store().join(name)).unwrap()).iter().map(|it| it.0));
        }
        // An entry shows even if it is not of this type, as an error.
        let has_entries = |&number: &u8| view.stream(Table::<(), ()>::new(number), &()).next().is_some();
        tables.extend((0..=u8::MAX).filter(has_entries).map(u32::from));
    }
    let layers = ["src/store", "src/db"].map(|layer| PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(layer));
    let all = |start| BTreeSet::from_iter(layers.iter().flat_map(|layer| declared(layer, start)));
    assert_eq!((kinds, tables), (all("= Kind("), all("Table::new(")));
    assert!(STEMS.iter().all(|&stem| stems.contains(stem)), "{stems:?}");
}

/// `cargo test --lib frozen::write -- --ignored` writes each store that has a recipe and no file yet.
#[test]
#[ignore = "it writes into the repository"]
fn write() {
    let written = recipes::ALL.iter().filter(|(name, recipe)| Bundle::write(name, *recipe)).count();
    assert!(written > 0, "all stores are in {FOLDER} already, and none is ever replaced");
}
