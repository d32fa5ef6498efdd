//! The list of inputs, with those settled that need not be read.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::IngestProgress;
use super::finding::{Finding, Stored};
use super::listing::{File, files_at};
use super::progress::Monitor;
use crate::db::{Item, Metadata, Name, Place, Result, Snapshot, Stamp};

/// One file to ingest.
pub(super) struct Input {
    /// The name of its item, or what those of its items start with.
    pub(super) path: PathBuf,
    /// The folder that was asked for.
    root: Arc<Path>,
    /// Whether it was asked for itself, rather than found in a folder.
    pub(super) is_named: bool,
    /// As it was listed.
    stamp: Option<Stamp>,
    /// `None` if it has to be read.
    pub(super) settled: Option<Finding>,
}

impl Input {
    pub(super) fn size_bytes(&self) -> u64 {
        self.stamp.map_or(0, |stamp| stamp.size_bytes)
    }

    pub(super) fn place(&self) -> Place {
        // A link to a folder can lead out of the root.
        let root = Some(&*self.root).filter(|root| self.path.starts_with(root));
        let root = root.or(self.path.parent()).unwrap_or(&self.path);
        Place::new(root, self.path.strip_prefix(root).unwrap_or(&self.path))
    }

    /// The items that a store has from this file.
    pub(super) fn items(&self, store: &Snapshot) -> Result<Vec<Item>> {
        let file = Name::from(&self.path);
        let mut items = store.items_starting(&file.member(""))?;
        // Another file's own name can have a `#` in it.
        items.retain(|item| item.place.as_ref().is_some_and(|place| place.path() == self.path));
        items.extend(store.item(file)?);
        Ok(items)
    }
}

/// Each file under `paths` once, in their order and then by name.
pub(super) fn list(paths: &[PathBuf], store: &Path, monitor: &Monitor) -> Vec<Input> {
    let resolved_store = store.canonicalize().ok();
    let mut inputs: Vec<Input> = Vec::new();
    let mut places: HashMap<PathBuf, usize> = HashMap::new();
    for File { path, root, is_named, stamp } in paths.iter().flat_map(|path| files_at(path, store)) {
        if monitor.should_stop() {
            return Vec::new();
        }
        if resolved_store.as_ref().is_some_and(|store| path.starts_with(store)) {
            continue;
        }
        match places.entry(path.clone()) {
            Entry::Occupied(place) => inputs[*place.get()].is_named |= is_named,
            Entry::Vacant(place) => {
                place.insert(inputs.len());
                let (stamp, settled) = match stamp {
                    Ok(stamp) => (Some(stamp), None),
                    Err(cause) => (None, Some(Finding::Unread(cause.into()))),
                };
                inputs.push(Input { path, root, is_named, stamp, settled });
                monitor.tell(IngestProgress::Listing { files: inputs.len() });
            }
        }
    }
    inputs
}

/// What decides whether a file is read.
pub(super) struct Planner<'a> {
    pub(super) snapshot: Snapshot,
    pub(super) metadata: &'a Metadata,
    pub(super) retry_failed: bool,
}

impl Planner<'_> {
    /// Settles the inputs that the store knows as they are now.
    pub(super) fn settle(self, inputs: &mut [Input], monitor: &Monitor) -> Result<()> {
        for input in inputs.iter_mut().take_while(|_| !monitor.should_stop()) {
            if let Some(stamp) = &input.stamp {
                input.settled = self.known(input, stamp)?;
            }
        }
        Ok(())
    }

    fn known(&self, input: &Input, stamp: &Stamp) -> Result<Option<Finding>> {
        let (file, items) = (Name::from(&input.path), input.items(&self.snapshot)?);
        if !items.is_empty() {
            let is_whole = items[0].name == file
                || self.snapshot.member_count(&file)?.is_none_or(|count| count == items.len());
            let is_unchanged = is_whole && items.iter().all(|item| is_from(item, stamp));
            let stored = items.into_iter().map(|item| Stored::of(item, self.metadata));
            return Ok(is_unchanged.then(|| Finding::Unchanged(stored.collect())));
        }
        let failure = self.snapshot.failure(&file)?;
        let failure = failure.filter(|failure| !self.retry_failed && failure.stamp.is_unchanged(stamp));
        Ok(failure.map(|failure| Finding::Unread(failure.into())))
    }
}

/// Whether an item was read from a file that had this stamp.
pub(super) fn is_from(item: &Item, stamp: &Stamp) -> bool {
    item.stamp.is_some_and(|stored| stored.is_unchanged(stamp))
}
