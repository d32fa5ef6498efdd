//! One state of the catalog, and how the next is written.
//!
//! A small commit would copy a path of redb's tree for each table that it touches. So the latest changes
//! are kept together in one page, and go into the tree only when that is full.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::Path;
use std::sync::Arc;

use redb::{ReadOnlyTable, ReadTransaction, ReadableTable, TableDefinition, WriteTransaction};
use serde_bytes::Bytes;

use super::origin::{Origin, RedbResult};
use super::{Result, decode, encode};

pub(super) const TREE: TableDefinition<&[u8], &[u8]> = TableDefinition::new("simdb");
const RECENT: TableDefinition<&[u8], &[u8]> = TableDefinition::new("recent");

/// What fits into a page: the changes of about twenty commits of one item.
const RECENT_BYTES: usize = 4000;

/// New values by key; `None` removes the key.
pub(super) type Changes = BTreeMap<Vec<u8>, Option<Vec<u8>>>;

/// Changes as they are stored. Serde would take a plain slice byte by byte.
type Recent<'a> = Vec<(&'a Bytes, Option<&'a Bytes>)>;

/// One committed state of the catalog, seen through a writer's changes to it.
pub(super) struct Entries {
    pub(super) path: Arc<Path>,
    origin: Origin,
    tree: ReadOnlyTable<&'static [u8], &'static [u8]>,
    recent: Changes,
    pub(super) changes: Changes,
}

impl Entries {
    pub(super) fn read(origin: &Origin, transaction: &ReadTransaction) -> RedbResult<Entries> {
        let table = transaction.open_table(RECENT)?;
        let stored = table.get(&[][..])?;
        let recent: Option<Recent> = stored.as_ref().and_then(|stored| decode(stored.value()));
        let recent =
            recent.ok_or_else(|| redb::Error::Corrupted("its recent changes are malformed".into()))?;
        let owned =
            |(key, value): (&Bytes, Option<&Bytes>)| (key.to_vec(), value.map(|value| value.to_vec()));
        Ok(Entries {
            path: origin.path.clone(),
            origin: origin.clone(),
            tree: transaction.open_table(TREE)?,
            recent: recent.into_iter().map(owned).collect(),
            changes: Changes::new(),
        })
    }

    /// All that the tree lacks. Ending the read lets redb reuse the pages that the next commit frees.
    pub(super) fn into_changes(mut self) -> Changes {
        for (key, value) in self.recent {
            self.changes.entry(key).or_insert(value);
        }
        self.changes
    }

    pub(super) fn get<T>(&self, key: &[u8], read: impl FnOnce(&[u8]) -> Result<T>) -> Result<Option<T>> {
        match self.changes.get(key).or_else(|| self.recent.get(key)) {
            Some(changed) => changed.as_deref().map(read).transpose(),
            None => {
                self.origin.call(|| Ok(self.tree.get(key)?.map(|value| read(value.value()))))?.transpose()
            }
        }
    }

    /// Visits the keys that start with `prefix`, in order, with their values.
    pub(super) fn scan(&self, prefix: &[u8], visit: impl FnMut(&[u8], &[u8]) -> Result<()>) -> Result<()> {
        self.scan_some(prefix, prefix, usize::MAX, visit).map(drop)
    }

    /// Like [`Entries::scan`], from `first` on, and through at most `limit` keys of the tree. Gives the key to go
    /// on from, if there are more.
    pub(super) fn scan_some(
        &self,
        prefix: &[u8],
        first: &[u8],
        mut limit: usize,
        mut visit: impl FnMut(&[u8], &[u8]) -> Result<()>,
    ) -> Result<Option<Vec<u8>>> {
        let mut newer = BTreeMap::new();
        for layer in [&self.recent, &self.changes] {
            let later = layer.range::<[u8], _>((Bound::Included(first), Bound::Unbounded));
            newer.extend(
                later.take_while(|(key, _)| key.starts_with(prefix)).map(|(key, value)| (&key[..], value)),
            );
        }
        let mut written = newer.iter().filter_map(|(key, value)| Some((*key, value.as_deref()?))).peekable();
        let mut stored = self.origin.call(|| Ok(self.tree.range(first..)?))?;
        while let Some((key, value)) = self.origin.call(|| Ok(stored.next().transpose()?))? {
            let (key, value) = self.origin.call(|| Ok((key.value(), value.value())))?;
            if !key.starts_with(prefix) {
                break;
            }
            while let Some((earlier, value)) = written.next_if(|(written, _)| *written < key) {
                visit(earlier, value)?;
            }
            if limit == 0 {
                return Ok(Some(key.to_vec()));
            }
            limit -= 1;
            if !newer.contains_key(key) {
                visit(key, value)?;
            }
        }
        written.try_for_each(|(key, value)| visit(key, value)).map(|()| None)
    }
}

/// Stages all that the tree lacks: as the recent changes if it is little, and otherwise into the tree.
pub(super) fn stage(transaction: &WriteTransaction, changes: &Changes) -> RedbResult<()> {
    let few = (changes.len() < RECENT_BYTES).then(|| -> Recent {
        changes.iter().map(|(key, value)| (Bytes::new(key), value.as_deref().map(Bytes::new))).collect()
    });
    match few.and_then(|few| encode(&few).ok()).filter(|recent| recent.len() <= RECENT_BYTES) {
        Some(recent) => stage_recent(transaction, &recent),
        None => stage_in_tree(transaction, changes),
    }
}

pub(super) fn stage_in_tree(transaction: &WriteTransaction, changes: &Changes) -> RedbResult<()> {
    let mut tree = transaction.open_table(TREE)?;
    let changes: Vec<_> = changes.iter().map(|(key, value)| (&key[..], value.as_deref())).collect();
    for table in changes.chunk_by(|a, b| a.0.first() == b.0.first()) {
        // Ids count up, so most tables grow at their end, where a cursor fills a page at a time.
        let last = table[table.len() - 1].0;
        let stored = tree.range(..=last)?.next_back().transpose()?.map(|(key, _)| key.value().to_vec());
        let (among, after) =
            table.split_at(table.partition_point(|(key, _)| Some(*key) <= stored.as_deref()));
        for &(key, value) in among {
            match value {
                Some(value) => tree.insert(key, value)?,
                None => tree.remove(key)?,
            };
        }
        let mut cursor = tree.upper_bound_mut(Bound::Included(last))?;
        for (key, value) in after.iter().filter_map(|&(key, value)| Some((key, value?))) {
            cursor.insert_before(key, value)?;
        }
        cursor.close()?;
    }
    drop(tree);
    // The encoding of no changes.
    stage_recent(transaction, &[0])
}

fn stage_recent(transaction: &WriteTransaction, recent: &[u8]) -> RedbResult<()> {
    transaction.open_table(RECENT)?.insert(&[][..], recent)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::points::Random;
    use crate::store::{Kind, SimulatedDisk, Store, Table};

    const TABLES: [Table<u32, u64>; 2] = [Table::new(16), Table::new(17)];

    #[test]
    fn commits_of_any_size_add_up_as_they_do_in_a_map() -> Result<()> {
        let store = Store::create(SimulatedDisk::default().shared(), "/s".as_ref(), &["a"], (Kind(16), b""))?;
        let (mut random, mut model) = (Random::new(1), [BTreeMap::new(), BTreeMap::new()]);
        for commit in 1..150 {
            let (turn, mut view) = store.write(Duration::ZERO)?;
            for _ in 0..[1, 20, 60, 500][random.below(4)] {
                let (table, key) = (random.below(2), random.below(10 * commit) as u32);
                if random.below(3) == 0 {
                    view.remove(TABLES[table], &key);
                    model[table].remove(&key);
                } else {
                    view.put(TABLES[table], &key, &(commit as u64))?;
                    model[table].insert(key, commit as u64);
                }
            }
            let check = |view: &crate::store::View| {
                for (table, model) in TABLES.into_iter().zip(&model) {
                    assert_eq!(view.scan(table, &()).unwrap(), Vec::from_iter(model.clone()));
                    assert!(view.stream(table, &()).map(Result::unwrap).eq(model.clone()));
                    assert!((0..50).all(|key| view.get(table, &key).unwrap() == model.get(&key).copied()));
                }
            };
            check(&view);
            turn.commit(view)?;
            check(&store.read()?);
        }
        Ok(())
    }
}
