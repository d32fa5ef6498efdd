//! The files that a caller's paths stand for.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::IngestProgress;
use super::exclusions::Exclusions;
use super::finding::Finding;
use super::input::{Input, Mention};
use super::progress::Monitor;
use super::walk::{Found, Walk};
use crate::db::{Drives, Name, Root, Stamp};

/// Telling of each file would take as long as finding it.
const FILES_BETWEEN_TELLINGS: usize = 256;

/// A path of the caller's, with links to folders resolved.
enum Given {
    Folder(PathBuf),
    File(Found),
}

/// Each file under `paths` once, in their order and then by name. Nothing, if the run is stopped.
pub(super) fn list(paths: &[(PathBuf, Mention)], exclusions: &Exclusions, monitor: &Monitor) -> Vec<Input> {
    let mut listing = Listing::default();
    let mut resolved = Vec::new();
    for (given, mention) in paths.iter().take_while(|_| !monitor.should_stop()) {
        let Some(given) = listing.resolve(given, exclusions) else { continue };
        if let Given::File((path, _)) = &given {
            listing.single.entry(path.clone()).or_insert(Some(*mention));
        }
        resolved.push(given);
    }

    let is_left_out = |path: &Path| exclusions.covers(path);
    let mut walk = Walk::new(&is_left_out);
    for given in resolved {
        match given {
            Given::File(found) => listing.add(None, found, monitor),
            Given::Folder(folder) => {
                let files = walk.files(&folder).take_while(|_| !monitor.should_stop());
                files.for_each(|found| listing.add(Some(&folder), found, monitor));
            }
        }
    }
    if monitor.should_stop() { Vec::new() } else { listing.inputs }
}

#[derive(Default)]
struct Listing {
    inputs: Vec<Input>,
    /// The files that were given one by one, until they are added. Only they can be met twice.
    single: HashMap<PathBuf, Option<Mention>>,
    drives: Drives,
    /// The folder of the last file that was given, as given and as resolved. Resolving costs a call for each level.
    neighbourhood: Option<(PathBuf, PathBuf)>,
}

impl Listing {
    fn resolve(&mut self, given: &Path, exclusions: &Exclusions) -> Option<Given> {
        let stamp = match given.metadata() {
            Ok(folder) if folder.is_dir() => match given.canonicalize() {
                Ok(folder) if exclusions.covers_given(given, &folder) => return None,
                Ok(folder) => return Some(Given::Folder(folder)),
                Err(cause) => Err(cause),
            },
            file => file.map(|file| Stamp::of(&file)),
        };
        let path = self.name(given);
        (!exclusions.covers_given(given, &path)).then_some(Given::File((path, stamp)))
    }

    fn name(&mut self, given: &Path) -> PathBuf {
        if let (Some((folder, resolved)), Some(file)) = (&self.neighbourhood, given.file_name())
            && given.parent() == Some(folder)
        {
            return resolved.join(file);
        }
        let path = Name::of_file(given).to_path_buf();
        self.neighbourhood = given.parent().map(Path::to_owned).zip(path.parent().map(Path::to_owned));
        path
    }

    fn add(&mut self, folder: Option<&Path>, (path, stamp): Found, monitor: &Monitor) {
        let single = if self.single.is_empty() { None } else { self.single.get_mut(&path) };
        let Some(mention) = single.map_or(Some(Mention::Found), Option::take) else { return };
        let folder = folder.or(path.parent()).unwrap_or(&path);
        let (root, stamp, settled) = match stamp.and_then(|it| Ok((self.root(folder, &path, &it)?, it))) {
            Ok((root, stamp)) => (root, Some(stamp), None),
            Err(cause) => {
                let root = Root { path: folder.into(), volume: None };
                (Arc::new(root), None, Some(Finding::Unread(cause.into())))
            }
        };
        self.inputs.push(Input {
            name: Name::from(&path),
            path,
            root,
            mention,
            stamp,
            sidecars: None,
            settled,
            unread_bytes: stamp.map_or(0, |stamp| stamp.size_bytes),
            is_known: false,
            is_growing: false,
        });
        if self.inputs.len() % FILES_BETWEEN_TELLINGS == 1 {
            monitor.tell(IngestProgress::Listing { files: self.inputs.len() });
        }
    }

    /// Neighbours on one device share their root.
    fn root(&mut self, folder: &Path, path: &Path, stamp: &Stamp) -> io::Result<Arc<Root>> {
        let device = |stamp: &Stamp| stamp.file_id.map(|(device, _)| device);
        let is_neighbour = |last: &&Input| {
            last.stamp.as_ref().map(device) == Some(device(stamp))
                && last.path.parent().map(Path::as_os_str) == path.parent().map(Path::as_os_str)
        };
        match self.inputs.last().filter(is_neighbour) {
            Some(last) => Ok(last.root.clone()),
            None => Ok(Arc::new(self.drives.place(folder, path, stamp)?.root)),
        }
    }
}
