//! A disk in memory for tests, which can fail any call, and lose power at any.

mod contents;
mod file;
mod tree;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use self::contents::Contents;
use self::file::{Lock, SimulatedFile};
use self::tree::Tree;
use super::disk::{Access, Disk, DiskFile, FileIdentity};
use super::held;
use crate::points::Random;

/// How a call fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// EIO.
    Broken,
    /// ENOSPC.
    Full,
}

impl From<Fault> for io::Error {
    fn from(fault: Fault) -> io::Error {
        match fault {
            Fault::Broken => io::Error::other("input/output error"),
            Fault::Full => ErrorKind::StorageFull.into(),
        }
    }
}

/// A clone is the same disk. A [`Moment`] gives another.
#[derive(Clone, Default)]
pub(crate) struct SimulatedDisk(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    tree: Tree,
    locks: Vec<Lock>,
    calls: usize,
    /// The first call that fails, how many do, and how.
    failing: Option<(usize, usize, Fault)>,
    /// The disk before each change, while that is being recorded.
    history: Option<Vec<Moment>>,
    /// The end of the path whose syncs do nothing.
    unsynced_suffix: Option<&'static str>,
    capacity_bytes: Option<usize>,
    is_read_only: bool,
    is_lockless: bool,
}

/// What a call does to the disk. A crash before a call that does nothing is the same as one after it.
#[derive(PartialEq)]
enum Effect {
    None,
    Change,
}

/// The disk at one time, with all that was not yet synced.
#[derive(Clone)]
pub(crate) struct Moment {
    tree: Tree,
    /// The call that was about to be made.
    pub(crate) call: String,
}

/// Decides which unsynced changes are kept.
struct Luck {
    random: Random,
    percent: usize,
}

impl Luck {
    fn new(seed: u64) -> Luck {
        let mut random = Random::new(seed);
        Luck { percent: [0, 10, 50, 90, 99, 100][random.below(6)], random }
    }

    fn holds(&mut self) -> bool {
        self.random.below(100) < self.percent
    }
}

impl Moment {
    /// The disk as the next process finds it if every process is killed now. Nothing is lost yet.
    pub(crate) fn after_kill(&self) -> SimulatedDisk {
        SimulatedDisk::with(self.tree.clone())
    }

    /// One of the disks that a power loss could leave now.
    pub(crate) fn after_power_loss(&self, seed: u64) -> SimulatedDisk {
        SimulatedDisk::with(self.tree.after_power_loss(&mut Luck::new(seed), &mut Luck::new(!seed)))
    }
}

impl SimulatedDisk {
    fn with(tree: Tree) -> SimulatedDisk {
        SimulatedDisk(Arc::new(Mutex::new(State { tree, ..State::default() })))
    }

    pub(crate) fn shared(&self) -> Arc<dyn Disk> {
        Arc::new(self.clone())
    }

    pub(crate) fn now(&self) -> Moment {
        Moment { tree: self.state().tree.clone(), call: "the end".into() }
    }

    /// Runs `job`, and gives the disk as it was before each change that the job made.
    pub(crate) fn record<T>(&self, job: impl FnOnce() -> T) -> (T, Vec<Moment>) {
        self.state().history = Some(Vec::new());
        (job(), self.state().history.take().unwrap())
    }

    /// The number of calls so far.
    pub(crate) fn calls(&self) -> usize {
        self.state().calls
    }

    /// Makes `count` calls fail, from the one of this number on.
    pub(crate) fn fail(&self, first: usize, count: usize, fault: Fault) {
        self.state().failing = Some((first, count, fault));
    }

    pub(crate) fn stop_failing(&self) {
        self.state().failing = None;
    }

    /// Takes out the syncs of the files or folders whose path ends like this.
    pub(crate) fn ignore_syncs_of(&self, suffix: &'static str) {
        self.state().unsynced_suffix = Some(suffix);
    }

    /// Leaves this much room for the files to grow. `None` is any amount.
    pub(crate) fn set_room(&self, room_bytes: Option<usize>) {
        let mut state = self.state();
        state.capacity_bytes = room_bytes.map(|room_bytes| state.tree.used_bytes() + room_bytes);
    }

    pub(crate) fn set_read_only(&self, is_read_only: bool) {
        self.state().is_read_only = is_read_only;
    }

    pub(crate) fn set_lockless(&self) {
        self.state().is_lockless = true;
    }

    /// The number of locks that are held, or that mark a place in a queue.
    pub(crate) fn lock_count(&self) -> usize {
        self.state().locks.len()
    }

    pub(crate) fn bytes_of(&self, path: &Path) -> Vec<u8> {
        let tree = &self.state().tree;
        tree.files[&tree.find(path).unwrap()].bytes().to_vec()
    }

    /// Changes a file behind the store's back, durably.
    pub(crate) fn overwrite(&self, path: &Path, bytes: Vec<u8>) {
        let tree = &mut self.state().tree;
        tree.files.insert(tree.find(path).unwrap(), Contents::synced(bytes));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        held(&self.0)
    }

    fn enter(&self, verb: &str, path: &Path, effect: Effect) -> io::Result<MutexGuard<'_, State>> {
        let mut state = self.state();
        state.admit(verb, path, effect).map(|()| state)
    }
}

impl State {
    /// Counts a call, and tells whether it is to fail.
    fn admit(&mut self, verb: &str, path: &Path, effect: Effect) -> io::Result<()> {
        let number = self.calls;
        self.calls += 1;
        if let (Some(history), Effect::Change) = (&mut self.history, &effect) {
            let call = format!("call {number}, {verb} {}", path.display());
            history.push(Moment { tree: self.tree.clone(), call });
        }
        match self.failing {
            Some((first, count, fault)) if number >= first && number - first < count => Err(fault.into()),
            _ if self.is_read_only && effect == Effect::Change => Err(ErrorKind::ReadOnlyFilesystem.into()),
            _ => Ok(()),
        }
    }

    fn luck(&self) -> Luck {
        Luck::new(self.calls as u64)
    }

    fn ignores_sync_of(&self, path: &Path) -> bool {
        self.unsynced_suffix.is_some_and(|suffix| path.to_string_lossy().ends_with(suffix))
    }
}

impl Disk for SimulatedDisk {
    fn create_folder(&self, folder: &Path) -> io::Result<()> {
        let Some(parent) = folder.parent() else { return Ok(()) };
        if self.state().tree.find(folder).is_err() {
            self.create_folder(parent)?;
            self.enter("create", folder, Effect::Change)?.tree.create(folder, None)?;
        }
        self.sync_folder(parent)
    }

    fn remove_folder(&self, folder: &Path) -> io::Result<()> {
        let tree = &mut self.enter("remove", folder, Effect::Change)?.tree;
        if tree.list(folder)?.is_empty() {
            tree.remove(folder)
        } else {
            Err(ErrorKind::DirectoryNotEmpty.into())
        }
    }

    fn free_bytes(&self, _: &Path) -> Option<u64> {
        let state = self.state();
        state.capacity_bytes.map(|capacity| capacity.saturating_sub(state.tree.used_bytes()) as u64)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.enter("list", folder, Effect::None)?.tree.list(folder)
    }

    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        let mut state = self.enter("sync", folder, Effect::Change)?;
        if state.ignores_sync_of(folder) { Ok(()) } else { state.tree.sync(folder) }
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn DiskFile>> {
        let effect = if access == Access::Read { Effect::None } else { Effect::Change };
        let mut state = self.enter("open", path, effect)?;
        let node = match state.tree.find(path) {
            Err(_) if access == Access::Create => state.tree.create(path, Some(Contents::default()))?,
            found => found?,
        };
        if !state.tree.files.contains_key(&node) {
            return Err(ErrorKind::IsADirectory.into());
        }
        Ok(Box::new(SimulatedFile {
            disk: self.clone(),
            path: path.into(),
            node,
            access,
            owner: state.calls,
        }))
    }

    fn identity(&self, path: &Path) -> io::Result<FileIdentity> {
        Ok(self.enter("identify", path, Effect::None)?.tree.find(path)? as FileIdentity)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.enter("rename", from, Effect::Change)?.tree.rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.enter("remove", path, Effect::Change)?.tree.remove(path)
    }
}
