//! One writer's turn, from taking the lock to the commit.

use super::catalog::Transaction;
use super::column::open_at_least;
use super::disk::{Access, DiskFile};
use super::handle::Store;
use super::locks::TurnLock;
use super::manifest::{ColumnId, Extent, MANIFEST};
use super::record::Kind;
use super::view::View;
use super::{Result, StoreError, encode};

/// A column's pending records are written out at this size, which bounds a batch's memory.
const SPILL_BYTES: usize = 1 << 20;

/// Holds the writers' lock. Dropping it abandons the changes.
pub(crate) struct Turn<'a> {
    store: &'a Store,
    files: Vec<Box<dyn DiskFile>>,
    transaction: Transaction,
    /// Last, so that it is given up after the transaction has ended.
    lock: TurnLock,
}

impl<'a> Turn<'a> {
    /// Cuts off whatever an earlier writer left uncommitted, so that it can never be taken for a batch.
    pub(super) fn new(
        store: &'a Store,
        lock: TurnLock,
        transaction: Transaction,
        view: &View,
    ) -> Result<Turn<'a>> {
        let mut files = Vec::new();
        for column in &view.columns {
            let (path, committed_bytes) = (column.path(), column.len_bytes());
            let (file, len_bytes) = open_at_least(store.folder.disk(), path, Access::Write, committed_bytes)?;
            if len_bytes > committed_bytes {
                store.expect_fit(&view.manifest)?;
                file.truncate(committed_bytes).map_err(StoreError::io(path))?;
            }
            files.push(file);
        }
        Ok(Turn { store, files, transaction, lock })
    }

    pub(crate) fn lock(&self) -> &TurnLock {
        &self.lock
    }

    /// Writes out large amounts of pending records, without committing them.
    pub(crate) fn spill(&mut self, view: &mut View) -> Result<()> {
        for (column, file) in view.columns.iter_mut().zip(&self.files) {
            if column.pending_bytes() >= SPILL_BYTES {
                column.spill(file.as_ref())?;
            }
        }
        Ok(())
    }

    /// Commits, and makes `added` part of the store in place of the write-once files that `keep` refuses.
    pub(crate) fn commit_files(
        self,
        mut view: View,
        added: Vec<Extent>,
        keep: impl Fn(&str) -> bool,
    ) -> Result<()> {
        self.store.folder.sync()?;
        view.manifest.derived.retain(|extent| keep(&extent.file.name));
        view.manifest.derived.extend(added);
        MANIFEST.put(&mut view.entries.changes, &(), &view.manifest)?;
        self.commit(view)
    }

    /// Makes the view's changes durable, all or none: the columns first, then the catalog that counts them.
    pub(crate) fn commit(self, mut view: View) -> Result<()> {
        let needs_seal = (0..view.columns.len()).any(|column| has_grown(&view, column));
        if needs_seal {
            self.seal(&mut view)?;
        }
        if view.entries.changes.is_empty() {
            return Ok(());
        }
        let (file, column) = (&self.files[ColumnId::SEALED.0], &view.columns[ColumnId::SEALED.0]);
        let sync = || if needs_seal { file.sync().map_err(StoreError::io(column.path())) } else { Ok(()) };
        self.store.catalog.commit(self.transaction, view.entries, sync)
    }

    /// Writes the columns that grew, and syncs all but the sealed one. So no seal is ahead of what it vouches for.
    fn seal(&self, view: &mut View) -> Result<()> {
        let mut seal = view.manifest.primary.clone();
        seal.number += 1;
        seal.columns = view.columns.iter().map(|column| column.extent()).collect();
        view.append(ColumnId::SEALED, Kind::SEAL, &encode(&seal)?)?;

        for (index, file) in self.files.iter().enumerate().rev().filter(|(index, _)| has_grown(view, *index))
        {
            let column = &view.columns[index];
            column.write(file.as_ref())?;
            if index != ColumnId::SEALED.0 {
                file.sync().map_err(StoreError::io(column.path()))?;
            }
            seal.columns[index] = column.extent();
        }
        view.manifest.primary = seal;
        MANIFEST.put(&mut view.entries.changes, &(), &view.manifest)
    }
}

fn has_grown(view: &View, column: usize) -> bool {
    view.columns[column].len_bytes() > view.manifest.primary.columns[column].file.len_bytes
}
