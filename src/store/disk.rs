//! Every call that a store makes to the file system.

use std::io;
use std::ops::Bound;
use std::path::Path;

/// A file's bytes, aligned to 16 and readable for as long as the value lives.
pub(crate) type Mapping = Box<dyn Mapped>;

pub(crate) trait Mapped: AsRef<[u8]> + Send + Sync {
    /// Whether a page that is not in memory brings its neighbours along, as it does at first. It is only advice.
    fn set_read_ahead(&self, _is_on: bool) {}
}

/// The bytes that a lock covers. They may lie past the end of the file.
pub(crate) type Span = (Bound<u64>, Bound<u64>);

/// Differs between any two files that exist or are open, and stays with a file when it is renamed.
pub(crate) type FileIdentity = u128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    /// Write, and create the file if there is none.
    Create,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sharing {
    Shared,
    Exclusive,
}

/// A file system. A simulated one can fail any call, or forget whatever was not synced.
pub(crate) trait Disk: Send + Sync {
    /// Creates the folder and its parents, durably. It may exist already.
    fn create_folder(&self, folder: &Path) -> io::Result<()>;
    /// Removes an empty folder.
    fn remove_folder(&self, folder: &Path) -> io::Result<()>;
    /// The room that is left for files in a folder, where the system tells.
    fn free_bytes(&self, folder: &Path) -> Option<u64>;
    /// The names of a folder's files and subfolders.
    fn list(&self, folder: &Path) -> io::Result<Vec<String>>;
    /// Makes the folder's entries durable.
    fn sync_folder(&self, folder: &Path) -> io::Result<()>;
    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn DiskFile>>;
    fn identity(&self, path: &Path) -> io::Result<FileIdentity>;
    /// Moves a file, perhaps to another folder, in place of any that is there.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn remove(&self, path: &Path) -> io::Result<()>;
}

/// An open file of a [`Disk`].
///
/// Its locks conflict with those of every other open file, in this process too, and end when it is closed.
/// Where the file system has no locks, asking for one fails with [`io::ErrorKind::Unsupported`].
pub(crate) trait DiskFile: Send + Sync {
    fn len_bytes(&self) -> io::Result<u64>;
    /// Fills all of `bytes`, or fails.
    fn read_at(&self, offset_bytes: u64, bytes: &mut [u8]) -> io::Result<()>;
    fn write_at(&self, offset_bytes: u64, bytes: &[u8]) -> io::Result<()>;
    /// Cuts the file, or extends it with zeros.
    fn truncate(&self, len_bytes: u64) -> io::Result<()>;
    fn sync(&self) -> io::Result<()>;
    /// Maps the first `len_bytes`, which the caller has checked that the file has.
    fn map(&self, len_bytes: u64) -> io::Result<Mapping>;
    /// False if someone else's lock is in the way.
    fn try_lock(&self, span: Span, sharing: Sharing) -> io::Result<bool>;
    /// Waits until no one else's lock is in the way.
    fn lock(&self, span: Span, sharing: Sharing) -> io::Result<()>;
    fn unlock(&self, span: Span) -> io::Result<()>;
    /// Whether someone else has locked any of these bytes.
    fn is_locked(&self, span: Span) -> io::Result<bool>;
}

pub(super) fn one_byte(offset_bytes: u64) -> Span {
    (Bound::Included(offset_bytes), Bound::Included(offset_bytes))
}
