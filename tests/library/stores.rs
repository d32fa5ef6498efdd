//! Small stores of plain point sets.

use std::path::Path;

use simdb::{Db, PointSet, Space};

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Three points that lie about `number` along a line.
pub fn set(number: u32) -> PointSet {
    let along = number as f32;
    PointSet::from_rows(&[[along, 0.0], [along, 1.0], [along + 0.25, 2.0]]).expect("finite rows")
}

/// A new store in which each name has the set of its place in the list.
pub fn store(path: &Path, names: &[&str]) -> Outcome<Db> {
    let db = Db::create(path, Space::euclidean(2))?;
    let mut batch = db.write()?;
    for (number, name) in (0..).zip(names) {
        batch.insert(*name, set(number))?;
    }
    batch.commit()?;
    Ok(db)
}

pub fn names(snapshot: &simdb::Snapshot) -> Outcome<Vec<String>> {
    snapshot.items().map(|item| Ok(item?.name.to_string())).collect()
}
