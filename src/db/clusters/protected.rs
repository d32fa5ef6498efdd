//! The files that a caller has put out of harm's way.

use std::fs;
use std::path::{self, Path, PathBuf};

use crate::db::{Item, Stamp};

/// The protected paths.
pub(super) struct Protected {
    /// Each in every spelling that it has.
    paths: Vec<PathBuf>,
    /// A folder that is mounted in a second place has the same id there.
    file_ids: Vec<(u64, u64)>,
}

impl Protected {
    pub(super) fn new(paths: &[PathBuf]) -> Protected {
        Protected {
            paths: paths.iter().flat_map(|path| spellings(path)).collect(),
            file_ids: paths.iter().filter_map(|path| file_id(path)).collect(),
        }
    }

    pub(super) fn covers(&self, item: &Item) -> bool {
        let is_under = |path: PathBuf| {
            self.paths.iter().any(|protected| path.starts_with(protected))
                || path.ancestors().skip(1).filter_map(file_id).any(|id| self.file_ids.contains(&id))
        };
        !self.paths.is_empty() && spellings(&item.path()).any(is_under)
    }
}

fn file_id(path: &Path) -> Option<(u64, u64)> {
    Stamp::of(&fs::metadata(path).ok()?).file_id
}

/// A file stays protected whichever of the two paths goes through a symbolic link.
fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    [path::absolute(path), fs::canonicalize(path)].into_iter().flatten()
}
