//! Drops what ingest remembers of files besides their items: failures, skips, checkpoints and waiting revisits.

use std::path::Path;

use super::failed::stands;
use crate::db::{Batch, Filter, Result, Stamp};

impl Batch<'_> {
    /// Forgets what ingest remembers of these files and folders, so that their names and URLs leave the store with
    /// their items. Call it after removing those: a root that still has an item there is spared.
    pub fn forget_under(&mut self, paths: &[impl AsRef<Path>]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let filter = paths.iter().fold(Filter::new(), Filter::under);
        let spared: Vec<_> = self.roots(&filter)?.into_keys().map(|root| root.path.to_path_buf()).collect();
        self.forget_files(&|path, _| filter.covers(path) && !spared.iter().any(|root| path.starts_with(root)))
    }

    /// Forgets what ingest remembers of files that were deleted, but not of those on a drive that is unplugged.
    /// Of the filter, only [`Filter::under`] counts.
    pub fn forget_deleted(&mut self, filter: &Filter) -> Result<()> {
        self.forget_files(&|path, stamp| filter.covers(path) && !stands(stamp, path))
    }

    fn forget_files(&mut self, is_over: &dyn Fn(&Path, Option<Stamp>) -> bool) -> Result<()> {
        let mut names = Vec::new();
        for entry in self.failures_from("".into()) {
            let (name, failure) = entry?;
            if is_over(&failure.path(&name), failure.stamp) {
                names.push(name);
            }
        }
        names.iter().for_each(|name| self.forget_failure(name));
        #[cfg(feature = "archives")]
        for (file, stamp) in self.archives_without_items()? {
            if is_over(&file.to_path_buf(), Some(stamp)) {
                self.forget_archive(&file)?;
            }
        }
        Ok(())
    }
}
