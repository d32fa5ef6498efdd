//! A store's new files get the owner and permissions of its old ones, so that a private store stays private
//! and one that root compacts stays its owner's.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

/// Creates a file that was not there a moment ago, and opens it with `options`.
#[cfg(unix)]
pub(super) fn create(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};

    use super::{folder::CATALOG, generation::STAGE, locks::LOCK_FILE};

    // The next generation is built in a subfolder of the store.
    let staged = path.parent().filter(|folder| folder.ends_with(STAGE));
    let beside = |name| staged.unwrap_or(path).with_file_name(name).metadata().ok();
    let Some(model) = [CATALOG, LOCK_FILE].into_iter().find_map(beside) else {
        return options.create(true).open(path);
    };
    let file = options.create(true).mode(model.mode() & 0o777).open(path)?;
    // Only root can give a file away, and some file systems have neither owners nor permissions.
    fchown(&file, Some(model.uid()), None).ok();
    fchown(&file, None, Some(model.gid())).ok();
    file.set_permissions(model.permissions()).ok();
    Ok(file)
}

/// Elsewhere a file takes its permissions from its folder.
#[cfg(not(unix))]
pub(super) fn create(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    options.create(true).open(path)
}
