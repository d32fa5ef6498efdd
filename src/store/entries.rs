//! One state of the catalog.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::Path;
use std::sync::Arc;

use redb::{ReadOnlyTable, ReadableTable};

use super::Result;
use super::catalog::Origin;

/// New values by key; `None` removes the key.
pub(super) type Changes = BTreeMap<Vec<u8>, Option<Vec<u8>>>;

type Committed = ReadOnlyTable<&'static [u8], &'static [u8]>;

/// One committed state of the catalog, seen through a writer's changes to it.
pub(super) struct Entries {
    pub(super) path: Arc<Path>,
    origin: Origin,
    table: Committed,
    pub(super) changes: Changes,
}

impl Entries {
    pub(super) fn new(origin: Origin, table: Committed) -> Entries {
        Entries { path: origin.path.clone(), origin, table, changes: Changes::new() }
    }

    pub(super) fn into_changes(self) -> Changes {
        self.changes
    }

    pub(super) fn get<T>(&self, key: &[u8], read: impl FnOnce(&[u8]) -> Result<T>) -> Result<Option<T>> {
        match self.changes.get(key) {
            Some(changed) => changed.as_deref().map(read).transpose(),
            None => {
                self.origin.call(|| Ok(self.table.get(key)?.map(|value| read(value.value()))))?.transpose()
            }
        }
    }

    /// Visits the keys that start with `prefix`, in order, with their values.
    pub(super) fn scan(
        &self,
        prefix: &[u8],
        mut visit: impl FnMut(&[u8], &[u8]) -> Result<()>,
    ) -> Result<()> {
        let changes = self.changes.range::<[u8], _>((Bound::Included(prefix), Bound::Unbounded));
        let mut written = changes
            .take_while(|(key, _)| key.starts_with(prefix))
            .filter_map(|(key, value)| Some((key.as_slice(), value.as_deref()?)))
            .peekable();
        let mut committed = self.origin.call(|| Ok(self.table.range(prefix..)?))?;
        while let Some((key, value)) = self.origin.call(|| Ok(committed.next().transpose()?))? {
            let (key, value) = self.origin.call(|| Ok((key.value(), value.value())))?;
            if !key.starts_with(prefix) {
                break;
            }
            while let Some((earlier, value)) = written.next_if(|(written, _)| *written < key) {
                visit(earlier, value)?;
            }
            if !self.changes.contains_key(key) {
                visit(key, value)?;
            }
        }
        written.try_for_each(|(key, value)| visit(key, value))
    }
}
