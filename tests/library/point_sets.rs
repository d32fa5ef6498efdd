//! The search among plain point sets.

use simdb::{Error, Hit, Measure, PointSet};

use crate::stores::{Outcome, names, set, store};

fn named(hits: Vec<Hit>) -> Vec<String> {
    hits.iter().map(|hit| hit.name.to_string()).collect()
}

#[test]
fn the_nearest_sets_come_first_under_each_of_their_names() -> Outcome {
    let folder = tempfile::tempdir()?;
    let db = store(folder.path(), &["zero", "one", "two"])?;
    let mut batch = db.write()?;
    batch.insert("also two", set(2))?;
    batch.commit()?;

    let snapshot = db.read()?;
    assert_eq!((names(&snapshot)?.len(), snapshot.info()?.contents), (4, 3));
    let hits = snapshot.search(&set(2)).run()?;
    assert_eq!((hits[0].distance, hits[0].score, hits[0].is_match), (0.0, 1.0, true));
    // A shift by 1 counts for a half.
    assert!(
        (hits[2].distance - 0.5).abs() < 1e-6
            && (hits[2].score - 2.0 / 3.0).abs() < 1e-6
            && !hits[2].is_match
    );
    assert_eq!(named(hits), ["also two", "two", "one", "zero"]);
    assert_eq!(named(snapshot.search(&set(0)).within(0.75).run()?), ["zero", "one"]);
    assert_eq!(named(snapshot.search_item("two").top(2).run()?), ["also two", "one"]);
    Ok(())
}

#[test]
fn what_does_not_apply_is_refused() -> Outcome {
    let folder = tempfile::tempdir()?;
    let snapshot = store(folder.path(), &["a"])?.read()?;
    let wider = PointSet::from_rows(&[[1.0, 2.0, 3.0]])?;
    assert!(matches!(snapshot.search(&wider).run(), Err(Error::WrongSpace { .. })));
    assert!(matches!(snapshot.search(&set(0)).measure(Measure::Copy).run(), Err(Error::Measure(_))));
    assert!(matches!(snapshot.search_item("b").run(), Err(Error::UnknownName(_))));
    assert!(matches!(snapshot.common_footage(), Err(Error::VideoOnly(_))));
    Ok(())
}
