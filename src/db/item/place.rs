//! Where an item's file is, and how to tell that it has changed.

use std::fs;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::{Inside, Name};
use crate::platform::files;

/// A drive or folder that items were taken from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Root {
    /// Its absolute path.
    pub path: Name,
    /// What tells its drive from another one at the same path, if that is known; see [`Root::of`].
    pub volume: Option<String>,
}

/// Where an item's bytes are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The drive or folder.
    pub root: Root,
    /// The file's path within the root.
    pub relative_path: Name,
    /// Where the item is inside that file, if that is an archive.
    pub inside: Option<Inside>,
}

impl Place {
    /// A loose file under a root whose drive is not known.
    pub fn new(root: impl Into<Name>, relative_path: impl Into<Name>) -> Place {
        let root = Root { path: root.into(), volume: None };
        Place { root, relative_path: relative_path.into(), inside: None }
    }

    /// The path of the file.
    pub fn path(&self) -> PathBuf {
        let mut path = self.root.path.to_path_buf();
        path.extend(&self.relative_path.to_path_buf());
        path
    }
}

/// What the file system said of a file when it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// The file's size.
    pub size_bytes: u64,
    /// When it was last changed, in nanoseconds since 1970.
    pub modified_ns: i64,
    /// Its device and inode, where the system has them. Hard links share these.
    pub file_id: Option<(u64, u64)>,
}

impl Stamp {
    /// The stamp of a file as it is now.
    pub fn of(file: &fs::Metadata) -> Stamp {
        let nanoseconds = |time: std::time::Duration| i64::try_from(time.as_nanos()).unwrap_or(i64::MAX);
        let modified_ns = match file.modified().unwrap_or(UNIX_EPOCH).duration_since(UNIX_EPOCH) {
            Ok(after) => nanoseconds(after),
            Err(before) => -nanoseconds(before.duration()),
        };
        Stamp { size_bytes: file.len(), modified_ns, file_id: files::file_id(file) }
    }

    /// Whether size and time are the same. Device and inode do not count: mounting a drive again, or
    /// restoring it, changes them.
    pub(crate) fn is_unchanged(&self, now: &Stamp) -> bool {
        (self.size_bytes, self.modified_ns) == (now.size_bytes, now.modified_ns)
    }
}
