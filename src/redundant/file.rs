//! A file on disk: which one it is, and whether it still holds what was stored.

use std::fs::{self, File};
use std::io;
use std::path::{self, PathBuf};
use std::sync::OnceLock;

use crate::db::Item;
use crate::points::ContentHash;
use crate::source::FileState;

/// A regular file that had an item's size and time when it was found.
pub(super) struct Found<'a> {
    pub(super) item: &'a Item,
    pub(super) path: PathBuf,
    state: State,
    has_stored_bytes: OnceLock<Result<bool, String>>,
}

#[derive(PartialEq)]
struct State {
    real_path: PathBuf,
    is_symlink: bool,
    file: FileState,
}

/// Two paths that share a mark may lead to one file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    RealPath(PathBuf),
    /// Sees through hard links and bind mounts.
    FileId((u64, u64)),
}

impl<'a> Found<'a> {
    /// `None` if the file is gone or has changed.
    pub(super) fn new(item: &'a Item) -> Option<Found<'a>> {
        let path = path::absolute(item.path()).ok()?;
        let state =
            State::of(&path).filter(|now| item.stamp.is_some_and(|it| it.is_unchanged(&now.file.stamp)))?;
        Some(Found { item, path, state, has_stored_bytes: OnceLock::new() })
    }

    pub(super) fn is_symlink(&self) -> bool {
        self.state.is_symlink
    }

    pub(super) fn real_path(&self) -> &path::Path {
        &self.state.real_path
    }

    pub(super) fn marks(&self) -> impl Iterator<Item = Mark> + use<> {
        [Mark::RealPath(self.state.real_path.clone())]
            .into_iter()
            .chain(self.state.file.stamp.file_id.map(Mark::FileId))
    }

    /// Whether this may be `other` as a network or union mount shows it, on a device of its own. A true
    /// copy can have the same name and time, but its inode is younger.
    pub(super) fn mirrors(&self, other: &Found) -> bool {
        let device = |file: &Found| file.state.file.stamp.file_id.map(|(device, _)| device);
        let seconds = |file: &Found| file.state.file.touched.map(|(seconds, _)| seconds);
        self.item.hash == other.item.hash
            && device(self) != device(other)
            && seconds(self) == seconds(other)
            && self.real_path().file_name() == other.real_path().file_name()
    }

    /// Reads the whole file, once: size and time do not show decay, or an editor that sets the time back.
    pub(super) fn has_stored_bytes(&self) -> Result<bool, String> {
        let read = || io::Result::Ok(ContentHash::of_reader(File::open(&self.path)?)? == self.item.hash);
        self.has_stored_bytes.get_or_init(|| read().map_err(|cause| cause.to_string())).clone()
    }

    /// Whether nothing has happened to it since it was found.
    pub(super) fn is_untouched(&self) -> bool {
        State::of(&self.path).is_some_and(|now| now == self.state)
    }
}

impl State {
    fn of(path: &path::Path) -> Option<State> {
        let file = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(State {
            real_path: fs::canonicalize(path).ok()?,
            is_symlink: fs::symlink_metadata(path).ok()?.is_symlink(),
            file: FileState::of(&file),
        })
    }
}
