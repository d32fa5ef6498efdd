//! A copy of one committed state in another folder. It is no store until it is finished.

use std::path::Path;

use super::catalog::Catalog;
use super::folder::{Folder, NEW_CATALOG};
use super::handle::Store;
use super::inspection::Inspection;
use super::locks::{FolderLock, LOCK_FILE};
use super::{Result, StoreError};

/// Files are written in pieces of this size, between which the caller can stop.
const PIECE_BYTES: usize = 8 << 20;

pub(crate) struct StoreCopy {
    folder: Folder,
    lock: FolderLock,
}

impl StoreCopy {
    /// Claims a folder that is new, empty, or left by an interrupted copy.
    pub(crate) fn begin(source: &Store, path: &Path) -> Result<StoreCopy> {
        let folder = Folder::new(source.disk(), path)?;
        if folder.is_within(&source.folder) {
            return Err(StoreError::Nested { path: folder.path, store: source.path().to_owned() });
        }
        Ok(StoreCopy { lock: folder.begin_creation()?, folder })
    }

    /// Writes and syncs all files. `advance` is told the size of each piece.
    pub(crate) fn write<E: From<StoreError>>(
        &self,
        source: &Inspection,
        mut advance: impl FnMut(u64) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        for (entry, column) in source.view.files().zip(source.primary.iter().chain(&source.derived)) {
            if column.len_bytes() < entry.len_bytes {
                return Err(column.damaged(column.len_bytes(), "the file is cut off or missing").into());
            }
            let (file, path) = (self.folder.create_file(&entry.name)?, self.folder.path.join(&entry.name));
            for (at, piece) in (0..).step_by(PIECE_BYTES).zip(column.bytes().chunks(PIECE_BYTES)) {
                file.write_at(at, piece).map_err(StoreError::io(&path))?;
                advance(piece.len() as u64)?;
            }
            file.sync().map_err(StoreError::io(&path))?;
        }
        Ok(Catalog::create_copy(
            self.folder.disk(),
            &self.folder.path.join(NEW_CATALOG),
            &source.view.entries,
        )?)
    }

    /// The copy as it stands, to be checked.
    pub(crate) fn open(&self) -> Result<Store> {
        Ok(Store::in_folder(Folder::new(self.folder.disk.clone(), &self.folder.path)?, NEW_CATALOG))
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.folder.finish_creation()
    }

    /// Leaves the folder empty. The mark that makes the columns disposable goes after them.
    pub(crate) fn abandon(self) -> Result<()> {
        self.folder.remove_columns()?;
        self.folder.sync()?;
        self.folder.remove(NEW_CATALOG)?;
        drop(self.lock);
        self.folder.remove(LOCK_FILE)
    }
}
