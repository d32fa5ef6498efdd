//! A batch is committed whole or not at all, and a snapshot never changes.

use simdb::{Content, Db, Error, Occurrence, Place, PointSet, Stamp};

use crate::stores::{Outcome, names, set, store};

#[test]
fn a_dropped_batch_leaves_nothing_even_if_it_was_written_out() -> Outcome {
    let folder = tempfile::tempdir()?;
    let db = store(folder.path(), &["a"])?;
    let column_bytes = || std::fs::metadata(folder.path().join("points-0001.col")).map(|file| file.len());
    let committed_bytes = column_bytes()?;

    let large = PointSet::from_rows(&vec![[1.0, 2.0]; 200_000])?;
    let mut batch = db.write()?;
    batch.insert("large", large.clone())?;
    batch.remove("a")?;
    batch.insert("b", set(1))?;
    assert_eq!(names(&batch)?, ["b", "large"]);
    assert!(matches!(batch.content("large")?, Content::Points(stored) if stored == large));
    drop(batch);

    assert!(column_bytes()? > committed_bytes);
    assert_eq!(names(&db.read()?)?, ["a"]);
    db.write()?.commit()?;
    assert_eq!(column_bytes()?, committed_bytes);
    Ok(())
}

#[test]
fn a_snapshot_shows_no_later_commit() -> Outcome {
    let folder = tempfile::tempdir()?;
    let db = store(folder.path(), &["a", "b"])?;
    let before = db.read()?;
    let mut batch = db.write()?;
    batch.remove("a")?;
    batch.insert("c", set(0))?;
    let during = db.read()?;
    batch.commit()?;

    for snapshot in [before, during] {
        assert_eq!(names(&snapshot)?, ["a", "b"]);
        assert_eq!(snapshot.search(&set(0)).run()?[0].name, "a");
    }
    assert_eq!(names(&db.read()?)?, ["b", "c"]);
    Ok(())
}

#[test]
fn a_refused_call_changes_nothing_and_the_batch_goes_on() -> Outcome {
    let folder = tempfile::tempdir()?;
    let db = store(folder.path(), &["a"])?;
    let mut batch = db.write()?;
    assert!(matches!(batch.insert("a", set(5)), Err(Error::NameTaken(_))));
    assert!(matches!(batch.replace("a", PointSet::from_rows(&[[1.0]])?), Err(Error::WrongSpace { .. })));
    assert!(matches!(batch.remove("b"), Err(Error::UnknownName(_))));
    assert!(matches!(batch.insert_known("b", Content::from(set(5)).hash()), Err(Error::UnknownContent(_))));
    assert!(batch.replace(Occurrence::new("a").with("huge", "x".repeat(65 << 20)), set(6)).is_err());
    batch.insert("b", set(1))?;
    batch.commit()?;

    let snapshot = db.read()?;
    assert_eq!(snapshot.search(&set(0)).within(0.0).run()?[0].name, "a");
    assert_eq!((snapshot.info()?.items, snapshot.info()?.contents), (2, 2));
    Ok(())
}

#[test]
fn everything_about_an_item_survives_reopening() -> Outcome {
    let folder = tempfile::tempdir()?;
    let mut place = Place::new("/drive", &b"crawl/\xff.tar"[..]);
    place.root.volume = Some("1234-ABCD".into());
    place.inside = Some(simdb::Inside::plain(512..521));
    let stamp = Stamp { size_bytes: 9, modified_ns: -1, file_id: Some((2, 3)) };
    let given = Occurrence::new(&b"\xff\n"[..]).with("n", 7).with("x", 0.5).with("ok", true).at(place, stamp);
    let timed = set(3).with_times([0.0, 0.5, 0.25])?;
    {
        let db = store(folder.path(), &[])?;
        let mut batch = db.write()?;
        batch.insert(given.clone(), timed.clone())?;
        batch.commit()?;
    }

    let snapshot = Db::open(folder.path())?.read()?;
    let item = snapshot.item(&given.name)?.ok_or("the item is gone")?;
    assert_eq!((item.metadata, item.place, item.stamp), (given.metadata, given.place, given.stamp));
    assert!(matches!(snapshot.content(&given.name)?, Content::Points(stored) if stored == timed));
    #[cfg(unix)]
    assert_eq!(simdb::Name::from(item.name.to_path_buf()), given.name);
    Ok(())
}
