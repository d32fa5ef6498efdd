use super::{Bench, change};
use crate::db::tests::fixtures::{VIDEOS, video};
use crate::db::tests::listed;
use crate::db::tests::ordeal::prepared;
use crate::db::{ClusterOptions, Db, Error, Verdict};
use crate::points::Space;

/// `0` and `1` were different and are the same, and `2`, `0` and `2` were chosen in turn. More was taken back.
fn decided() -> Bench {
    let bench = Bench::new(&VIDEOS);
    bench.change(|batch| {
        batch.mark("1", "0", Verdict::Same)?;
        batch.mark("0", "1", Verdict::Different)?;
        ["0", "2", "1"].into_iter().try_for_each(|name| batch.keep(name))
    });
    bench.change(|batch| batch.undo_mark("1", "0").and_then(|_| batch.undo_keep("1")));
    bench
}

fn take_all_back(db: &Db) {
    let clusters = || listed(&db.read().unwrap().clusters().unwrap());
    assert_eq!(clusters(), ["0 1 2 3"]);
    for name in ["2", "0", "2"] {
        let cluster = db.read().unwrap().cluster_of("0", &ClusterOptions::default()).unwrap().unwrap();
        assert!(cluster.keep().item.name == name && cluster.keep().is_chosen);
        assert_eq!(cluster.members.iter().filter(|member| member.is_chosen).count(), 1);
        change(db, |batch| batch.undo_keep(name));
    }
    for left in [Some(Verdict::Different), None] {
        change(db, |batch| batch.undo_mark("0", "1").map(|now| assert_eq!(now, left)));
        assert_eq!(db.read().unwrap().verdict("1", "0").unwrap(), left);
        assert_eq!(clusters(), ["0 2", "1 3"]);
    }
    let mut batch = db.write().unwrap();
    assert!(matches!(batch.undo_mark("0", "1"), Err(Error::NothingToUndo(_))));
    assert!(matches!(batch.undo_keep("2"), Err(Error::NothingToUndo(_))));
}

#[test]
fn earlier_decisions_come_back_after_any_rebuild() {
    let rebuilds: [fn(&Bench); 3] = [
        |_| (),
        |bench| _ = bench.db().compact().unwrap(),
        |bench| {
            bench.delete("catalog");
            bench.repair();
        },
    ];
    for rebuild in rebuilds {
        let bench = decided();
        rebuild(&bench);
        take_all_back(&bench.db());
        assert_eq!(bench.verify().damage, []);
    }
    let merged = Bench::new(&prepared(Space::video(), |_| Ok(()))).db();
    assert_eq!(merged.merge(&decided().db().read().unwrap()).unwrap().decisions, 4);
    take_all_back(&merged);
}

#[test]
fn a_verdict_regroups_at_once_and_leaves_a_backlog_to_its_owner() {
    let db = Bench::new(&VIDEOS).db();
    let mut batch = db.write().unwrap();
    batch.insert("4", video(4)).unwrap();
    batch.commit_deferred().unwrap();

    // Whoever maintains the store holds this.
    let lock = db.shared.store.try_lock().unwrap().unwrap();
    change(&db, |batch| batch.mark("4", "3", Verdict::Same));
    let snapshot = db.read().unwrap();
    assert_eq!(listed(&snapshot.clusters().unwrap()), ["0 2", "1 3 4"]);
    assert_eq!(snapshot.info().unwrap().pending, 1);

    drop(lock);
    db.maintain().unwrap();
    assert_eq!(db.read().unwrap().verdict("3", "4").unwrap(), Some(Verdict::Same));
}
