//! A store's new files get the owner and permissions of its old ones, so that a private store stays private
//! and one that root compacts stays its owner's.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

use super::folder::CATALOG;
use super::generation::STAGE;
use super::locks::LOCK_FILE;
use crate::platform::files;

/// Creates a file that was not there a moment ago, and opens it with `options`.
pub(super) fn create(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    // The next generation is built in a subfolder of the store.
    let staged = path.parent().filter(|folder| folder.ends_with(STAGE));
    let beside = |name| staged.unwrap_or(path).with_file_name(name).metadata().ok();
    let Some(model) = [CATALOG, LOCK_FILE].into_iter().find_map(beside) else {
        return options.create(true).open(path);
    };
    files::create_like(&model, path, options)
}
