//! A user's own files in the store's folder, with names like simdb's.

use std::path::Path;

use super::{Bench, item_names};
use crate::db::Error;
use crate::db::tests::fixtures::{VIDEOS, fill_block, sets};
use crate::db::tests::ordeal::STORE;
use crate::store::StoreError;

const TEXT: &[u8] = b"written by someone else";

#[test]
fn they_outlast_compaction_and_repair() {
    let bench = Bench::new(&sets(2));
    let names = ["lists-0009.col", "model-7.col", "points-2024.col", "damaged-1/letter.txt", "damaged-2"];
    let paths = names.map(|name| bench.put(name, TEXT));
    assert!(bench.db().compact().unwrap().left_behind.is_empty());
    bench.edit("catalog", Vec::clear);
    assert_eq!(bench.repair().set_aside, [Path::new(STORE).join("damaged-3")]);
    assert_eq!(item_names(&bench.db()), ["0", "1"]);
    assert!(paths.iter().all(|path| bench.0.bytes_of(path) == TEXT));
}

#[test]
fn one_in_the_place_of_the_next_generation_is_named_and_stays() {
    for name in ["rebuilding", "rebuilding/letter.txt", "rebuilding/points-0001.col"] {
        let bench = Bench::new(&sets(2));
        let path = bench.put(name, TEXT);
        assert!(matches!(bench.db().compact(), Err(Error::Store(StoreError::InTheWay(_)))), "{name}");
        assert_eq!(bench.repair().damage, []);
        assert_eq!(bench.0.bytes_of(&path), TEXT);
    }
}

#[test]
fn so_is_one_in_the_place_of_the_index() {
    let bench = Bench::new(&VIDEOS);
    let path = bench.put("model-0001.col", TEXT);
    let error = fill_block(&bench.db()).and_then(|()| bench.db().maintain()).unwrap_err();
    assert!(error.to_string().contains("model-0001.col is not simdb's"), "{error}");
    assert_eq!(bench.0.bytes_of(&path), TEXT);
    bench.delete("model");
    bench.db().maintain().unwrap();
}

#[test]
fn a_backup_does_not_go_into_the_store() {
    let bench = Bench::new(&sets(2));
    for name in ["rebuilding", "backups/monday"] {
        let outcome = bench.db().backup(Path::new(STORE).join(name));
        assert!(matches!(outcome, Err(Error::Store(StoreError::Nested { .. }))), "{name}");
    }
    assert_eq!(bench.names(STORE).len(), 3);
}
