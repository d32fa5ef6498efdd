//! The files under a folder, at the cost of one `stat` each.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use crate::db::Stamp;
use crate::platform::files;

/// A regular file, or something that could not be looked at. Links to folders are resolved in its path.
pub(super) type Found = (PathBuf, io::Result<Stamp>);

/// Walks folders, each only once by whichever way it is reached.
pub(super) struct Walk<'a> {
    is_left_out: &'a dyn Fn(&Path) -> bool,
    entered: HashSet<PathBuf>,
    /// What is yet to come, last first.
    ahead: Vec<Entry>,
}

enum Entry {
    File(Found),
    Folder(PathBuf),
}

impl<'a> Walk<'a> {
    pub(super) fn new(is_left_out: &'a dyn Fn(&Path) -> bool) -> Walk<'a> {
        Walk { is_left_out, entered: HashSet::new(), ahead: Vec::new() }
    }

    /// The files under a folder, whose path has no links in it, in order of name.
    pub(super) fn files(&mut self, folder: &Path) -> &mut Self {
        self.ahead = vec![Entry::Folder(folder.to_owned())];
        self
    }

    fn enter(&mut self, folder: &Path) -> io::Result<()> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            entries.push((entry.file_name(), entry));
        }
        entries.sort_unstable_by(|a, b| b.0.cmp(&a.0));
        for (name, entry) in entries {
            let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
            path.extend([folder.as_os_str(), &name]);
            if !(self.is_left_out)(&path) {
                self.ahead.extend(look_at(&entry, path, folder));
            }
        }
        Ok(())
    }
}

impl Iterator for Walk<'_> {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        loop {
            match self.ahead.pop()? {
                Entry::File(found) => return Some(found),
                Entry::Folder(path) if (self.is_left_out)(&path) || !self.entered.insert(path.clone()) => {}
                Entry::Folder(path) => {
                    if let Err(cause) = self.enter(&path) {
                        return Some((path, Err(cause)));
                    }
                }
            }
        }
    }
}

/// `None` for a pipe or a device, a file that went away meanwhile, and a link that leads up the tree or in a circle.
fn look_at(entry: &DirEntry, path: PathBuf, folder: &Path) -> Option<Entry> {
    let file = match entry.metadata() {
        Ok(link) if link.is_symlink() => match path.canonicalize() {
            Ok(target) if folder.starts_with(&target) => return None,
            Ok(target) if target.is_dir() => return Some(Entry::Folder(target)),
            Err(cause) if files::is_link_circle(&cause) => return None,
            target => target.and_then(fs::metadata),
        },
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return None,
        file => file,
    };
    match file {
        Ok(file) if file.is_dir() => Some(Entry::Folder(path)),
        Ok(file) if !file.is_file() => None,
        file => Some(Entry::File((path, file.map(|file| Stamp::of(&file))))),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;

    #[test]
    fn lists_regular_files_once_in_order_and_reports_the_unreadable() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().canonicalize().unwrap().join("top");
        let at = |name: &str| folder.join(name);
        for name in ["b/2", "b/1", "a", "store/catalog", "z", "../outside"] {
            fs::create_dir_all(at(name).parent().unwrap()).unwrap();
            fs::write(at(name), "").unwrap();
        }
        let links =
            [("..", "b/loop"), ("..", "up"), ("self", "self"), ("b", "d"), ("store", "s"), ("gone", "c")];
        links.into_iter().for_each(|(target, link)| symlink(target, at(link)).unwrap());
        assert!(Command::new("mkfifo").arg(at("pipe")).status().unwrap().success());

        let is_store = |path: &Path| path == at("store");
        let mut walk = Walk::new(&is_store);
        let found: Vec<_> = walk.files(&folder).map(|(path, stamp)| (path, stamp.is_ok())).collect();
        let expected = [("a", true), ("b/1", true), ("b/2", true), ("c", false), ("z", true)];
        assert_eq!(found, expected.map(|(name, is_read)| (at(name), is_read)));
        assert_eq!(walk.files(&at("b")).count(), 0);
    }
}
