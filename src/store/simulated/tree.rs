//! A simulated disk's files and folders, and which of their names would outlast a power loss.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Component, Path};

use super::Luck;
use super::contents::Contents;

/// The number of a file or a folder. It is never used again.
pub(super) type Node = usize;

const ROOT: Node = 0;

/// A folder, and a name in it.
type Entry = (Node, String);

/// Entries that are set or removed together: one, or the two of a rename.
type Change = Vec<(Entry, Option<Node>)>;

#[derive(Clone, Default)]
pub(super) struct Tree {
    /// The other nodes are folders.
    pub(super) files: BTreeMap<Node, Contents>,
    last_node: Node,
    cached: BTreeMap<Entry, Node>,
    durable: BTreeMap<Entry, Node>,
    unsynced: Vec<Change>,
}

impl Tree {
    pub(super) fn find(&self, path: &Path) -> io::Result<Node> {
        path.components().try_fold(ROOT, |folder, component| match component {
            Component::Normal(_) if self.files.contains_key(&folder) => Err(ErrorKind::NotADirectory.into()),
            Component::Normal(name) => {
                let entry = (folder, name.to_string_lossy().into_owned());
                self.cached.get(&entry).copied().ok_or(ErrorKind::NotFound.into())
            }
            _ => Ok(folder),
        })
    }

    pub(super) fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let folder = self.folder(folder)?;
        Ok(self.cached.keys().filter(|entry| entry.0 == folder).map(|entry| entry.1.clone()).collect())
    }

    /// The size of the files that have a name.
    pub(super) fn used_bytes(&self) -> usize {
        self.cached.values().filter_map(|node| self.files.get(node)).map(|file| file.bytes().len()).sum()
    }

    /// Makes a file, or without `contents` a folder.
    pub(super) fn create(&mut self, path: &Path, contents: Option<Contents>) -> io::Result<Node> {
        let (entry, node) = (self.entry(path)?, self.last_node + 1);
        self.last_node = node;
        self.files.extend(contents.map(|contents| (node, contents)));
        self.change(vec![(entry, Some(node))]);
        Ok(node)
    }

    pub(super) fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        self.change(vec![(self.entry(from)?, None), (self.entry(to)?, Some(self.find(from)?))]);
        Ok(())
    }

    pub(super) fn remove(&mut self, path: &Path) -> io::Result<()> {
        self.find(path)?;
        self.change(vec![(self.entry(path)?, None)]);
        Ok(())
    }

    pub(super) fn sync(&mut self, folder: &Path) -> io::Result<()> {
        let folder = self.folder(folder)?;
        for change in std::mem::take(&mut self.unsynced) {
            if change.iter().all(|(entry, _)| entry.0 != folder) {
                self.unsynced.push(change);
                continue;
            }
            // A rename between folders overtakes what is waiting for its entry in the other one.
            for earlier in &mut self.unsynced {
                earlier.retain(|(entry, _)| change.iter().all(|(changed, _)| changed != entry));
            }
            apply(&mut self.durable, &change);
        }
        Ok(())
    }

    /// Each unsynced creation, rename and removal has happened or not, whatever became of the others.
    pub(super) fn after_power_loss(&self, names: &mut Luck, data: &mut Luck) -> Tree {
        let mut durable = self.durable.clone();
        self.unsynced.iter().filter(|_| names.holds()).for_each(|change| apply(&mut durable, change));
        let files = self.files.iter().filter(|(node, _)| durable.values().any(|named| named == *node));
        let files = files.map(|(node, contents)| (*node, contents.after_power_loss(data))).collect();
        Tree { files, last_node: self.last_node, cached: durable.clone(), durable, unsynced: Vec::new() }
    }

    fn change(&mut self, change: Change) {
        apply(&mut self.cached, &change);
        self.unsynced.push(change);
    }

    fn folder(&self, path: &Path) -> io::Result<Node> {
        let node = self.find(path)?;
        if self.files.contains_key(&node) { Err(ErrorKind::NotADirectory.into()) } else { Ok(node) }
    }

    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidInput)?;
        Ok((self.folder(folder)?, name.to_string_lossy().into_owned()))
    }
}

fn apply(entries: &mut BTreeMap<Entry, Node>, change: &Change) {
    for (entry, node) in change {
        match node {
            Some(node) => entries.insert(entry.clone(), *node),
            None => entries.remove(entry),
        };
    }
}
