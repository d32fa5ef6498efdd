//! Which root a file is in, and whether a stored one is still there.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use super::root::{RootState, is_absence};
use super::volume::{device_of, top_of, volume_of};
use crate::db::{Item, Place, Root, Stamp};

/// Whether an item's file is still as it was stored. That of an archive's member is the archive.
/// It displays as a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Presence {
    /// It is there, with the same size and time.
    Present,
    /// It is there, with another size or time.
    Changed,
    /// Its root is there, and it is not.
    Missing,
    /// Its root is not there, or it is a link to something that is not. It may well come back.
    Offline,
    /// The system could not tell, for lack of permission or because of a fault.
    Unreadable,
    /// The item was stored without a stamp, so nothing is known of a file.
    Untracked,
}

impl Presence {
    /// Whether the stored content can be had under the item's name, for all that is known.
    pub fn is_available(self) -> bool {
        matches!(self, Presence::Present | Presence::Untracked)
    }
}

/// The drives as they are now. It looks at each root once, so take a new one for each job.
///
/// ```no_run
/// # fn run(db: simdb::Db) -> simdb::Result<()> {
/// let mut drives = simdb::Drives::new();
/// for item in db.read()?.items() {
///     let item = item?;
///     println!("{}: {}", item.name, drives.presence(&item));
/// }
/// # Ok(()) }
/// ```
#[derive(Debug, Default)]
pub struct Drives {
    /// Each stored root's state, and the device that its path is on.
    states: HashMap<Root, (RootState, Option<u64>)>,
    /// Each folder as a root, with its device.
    roots: HashMap<PathBuf, (Root, Option<u64>)>,
}

impl Drives {
    /// Looks at nothing yet.
    pub fn new() -> Drives {
        Drives::default()
    }

    /// The place of a file that was found under `folder`. Both paths are absolute, with links to folders resolved.
    ///
    /// The root is that folder, unless the file is on a drive that is mounted further down, or lies outside it.
    pub(crate) fn place(&mut self, folder: &Path, file: &Path, stamp: &Stamp) -> io::Result<Place> {
        let parent = file.parent().unwrap_or(file);
        let mut top = if parent.starts_with(folder) { folder } else { parent };
        if self.root(top)?.1 != stamp.file_id.map(|(device, _)| device) {
            top = top_of(parent, top)?;
        }
        let mut place = Place::new(top, file.strip_prefix(top).unwrap_or(file));
        place.root.volume.clone_from(&self.root(top)?.0.volume);
        Ok(place)
    }

    /// Like [`Root::state`].
    pub fn state(&mut self, root: &Root) -> RootState {
        self.look_at_root(root).0
    }

    /// Looks at an item's file, without opening it.
    pub fn presence(&mut self, item: &Item) -> Presence {
        self.look_at(item).0
    }

    /// The item's presence, and the device and inode that its own file has now.
    pub(in crate::db) fn look_at(&mut self, item: &Item) -> (Presence, Option<(u64, u64)>) {
        let Some(stamp) = item.stamp else { return (Presence::Untracked, None) };
        let device = match item.place.as_ref().map(|place| self.look_at_root(&place.root)) {
            None => None,
            Some((RootState::Here, device)) => device,
            Some((RootState::Unreadable(_), _)) => return (Presence::Unreadable, None),
            Some(_) => return (Presence::Offline, None),
        };
        let path = item.path();
        match fs::metadata(&path).map(|file| Stamp::of(&file)) {
            Ok(now) if stamp.is_unchanged(&now) => {
                (Presence::Present, now.file_id.filter(|_| item.is_loose()))
            }
            // A crawler appends to an archive, which leaves its earlier members as they were.
            Ok(now) if !item.is_loose() && now.size_bytes > stamp.size_bytes => (Presence::Present, None),
            Ok(_) => (Presence::Changed, None),
            Err(error) if is_absence(&error) => (absence(&path, device), None),
            Err(_) => (Presence::Unreadable, None),
        }
    }

    fn look_at_root(&mut self, root: &Root) -> (RootState, Option<u64>) {
        if let Some(&known) = self.states.get(root) {
            return known;
        }
        let device = device_of(&root.path.to_path_buf()).ok().flatten();
        *self.states.entry(root.clone()).or_insert((root.state(), device))
    }

    fn root(&mut self, folder: &Path) -> io::Result<&(Root, Option<u64>)> {
        if !self.roots.contains_key(folder) {
            let root = Root { path: folder.into(), volume: volume_of(folder)? };
            self.roots.insert(folder.into(), (root, device_of(folder)?));
        }
        Ok(&self.roots[folder])
    }
}

/// Why nothing is at a path, going by the last thing on the way to it. That is on another device than the root
/// if a mount hides the file, or if the drive was unplugged a moment ago.
fn absence(path: &Path, root_device: Option<u64>) -> Presence {
    match path.ancestors().find(|above| above.symlink_metadata().is_ok()).map(device_of) {
        Some(Ok(device)) if root_device.is_some() && device != root_device => Presence::Offline,
        Some(Err(_)) => Presence::Offline,
        Some(Ok(_)) | None => Presence::Missing,
    }
}

/// Whether the system says that nothing is at a path, not even a link.
#[cfg(feature = "ffmpeg")]
pub(crate) fn is_absent(path: &Path) -> bool {
    path.symlink_metadata().is_err_and(|error| is_absence(&error))
}

#[cfg(feature = "ffmpeg")]
impl Stamp {
    /// Whether the file that had this stamp is gone from a drive that is still there.
    pub(crate) fn is_deleted_from(&self, path: &Path) -> bool {
        is_absent(path) && absence(path, self.file_id.map(|(device, _)| device)) == Presence::Missing
    }
}

impl Item {
    /// Whether it is not inside an archive.
    pub(crate) fn is_loose(&self) -> bool {
        self.place.as_ref().is_none_or(|place| place.inside.is_none())
    }

    /// Whether its archive only refers to bytes that are held elsewhere.
    pub(crate) fn is_revisit(&self) -> bool {
        self.place.as_ref().and_then(|place| place.inside.as_ref()).is_some_and(|it| it.pieces.is_empty())
    }

    /// Where its file is, if it has one.
    pub(crate) fn path(&self) -> PathBuf {
        self.place.as_ref().map_or_else(|| self.name.to_path_buf(), |place| place.path())
    }
}

impl fmt::Display for Presence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Presence::Present => "file is there",
            Presence::Changed => "file has changed",
            Presence::Missing => "file is gone",
            Presence::Offline => "offline",
            Presence::Unreadable => "file cannot be reached",
            Presence::Untracked => "not stored from a file",
        })
    }
}
