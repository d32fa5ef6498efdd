//! All that the file system tells of whether a file is still the same.

use std::fs::Metadata;

use crate::db::Stamp;
use crate::platform::files;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FileState {
    pub(crate) stamp: Stamp,
    /// When the inode last changed, which no program can set back.
    pub(crate) touched: Option<(i64, i64)>,
}

impl FileState {
    pub(crate) fn of(file: &Metadata) -> FileState {
        FileState { stamp: Stamp::of(file), touched: files::touched(file) }
    }
}
