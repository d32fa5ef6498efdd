//! Tells a file that was moved from another copy of it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::db::{Drives, Item, Name, Occurrence, Place, Presence, Provenance, Result, Snapshot, is_absent};
use crate::points::ContentHash;

/// For each content that was met again, its items whose files are not there. They are looked for once a run, so
/// that thousands of identical files do not each look at all the others.
#[derive(Default)]
pub(super) struct Moves {
    away: HashMap<ContentHash, Vec<(Item, Presence)>>,
    drives: Drives,
}

impl Moves {
    /// The item that a new occurrence of this content was moved from, if any.
    pub(super) fn origin(
        &mut self,
        store: &Snapshot,
        hash: ContentHash,
        new: &Occurrence,
    ) -> Result<Option<Item>> {
        let away = match self.away.entry(hash) {
            Entry::Occupied(away) => away.into_mut(),
            Entry::Vacant(_) if !store.has_content(hash)? => return Ok(None),
            Entry::Vacant(away) => {
                let look = |item: Item| match self.drives.presence(&item) {
                    presence @ (Presence::Missing | Presence::Offline) => Some((item, presence)),
                    _ => None,
                };
                away.insert(store.items_with(hash)?.into_iter().filter_map(look).collect())
            }
        };
        let renamed = away.iter().position(|(old, _)| is_same_file(old, new) && is_same_member(old, new));
        let copied =
            || away.iter().position(|(old, it)| *it == Presence::Missing && is_same_member(old, new));
        let Some(place) = renamed.or_else(copied) else { return Ok(None) };
        // Another writer may have been first.
        Ok(store.item(away.remove(place).0.name)?.filter(|item| item.hash == hash))
    }
}

/// The very same file is proof of a move, even if its whole root was renamed. A clone on another drive can have the
/// same numbers, so the drive has to be the same too.
fn is_same_file(old: &Item, new: &Occurrence) -> bool {
    let (Some(from), Some(to)) = (&old.place, &new.place) else { return false };
    old.stamp.is_some_and(|stamp| stamp.file_id.is_some())
        && old.stamp == new.stamp
        && from.root.volume == to.root.volume
        && is_absent(&from.path())
}

/// The same bytes under another URL, or from another day's crawl, are another occurrence.
fn is_same_member(old: &Item, new: &Occurrence) -> bool {
    let (Some(from), Some(to)) = (&old.place, &new.place) else { return false };
    match (&from.inside, &to.inside) {
        (None, None) => true,
        (Some(_), Some(_)) => {
            let date = new.metadata.get(Provenance::DATE);
            member_id(&old.name, from) == member_id(&new.name, to)
                && date.is_none_or(|date| old.metadata.get(Provenance::DATE) == Some(date))
        }
        _ => false,
    }
}

/// The name of a drive may stand between the path and the `#`.
fn member_id<'a>(name: &'a Name, place: &Place) -> Option<&'a [u8]> {
    let suffix = name.as_bytes().get(place.path().as_os_str().len()..)?;
    suffix.splitn(2, |&byte| byte == b'#').nth(1)
}
