//! Stores of generated items, made once and kept.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use rayon::prelude::*;
use simdb::{Content, Db, Name, Occurrence, Space, internals};

use crate::Result;

/// Part of each store's name. Raise it when the generator gives other items.
const VERSION: u32 = 2;

/// A batch of videos or histograms then holds about 100 MB.
const BATCH_ITEMS: usize = 2000;

/// Numbered items that can be made in any order.
pub trait Items: Sync {
    /// Differs between collections that differ in more than their counts.
    fn label(&self) -> String;
    fn space(&self) -> Space;
    fn item_count(&self) -> usize;
    fn content(&self, item: usize) -> Content;

    fn name(&self, item: usize) -> String {
        format!("{item:07}")
    }

    fn occurrence(&self, item: usize) -> Occurrence {
        self.name(item).into()
    }

    /// Undoes [`Items::name`].
    fn number(&self, name: &Name) -> Option<usize> {
        name.to_string().parse().ok()
    }
}

/// What is done after the items are in.
#[derive(Clone, Copy, Debug)]
pub enum Upkeep {
    /// Nothing: searches scan.
    Deferred,
    /// They are indexed, but not matched or clustered.
    Indexed,
    /// All that a commit does.
    Matched,
}

/// Where the benchmarks keep what they reuse: `$SIMDB_SCALE_DIR`, or target/scale.
pub fn folder() -> Result<PathBuf> {
    let usual = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("target/scale");
    let folder = std::env::var_os("SIMDB_SCALE_DIR").map_or_else(usual, PathBuf::from);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Opens the store of these items, or makes it if it is missing, unfinished or changed in size.
///
/// Delete the folder after a change to the library's index or matching, which this cannot see.
pub fn store(items: &impl Items, upkeep: Upkeep) -> Result<Db> {
    let name = format!("{}-{}-{upkeep:?}-v{VERSION}", items.label(), items.item_count()).to_lowercase();
    let path = folder()?.join(name);
    let finished = path.with_extension("finished");
    let is_whole =
        |db: &Db| db.read().and_then(|it| it.info()).is_ok_and(|it| it.items == items.item_count() as u64);
    if let Some(db) = finished.exists().then(|| Db::open(&path).ok()).flatten().filter(is_whole) {
        return Ok(db);
    }
    eprintln!("making {}", path.display());
    if finished.exists() {
        fs::remove_file(&finished)?;
    }
    if path.exists() {
        fs::remove_dir_all(&path)?;
    }
    let db = Db::create(&path, items.space())?;
    insert(&db, items, 0..items.item_count())?;
    match upkeep {
        Upkeep::Deferred => {}
        Upkeep::Indexed => internals::index_without_matching(&db)?,
        Upkeep::Matched => db.maintain()?,
    }
    fs::write(finished, "")?;
    Ok(db)
}

/// Makes the items on all threads and commits them in batches, with maintenance deferred.
fn insert(db: &Db, items: &impl Items, numbers: Range<usize>) -> Result<()> {
    for first in numbers.clone().step_by(BATCH_ITEMS) {
        let numbers = first..numbers.end.min(first + BATCH_ITEMS);
        let contents: Vec<Content> =
            numbers.clone().into_par_iter().map(|item| items.content(item)).collect();
        let mut batch = db.write()?;
        for (item, content) in numbers.zip(contents) {
            batch.insert(items.occurrence(item), content)?;
        }
        batch.commit_deferred()?;
    }
    Ok(())
}
