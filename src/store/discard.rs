//! Deletes a store that simdb made for its own use.

use std::path::Path;
use std::sync::Arc;

use super::folder::{CATALOG, Folder, NEW_CATALOG};
use super::locks::LOCK_FILE;
use super::{FileEntry, OsDisk, Result, Store, StoreError};

impl Store {
    /// Removes the store's own files, and the folder if that leaves it empty. It can be run again at any point.
    pub(crate) fn discard(path: &Path) -> Result<()> {
        let folder = Folder::new(Arc::new(OsDisk), path)?;
        // This marks the columns as disposable, so that no half of a store is ever opened.
        if folder.list()?.iter().any(|name| name == CATALOG) {
            let renamed = folder.disk().rename(&path.join(CATALOG), &path.join(NEW_CATALOG));
            renamed.map_err(StoreError::io(path))?;
        }
        let names = folder.list()?;
        let columns = names.iter().filter(|name| FileEntry::stem_of(name).is_some());
        let mut own = folder.own_of(columns.cloned().collect())?;
        own.extend([NEW_CATALOG, LOCK_FILE].map(String::from).into_iter().filter(|it| names.contains(it)));
        own.iter().try_for_each(|name| folder.remove(name))?;
        folder.disk().remove_folder(path).ok();
        Ok(())
    }
}
