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

/// The item's presence, and the device and inode that its file has now.
pub(super) fn look_at(item: &Item) -> (Presence, Option<(u64, u64)>) {
    let Some(stamp) = item.stamp else { return (Presence::Untracked, None) };
    match fs::metadata(path_of(item)).map(|file| Stamp::of(&file)) {
        Ok(now) if stamp.is_unchanged(&now) => (Presence::Present, now.file_id.filter(|_| is_loose(item))),
        Ok(_) => (Presence::Changed, None),
        Err(_) => (Presence::Missing, None),
    }
}

/// Whether the item is not inside an archive.
pub(super) fn is_loose(item: &Item) -> bool {
    item.place.as_ref().is_none_or(|place| place.archive_offsets_bytes.is_empty())
}

fn path_of(item: &Item) -> PathBuf {
    item.place.as_ref().map_or_else(|| item.name.to_path_buf(), |place| place.path())
}

/// The protected paths, each in every spelling that it has.
pub(super) struct Protected(Vec<PathBuf>);

impl Protected {
    pub(super) fn new(paths: &[PathBuf]) -> Protected {
        Protected(paths.iter().flat_map(|path| spellings(path)).collect())
    }

    pub(super) fn covers(&self, item: &Item) -> bool {
        let is_under = |path: PathBuf| self.0.iter().any(|protected| path.starts_with(protected));
        !self.0.is_empty() && spellings(&path_of(item)).any(is_under)
    }
}

/// A file stays protected whichever of the two paths goes through a symbolic link.
fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    [path::absolute(path), fs::canonicalize(path)].into_iter().flatten()
}
