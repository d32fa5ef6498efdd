use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;

use super::{Bench, change};
use crate::db::tests::answers::answers;
use crate::db::tests::fixtures::{INDEXED, set, sets};
use crate::db::tests::ordeal::STORE;
use crate::db::{CareStage, Error};
use crate::store::StoreError;

const COPY: &str = "/backups/monday";

#[test]
fn a_backup_has_one_commit_whatever_happens_to_the_store_meanwhile() {
    let bench = Bench::new(&INDEXED);
    let (db, expected, once) = (bench.db(), answers(&bench.db()).unwrap(), Mutex::new(Some(())));
    let copied = db.backup_with(COPY, |_| {
        if once.lock().unwrap().take().is_some() {
            change(&db, |batch| batch.remove("1"));
            db.compact().unwrap();
        }
        ControlFlow::Continue(())
    });
    assert_eq!(copied.unwrap().items, 4);
    assert_eq!(answers(&bench.open(COPY).unwrap()).unwrap(), expected);
    assert_ne!(answers(&db).unwrap(), expected);
}

#[test]
fn a_backup_writes_only_into_an_empty_folder() {
    let bench = Bench::new(&sets(2));
    let (db, before) = (bench.db(), bench.files());
    assert!(matches!(db.backup(STORE), Err(Error::Store(StoreError::Exists(_)))));
    assert!(matches!(db.backup("/archive"), Err(Error::Store(StoreError::NotAStore(_)))));
    assert_eq!((bench.files(), bench.names("/archive").len()), (before, 1));

    db.backup(COPY).unwrap();
    change(&bench.open(COPY).unwrap(), |batch| batch.insert("new", set(9, 1)));
    // Columns without their catalog are a damaged store, and not what an interrupted backup leaves.
    bench.0.shared().remove(&Path::new(COPY).join("catalog.redb")).unwrap();
    assert!(matches!(db.backup(COPY), Err(Error::Store(StoreError::DamagedCatalog { .. }))));
}

#[test]
fn a_backup_that_fails_leaves_nothing() {
    let bench = Bench::new(&sets(6));
    let cancelled = bench.db().backup_with(COPY, |it| match it.stage {
        CareStage::Checking => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    assert!(matches!(cancelled, Err(Error::Cancelled)) && bench.names(COPY).is_empty());

    bench.0.set_room(Some(1000));
    assert!(matches!(bench.db().backup(COPY), Err(Error::NoRoom { .. })) && bench.names(COPY).is_empty());

    bench.0.set_room(None);
    bench.edit("points", |bytes| bytes[500] ^= 1);
    assert!(matches!(bench.db().backup(COPY), Err(Error::BadCopy { .. })) && bench.names(COPY).is_empty());
}
