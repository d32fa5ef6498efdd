//! The list of inputs, with those settled that need not be read.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::IngestProgress;
use super::finding::Finding;
use super::listing::{File, files_at};
use super::progress::Monitor;
use crate::db::{Metadata, Place, Result, Snapshot, Stamp};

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
        for File { path, root, is_named, stamp } in paths.iter().flat_map(|path| files_at(path, self.store)) {
            if monitor.should_stop() {
                return Ok(Vec::new());
            }
            if store.as_ref().is_some_and(|store| path.starts_with(store)) {
                continue;
            }
            match places.entry(path.clone()) {
                Entry::Occupied(place) => inputs[*place.get()].is_named |= is_named,
                Entry::Vacant(place) => {
                    place.insert(inputs.len());
                    let (size_bytes, settled) = match stamp {
                        Ok(stamp) => (stamp.size_bytes, self.settle(&path, &stamp)?),
                        Err(cause) => (0, Some(Finding::Unread(cause.into()))),
                    };
                    inputs.push(Input { path, root, is_named, size_bytes, settled });
                    monitor.tell(IngestProgress::Listing { files: inputs.len() });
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
