use std::ops::ControlFlow;

use super::{Bench, change, item_names};
use crate::db::tests::answers::answers;
use crate::db::tests::fixtures::{VIDEOS, set, sets, video};
use crate::db::tests::listed;
use crate::db::tests::ordeal::prepared;
use crate::db::{Batch, Db, Error, Merger, Occurrence, Result, Verdict};
use crate::points::Space;

fn store(space: Space, fill: impl FnOnce(&mut Batch) -> Result<()>) -> Db {
    let db = Bench::new(&prepared(space, |_| Ok(()))).db();
    change(&db, fill);
    db
}

#[test]
fn everything_comes_over_from_a_read_only_source_and_only_once() {
    let source = Bench::new(&VIDEOS);
    source.0.set_read_only(true);
    let (snapshot, merged) = (source.db().read().unwrap(), store(Space::video(), |_| Ok(())));
    assert_eq!(merged.merge(&snapshot).unwrap(), Merger { added: 4, decisions: 3, ..Merger::default() });
    assert_eq!(answers(&merged).unwrap(), answers(&source.db()).unwrap());

    let before = merged.read().unwrap().view.batch_number();
    assert_eq!(merged.merge(&snapshot).unwrap(), Merger { unchanged: 4, ..Merger::default() });
    assert_eq!(merged.read().unwrap().view.batch_number(), before);
}

#[test]
fn clusters_form_across_stores_and_collisions_lose_nothing() {
    let here = store(Space::video(), |batch| {
        batch.insert(Occurrence::new("a").with("owner", "here"), video(0))?;
        batch.insert("b", video(1))?;
        batch.mark("a", "b", Verdict::Different)
    });
    let there = store(Space::video(), |batch| {
        batch.insert(Occurrence::new("a").with("owner", "there").with("year", 1999), video(0))?;
        batch.insert("b", video(2))?;
        batch.insert("c", video(1))?;
        batch.mark("a", "c", Verdict::Same)?;
        batch.keep("b")
    });
    let renamed = format!("b@{}", &video(2).facts().hash.to_string()[..12]);
    for added in [2, 0] {
        let merger = here.merge(&there.read().unwrap()).unwrap();
        assert_eq!((merger.added, merger.overruled), (added, 1));
        assert_eq!(merger.renamed, [("b".into(), (&renamed).into())]);
    }
    let snapshot = here.read().unwrap();
    assert_eq!(
        (item_names(&here), snapshot.info().unwrap().contents),
        (["a", "b", &renamed, "c"].map(String::from).to_vec(), 3)
    );
    assert_eq!(
        snapshot.item("a").unwrap().unwrap().metadata,
        Occurrence::new("").with("owner", "here").with("year", 1999).metadata
    );
    let clusters = snapshot.clusters().unwrap();
    assert_eq!(listed(&clusters), [format!("a {renamed}"), "b c".into()]);
    assert!(clusters.iter().any(|cluster| cluster.keep().item.name == renamed.as_str()));
}

#[test]
fn a_large_source_is_committed_in_parts() {
    let source = store(Space::euclidean(2), |batch| {
        (0..1100).try_for_each(|number| batch.insert(format!("n{number}"), set(number, 1)))?;
        batch.remove("n7")
    });
    let merged = Bench::new(&sets(2)).db();
    let stopped = merged.merge_with(&source.read().unwrap(), |it| match it.done {
        ..1050 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    assert!(matches!(stopped, Err(Error::Cancelled)));
    let merger = merged.merge(&source.read().unwrap()).unwrap();
    assert_eq!((merger.unchanged, merger.added), (1024, 75));
}

#[test]
fn another_space_is_refused() {
    let outcome = Bench::new(&sets(2)).db().merge(&Bench::new(&VIDEOS).db().read().unwrap());
    assert!(matches!(outcome, Err(Error::WrongSpace { .. })));
}
