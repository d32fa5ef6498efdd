//! The files that a caller's paths stand for, and what they are called in a store.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io, iter};

use crate::db::{Name, Stamp};
use crate::source::{WalkError, walk};

/// A file, or something that could not be looked at.
pub(super) struct File {
    /// As [`Name::of_file`] gives it.
    pub(super) path: PathBuf,
    /// The folder that was asked for, or the one that holds a file that was.
    pub(super) root: Arc<Path>,
    pub(super) is_named: bool,
    pub(super) stamp: io::Result<Stamp>,
}

/// The files under a folder, except those of the store; or else the path itself.
pub(super) fn files_at(given: &Path, store: &Path) -> Box<dyn Iterator<Item = File>> {
    let Some(root) = given.canonicalize().ok().filter(|root| root.is_dir()) else {
        let path = Name::of_file(given).to_path_buf();
        let root = path.parent().unwrap_or(&path).into();
        return Box::new(iter::once(File { path, root, is_named: true, stamp: stamp_of(given) }));
    };
    let (root, mut namer) = (Arc::<Path>::from(root), Namer::default());
    Box::new(walk(&root, Some(store)).map(move |found| {
        let (stamp, path) = match found {
            Ok(path) => (stamp_of(&path), path),
            Err(WalkError { path, cause }) => (Err(cause), path),
        };
        File { path: namer.name(&path), root: root.clone(), is_named: false, stamp }
    }))
}

pub(super) fn stamp_of(path: &Path) -> io::Result<Stamp> {
    fs::metadata(path).map(|file| Stamp::of(&file))
}

pub(super) fn has_stamp(path: &Path, stamp: Stamp) -> bool {
    stamp_of(path).is_ok_and(|now| now == stamp)
}

/// Resolving links costs a call for each level of a path, so it is done once for each run of neighbours.
#[derive(Default)]
struct Namer {
    /// The last folder, as walked and as resolved.
    folder: Option<(PathBuf, PathBuf)>,
}

impl Namer {
    fn name(&mut self, path: &Path) -> PathBuf {
        if let (Some((walked, resolved)), Some(file)) = (&self.folder, path.file_name())
            && path.parent() == Some(walked)
        {
            return resolved.join(file);
        }
        let name = Name::of_file(path).to_path_buf();
        self.folder = path.parent().map(Path::to_owned).zip(name.parent().map(Path::to_owned));
        name
    }
}
