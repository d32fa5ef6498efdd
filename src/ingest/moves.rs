//! Tells a file that was moved from another copy of it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};

use crate::db::{Item, Result, Snapshot, Stamp};
use crate::points::ContentHash;

/// For each content that was met again, its items whose files are gone. They are looked for once a run, so that
/// thousands of identical files do not each look at all the others.
#[derive(Default)]
pub(super) struct Moves(HashMap<ContentHash, Vec<Item>>);

impl Moves {
    /// The item that a file with this content and stamp was moved from, if any.
    pub(super) fn origin(
        &mut self,
        store: &Snapshot,
        hash: ContentHash,
        stamp: Stamp,
    ) -> Result<Option<Item>> {
        let gone = match self.0.entry(hash) {
            Entry::Occupied(gone) => gone.into_mut(),
            Entry::Vacant(_) if !store.has_content(hash)? => return Ok(None),
            Entry::Vacant(gone) => gone.insert(store.items_with(hash)?.into_iter().filter(is_gone).collect()),
        };
        // The very same file is proof of a move, even if its whole root was renamed.
        let renamed = gone.iter().position(|item| stamp.file_id.is_some() && item.stamp == Some(stamp));
        let Some(place) = renamed.or_else(|| gone.iter().position(is_root_there)) else { return Ok(None) };
        // Another writer may have been first.
        Ok(store.item(gone.remove(place).name)?.filter(|item| item.hash == hash))
    }
}

fn is_gone(item: &Item) -> bool {
    let place = item.place.as_ref().filter(|place| place.inside.is_none());
    let error = place.and_then(|place| fs::metadata(place.path()).err());
    error.is_some_and(|error| matches!(error.kind(), NotFound | NotADirectory))
}

/// An unplugged drive leaves its mount point behind, but that is on another device.
fn is_root_there(item: &Item) -> bool {
    let device = |stamp: Stamp| stamp.file_id.map(|(device, _)| device);
    let root = item.place.as_ref().and_then(|place| fs::metadata(place.root.path.to_path_buf()).ok());
    root.is_some_and(|root| root.is_dir() && device(Stamp::of(&root)) == item.stamp.and_then(device))
}
