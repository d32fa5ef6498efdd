//! Items from real files, whose drives are made up where a test needs two.

mod filters;
mod presence;
mod relocation;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::db::{Db, Drives, Error, Item, Name, Occurrence, Place, Presence, RootError, Stamp};
use crate::points::{PointSet, Space};

/// A store, and the folders that it has items from. A file's length stands for its content.
struct Shelf {
    db: Db,
    top: PathBuf,
    _folder: TempDir,
}

impl Shelf {
    fn new() -> Shelf {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        Shelf { db: Db::create(top.join("store"), Space::euclidean(1)).unwrap(), top, _folder: folder }
    }

    fn path(&self, path: &str) -> PathBuf {
        self.top.join(path)
    }

    fn write(&self, path: &str, len: usize) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), vec![0; len]).unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// A file's root is the first folder of its path.
    fn locate(&self, path: &str) -> (Place, Stamp) {
        let (root, file) = (self.path(path.split('/').next().unwrap()), self.path(path));
        let stamp = Stamp::of(&file.metadata().unwrap());
        (Drives::new().place(&root, &file, &stamp).unwrap(), stamp)
    }

    /// Writes and stores `FILE`, or `FILE#MEMBER`.
    fn add(&self, path: &str, len: usize) {
        self.write(path.split('#').next().unwrap(), len);
        self.store(path, None);
    }

    /// Stores a file as ingest would, or as if it were on another drive.
    fn store(&self, path: &str, volume: Option<&str>) {
        let (file, member) = path.split_once('#').map_or((path, None), |(file, id)| (file, Some(id)));
        let (mut place, stamp) = self.locate(file);
        place.root.volume = volume.map(Into::into).or(place.root.volume);
        let mut batch = self.db.write().unwrap();
        let name = member.into_iter().fold(batch.file_name(&place).unwrap(), |name, id| name.member(id));
        let content = PointSet::from_rows(&[[stamp.size_bytes as f32]]).unwrap();
        batch.replace(Occurrence::new(name).with("was", path).at(place, stamp), content).unwrap();
        batch.commit().unwrap();
    }

    fn items(&self) -> Vec<Item> {
        self.db.read().unwrap().items().map(Result::unwrap).collect()
    }

    /// Without the shelf's own path, and without the digits of a drive.
    fn short(&self, name: &Name) -> String {
        let name = Path::new(&name.to_string()).strip_prefix(&self.top).unwrap().display().to_string();
        name.split_once('@').map_or(name.clone(), |(path, rest)| format!("{path}@{}", &rest[8..]))
    }

    fn names(&self) -> Vec<String> {
        self.items().iter().map(|item| self.short(&item.name)).collect()
    }

    fn presences(&self) -> Vec<Presence> {
        self.items().iter().map(|item| Drives::new().presence(item)).collect()
    }
}

#[track_caller]
fn refusal<T: std::fmt::Debug>(outcome: Result<T, Error>) -> RootError {
    match outcome {
        Err(Error::Root(refusal)) => refusal,
        other => panic!("{other:?} is no refusal"),
    }
}
