//! The files under a folder.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// A file or folder that could not be looked at.
#[derive(Debug)]
pub(crate) struct WalkError {
    pub(crate) path: PathBuf,
    pub(crate) cause: io::Error,
}

/// The regular files under `root` in order of name, or `root` itself if it is one.
///
/// Links are followed, unless they lead back up the tree. The folder `left_out` is not entered,
/// by whichever path it is reached.
pub(crate) fn walk(
    root: &Path,
    left_out: Option<&Path>,
) -> impl Iterator<Item = Result<PathBuf, WalkError>> + use<> {
    let left_out = left_out.and_then(|folder| folder.canonicalize().ok());
    let is_left_out = move |entry: &DirEntry| {
        entry.file_type().is_dir() && left_out.is_some() && entry.path().canonicalize().ok() == left_out
    };
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let root = root.to_owned();
    entries.filter_entry(move |entry| !is_left_out(entry)).filter_map(move |entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        Err(error) => {
            let path = error.path().unwrap_or(&root).to_owned();
            // Only a loop has no I/O error, and its files are reached without it.
            error.into_io_error().map(|cause| Err(WalkError { path, cause }))
        }
    })
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;

    #[test]
    fn lists_regular_files_in_order_and_reports_the_unreadable() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        for name in ["b/2", "b/1", "a", "store/catalog", "z"] {
            fs::create_dir_all(at(name).parent().unwrap()).unwrap();
            fs::write(at(name), "").unwrap();
        }
        symlink(folder.path(), at("b/loop")).unwrap();
        symlink(at("store"), at("store-again")).unwrap();
        symlink(at("gone"), at("c")).unwrap();
        assert!(Command::new("mkfifo").arg(at("pipe")).status().unwrap().success());

        let found: Vec<_> =
            walk(folder.path(), Some(&at("store"))).map(|file| file.map_err(|error| error.path)).collect();
        assert_eq!(found, [Ok(at("a")), Ok(at("b/1")), Ok(at("b/2")), Err(at("c")), Ok(at("z"))]);
    }

    #[test]
    fn a_file_is_its_own_walk() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert_eq!(walk(file.path(), None).map(Result::unwrap).collect::<Vec<_>>(), [file.path()]);
    }

    #[test]
    fn a_missing_root_is_reported() {
        let error = walk(Path::new("no/such/folder"), None).next().unwrap().unwrap_err();
        assert_eq!(error.cause.kind(), io::ErrorKind::NotFound);
    }
}
