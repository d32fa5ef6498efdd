//! Files elsewhere, which above all means Windows. `unix.rs` says what each function is for.

use std::fs::{File, Metadata, OpenOptions};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::path::{Path, PathBuf};

use memmap2::Mmap;

#[cfg(feature = "ffmpeg")]
pub(crate) fn large_temporary_folder() -> Option<&'static Path> {
    None
}

/// Exact only for a path that is valid Unicode.
pub(crate) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

pub(crate) fn file_id(_: &Metadata) -> Option<(u64, u64)> {
    None
}

pub(crate) fn identity(path: &Path) -> io::Result<u128> {
    let file = same_file::Handle::from_path(path)?;
    Ok(BuildHasherDefault::<DefaultHasher>::new().hash_one(file).into())
}

#[cfg(feature = "ffmpeg")]
pub(crate) fn touched(_: &Metadata) -> Option<(i64, i64)> {
    None
}

pub(crate) fn free_bytes(_: &Path) -> Option<u64> {
    None
}

/// A folder cannot be opened as a file here, and NTFS journals its entries.
pub(crate) fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

/// A file takes its permissions from its folder here.
pub(crate) fn create_like(_: &Metadata, path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    options.create(true).open(path)
}

pub(crate) fn set_read_ahead(_: &Mmap, _: bool) {}

pub(crate) fn lacks_locks(_: &io::Error) -> bool {
    false
}

#[cfg(feature = "ffmpeg")]
pub(crate) fn is_link_circle(error: &io::Error) -> bool {
    const ERROR_CANT_RESOLVE_FILENAME: i32 = 1921;
    cfg!(windows) && error.raw_os_error() == Some(ERROR_CANT_RESOLVE_FILENAME)
}
