//! Files that are each sound, and do not belong together.

use super::{Bench, change, item_names};
use crate::db::Error;
use crate::db::tests::answers::answers;
use crate::db::tests::fixtures::set;
use crate::db::tests::ordeal::{STORE, prepared};
use crate::points::Space;
use crate::store::StoreError;

/// Stores of one `count` differ only in their points.
fn store(spacing: usize, count: usize) -> Bench {
    Bench::new(&prepared(Space::euclidean(2), |db| {
        change(db, |batch| {
            (0..count).try_for_each(|it| batch.insert(it.to_string(), set((it + 1) * spacing, 2)))
        });
        Ok(())
    }))
}

#[test]
fn the_catalog_of_another_store_costs_no_item() {
    for count in [1, 3, 5, 9] {
        let bench = store(1, 5);
        let (expected, column) = (answers(&bench.db()).unwrap(), bench.bytes("points"));
        bench.put("catalog.redb", &store(100, count).bytes("catalog"));
        assert!(bench.open(STORE).is_err_and(|error| error.to_string().contains("simdb repair")), "{count}");
        assert_eq!(bench.bytes("points"), column);
        assert_eq!(bench.verify().damage[0].path, bench.path("catalog"), "{count}");
        assert_eq!(bench.repair().losses, []);
        assert_eq!(answers(&bench.db()).unwrap(), expected, "{count}");
    }
}

#[test]
fn an_index_file_of_another_store_gives_no_answer() {
    let (bench, other) = (store(1, 300), store(7, 300));
    assert_eq!(bench.bytes("places").len(), other.bytes("places").len());
    assert!(bench.bytes("places") != other.bytes("places"));
    bench.edit("places", |bytes| *bytes = other.bytes("places"));
    let outcome = bench.db().read().unwrap().search(&set(7, 2)).top(1).run();
    assert!(
        matches!(outcome, Err(Error::Store(StoreError::Damaged { path, .. })) if path == bench.path("places"))
    );
    assert_eq!(bench.verify().damage[0].path, bench.path("places"));
    assert_eq!((bench.repair().losses, item_names(&bench.db()).len()), (vec![], 300));
}
