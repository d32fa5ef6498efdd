//! The files that a caller has put out of harm's way.

use std::fs;
use std::path::{Path, PathBuf};

use crate::db::{Item, Name, Stamp};

/// The protected paths.
pub(super) struct Protected {
    /// Each in every spelling, so that a file stays protected whichever path goes through a symbolic link.
    paths: Vec<PathBuf>,
    /// A folder that is mounted in a second place has the same id there.
    file_ids: Vec<(u64, u64)>,
}

impl Protected {
    pub(super) fn new(paths: &[PathBuf]) -> Protected {
        Protected {
            paths: paths.iter().flat_map(Name::spellings).collect(),
            file_ids: paths.iter().filter_map(|path| file_id(path)).collect(),
        }
    }

    pub(super) fn covers(&self, item: &Item) -> bool {
        let is_under = |path: PathBuf| {
            self.paths.iter().any(|protected| path.starts_with(protected))
                || path.ancestors().skip(1).filter_map(file_id).any(|id| self.file_ids.contains(&id))
        };
        !self.paths.is_empty() && Name::spellings(item.path()).into_iter().any(is_under)
    }
}

fn file_id(path: &Path) -> Option<(u64, u64)> {
    Stamp::of(&fs::metadata(path).ok()?).file_id
}
