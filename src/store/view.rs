//! One state of a store: its catalog and all of its files.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::blocks::BlockFile;
use super::column::{Column, Scattered};
use super::entries::Entries;
use super::manifest::{ColumnId, FileEntry, Manifest};
use super::record::{Kind, Offset};
use super::table::{Key, Table};
use super::{Result, StoreError};

/// The write-once files, by name.
pub(super) type BlockFiles = BTreeMap<String, Arc<BlockFile>>;

/// Changes made to a view are seen through it at once, and by others when a turn commits it.
pub(crate) struct View {
    pub(super) entries: Entries,
    pub(super) manifest: Manifest,
    pub(super) columns: Vec<Column>,
    pub(super) block_files: BlockFiles,
}

impl View {
    pub(crate) fn get<K: Key, V: Serialize + DeserializeOwned>(
        &self,
        table: Table<K, V>,
        key: &K,
    ) -> Result<Option<V>> {
        table.get(&self.entries, key)
    }

    /// An entry that another one refers to, so that its absence is damage.
    pub(crate) fn require<K: Key, V: Serialize + DeserializeOwned>(
        &self,
        table: Table<K, V>,
        key: &K,
    ) -> Result<V> {
        table.get(&self.entries, key)?.ok_or_else(|| table.damaged(&self.entries))
    }

    /// The entries whose keys start with `prefix`, in order. `&()` gives them all.
    pub(crate) fn scan<K: Key, V: Serialize + DeserializeOwned>(
        &self,
        table: Table<K, V>,
        prefix: &impl Key,
    ) -> Result<Vec<(K, V)>> {
        table.scan(&self.entries, prefix)
    }

    /// Like [`View::scan`], in bounded memory.
    pub(crate) fn stream<'a, K: Key, V: Serialize + DeserializeOwned, P: Key>(
        &'a self,
        table: Table<K, V>,
        prefix: &P,
    ) -> impl Iterator<Item = Result<(K, V)>> + use<'a, K, V, P> {
        table.stream(&self.entries, prefix, prefix)
    }

    /// Like [`View::stream`], from a key on that has the prefix.
    pub(crate) fn stream_from<'a, K: Key, V: Serialize + DeserializeOwned, P: Key>(
        &'a self,
        table: Table<K, V>,
        prefix: &P,
        first: &K,
    ) -> impl Iterator<Item = Result<(K, V)>> + use<'a, K, V, P> {
        table.stream(&self.entries, prefix, first)
    }

    pub(crate) fn put<K: Key, V: Serialize + DeserializeOwned>(
        &mut self,
        table: Table<K, V>,
        key: &K,
        value: &V,
    ) -> Result<()> {
        table.put(&mut self.entries.changes, key, value)
    }

    pub(crate) fn remove<K: Key, V: Serialize + DeserializeOwned>(&mut self, table: Table<K, V>, key: &K) {
        table.remove(&mut self.entries.changes, key);
    }

    /// A record's payload, checked and aligned to 16 bytes, as `parse` reads it. `None` from `parse` is damage.
    pub(crate) fn parse<'a, T>(
        &'a self,
        column: ColumnId,
        at: Offset,
        kind: Kind,
        parse: impl FnOnce(&'a [u8]) -> Option<T>,
    ) -> Result<T> {
        let column = self.column(column)?;
        parse(column.read(at, kind)?)
            .ok_or_else(|| StoreError::damaged(column.path(), at.0, "a malformed record"))
    }

    /// A column's records from this one on, checked. An error is the last thing that it gives.
    pub(crate) fn records_from(
        &self,
        column: ColumnId,
        start: Offset,
    ) -> impl Iterator<Item = Result<(Offset, Kind, &[u8])>> {
        let mut next = Some(start);
        std::iter::from_fn(move || {
            let at = next.take().filter(|&at| at < self.end(column))?;
            Some(self.column(column).and_then(|column| column.read_any(at)).map(|(kind, payload)| {
                next = Some(at.after(payload.len()));
                (at, kind, payload)
            }))
        })
    }

    pub(crate) fn append(&mut self, column: ColumnId, kind: Kind, payload: &[u8]) -> Result<Offset> {
        self.column(column)?;
        Ok(self.columns[column.0].append(kind, payload))
    }

    /// Where a column's next record will start.
    pub(crate) fn end(&self, column: ColumnId) -> Offset {
        Offset(self.len_bytes(column))
    }

    pub(crate) fn len_bytes(&self, column: ColumnId) -> u64 {
        self.columns.get(column.0).map_or(0, Column::len_bytes)
    }

    /// For reading a few small records from all over a column.
    pub(crate) fn scattered(&self, column: ColumnId) -> Result<Scattered<'_>> {
        Ok(self.column(column)?.scattered())
    }

    pub(crate) fn block_file(&self, name: &str) -> Result<&BlockFile> {
        let file = self.block_files.get(name).map(Arc::as_ref);
        file.ok_or_else(|| StoreError::catalog(&self.entries.path, format!("it does not list {name}")))
    }

    /// The committed files, the catalog aside.
    pub(crate) fn files(&self) -> impl Iterator<Item = &FileEntry> {
        self.manifest.files()
    }

    fn column(&self, id: ColumnId) -> Result<&Column> {
        self.columns
            .get(id.0)
            .ok_or_else(|| StoreError::catalog(&self.entries.path, "it lists too few columns"))
    }
}
