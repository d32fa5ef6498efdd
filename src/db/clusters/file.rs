//! A member's file as it is now.

use std::fs;
use std::path::{self, Path, PathBuf};

use crate::db::{Item, Stamp};

/// Whether an item's file is still as it was stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// It is there, with the same size and time.
    Present,
    /// It is there, with another size or time.
    Changed,
    /// It is gone, or cannot be reached.
    Missing,
    /// The item was stored without a stamp, so nothing is known of a file.
    Untracked,
}

impl Presence {
    /// Whether the stored content can be had under the item's name, for all that is known.
    pub fn is_available(self) -> bool {
        matches!(self, Presence::Present | Presence::Untracked)
    }
}

impl Item {
    /// Whether it is not inside an archive.
    pub(crate) fn is_loose(&self) -> bool {
        self.place.as_ref().is_none_or(|place| place.archive_offsets_bytes.is_empty())
    }

    /// Where its file is, if it has one.
    pub(crate) fn path(&self) -> PathBuf {
        self.place.as_ref().map_or_else(|| self.name.to_path_buf(), |place| place.path())
    }
}

/// The item's presence, and the device and inode that its file has now.
pub(super) fn look_at(item: &Item) -> (Presence, Option<(u64, u64)>) {
    let Some(stamp) = item.stamp else { return (Presence::Untracked, None) };
    match fs::metadata(item.path()).map(|file| Stamp::of(&file)) {
        Ok(now) if stamp.is_unchanged(&now) => (Presence::Present, now.file_id.filter(|_| item.is_loose())),
        Ok(_) => (Presence::Changed, None),
        Err(_) => (Presence::Missing, None),
    }
}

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
