//! The list of inputs, with those settled that need not be read.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::IngestProgress;
use super::finding::Finding;
use super::progress::Monitor;
use crate::db::{Metadata, Name, Place, Result, Snapshot, Stamp};
use crate::source::{WalkError, walk};

/// One file to ingest.
pub(super) struct Input {
    /// The item's name.
    pub(super) path: PathBuf,
    /// The folder that was asked for.
    root: Arc<Path>,
    /// Whether it was asked for itself, rather than found in a folder.
    pub(super) is_named: bool,
    pub(super) size_bytes: u64,
    /// `None` if it has to be read.
    pub(super) settled: Option<Finding>,
}

impl Input {
    pub(super) fn place(&self) -> Place {
        // A link to a folder can lead out of the root.
        let root = Some(&*self.root).filter(|root| self.path.starts_with(root));
        let root = root.or(self.path.parent()).unwrap_or(&self.path);
        Place::new(root, self.path.strip_prefix(root).unwrap_or(&self.path))
    }
}

/// What decides whether a file is read.
pub(super) struct Planner<'a> {
    pub(super) store: &'a Path,
    pub(super) snapshot: Option<Snapshot>,
    pub(super) metadata: &'a Metadata,
    pub(super) retry_failed: bool,
}

impl Planner<'_> {
    /// Each file under `paths` once, in their order and then by name.
    pub(super) fn plan(self, paths: &[PathBuf], monitor: &Monitor) -> Result<Vec<Input>> {
        let store = self.store.canonicalize().ok();
        let mut inputs: Vec<Input> = Vec::new();
        let mut places: HashMap<PathBuf, usize> = HashMap::new();
        for given in paths {
            let (root, files) = files_of(given, self.store);
            for file in files {
                if monitor.should_stop() {
                    return Ok(Vec::new());
                }
                let (path, is_named) = (file.path, file.is_named);
                if store.as_ref().is_some_and(|store| path.starts_with(store)) {
                    continue;
                }
                match places.entry(path.clone()) {
                    Entry::Occupied(place) => inputs[*place.get()].is_named |= is_named,
                    Entry::Vacant(place) => {
                        place.insert(inputs.len());
                        let (size_bytes, settled) = match file.stamp {
                            Ok(stamp) => (stamp.size_bytes, self.settle(&path, &stamp)?),
                            Err(cause) => (0, Some(Finding::Unread(cause.into()))),
                        };
                        inputs.push(Input { path, root: root.clone(), is_named, size_bytes, settled });
                        monitor.tell(IngestProgress::Listing { files: inputs.len() });
                    }
                }
            }
        }
        Ok(inputs)
    }

    /// What the store knows of a file that still has this stamp.
    fn settle(&self, path: &Path, stamp: &Stamp) -> Result<Option<Finding>> {
        let Some(snapshot) = &self.snapshot else { return Ok(None) };
        if let Some(item) = snapshot.item(path)? {
            let is_unchanged = item.stamp.is_some_and(|stored| stored.is_unchanged(stamp));
            return Ok(is_unchanged.then(|| Finding::Unchanged {
                points: item.point_count,
                seconds: item.facts.map_or(0.0, |facts| facts.seconds),
                lacks_metadata: self
                    .metadata
                    .iter()
                    .any(|(key, value)| item.metadata.get(key) != Some(value)),
            }));
        }
        let failure = snapshot.failure(&path.into())?;
        let failure = failure.filter(|failure| !self.retry_failed && failure.stamp.is_unchanged(stamp));
        Ok(failure.map(|failure| Finding::Unread(failure.into())))
    }
}

struct Found {
    path: PathBuf,
    is_named: bool,
    stamp: std::io::Result<Stamp>,
}

/// The root of a path that the caller gave, and the files there under their names as items.
fn files_of(given: &Path, store: &Path) -> (Arc<Path>, Box<dyn Iterator<Item = Found>>) {
    let stamp_of = |path: &Path| fs::metadata(path).map(|file| Stamp::of(&file));
    let Some(root) = given.canonicalize().ok().filter(|root| root.is_dir()) else {
        let path = Name::of_file(given).to_path_buf();
        let root = path.parent().unwrap_or(&path).into();
        return (root, Box::new([Found { stamp: stamp_of(given), path, is_named: true }].into_iter()));
    };
    // Resolving links costs a call for each level of a path, so it is done once for each run of neighbours.
    let mut folder: Option<(PathBuf, PathBuf)> = None;
    let files = walk(&root, Some(store)).map(move |file| {
        let (path, stamp) = match file {
            Ok(path) => (path.clone(), stamp_of(&path)),
            Err(WalkError { path, cause }) => (path, Err(cause)),
        };
        let path = match (&folder, path.parent(), path.file_name()) {
            (Some((walked, resolved)), Some(parent), Some(file)) if walked == parent => resolved.join(file),
            (_, parent, _) => {
                let name = Name::of_file(&path).to_path_buf();
                folder = parent.map(Path::to_owned).zip(name.parent().map(Path::to_owned));
                name
            }
        };
        Found { path, is_named: false, stamp }
    });
    (root.into(), Box::new(files))
}
