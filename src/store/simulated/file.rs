//! An open file of a simulated disk, and its locks.

use std::io::{self, ErrorKind};
use std::ops::{Bound, RangeInclusive};
use std::path::PathBuf;
use std::thread;

use super::contents::Contents;
use super::tree::Node;
use super::{Effect, Fault, SimulatedDisk, State};
use crate::store::disk::{Access, DiskFile, Mapped, Mapping, Sharing, Span};

pub(super) struct SimulatedFile {
    pub(super) disk: SimulatedDisk,
    pub(super) path: PathBuf,
    pub(super) node: Node,
    pub(super) access: Access,
    /// Tells its locks from those of other open files.
    pub(super) owner: usize,
}

pub(super) struct Lock {
    node: Node,
    owner: usize,
    bytes: RangeInclusive<u64>,
    sharing: Sharing,
}

/// A copy of the first `.1` bytes, aligned as a map would be.
struct Aligned(Vec<u128>, usize);

impl Mapped for Aligned {}

impl AsRef<[u8]> for Aligned {
    fn as_ref(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.0)[..self.1]
    }
}

impl SimulatedFile {
    fn contents<'a>(&self, state: &'a mut State) -> &'a mut Contents {
        state.tree.files.get_mut(&self.node).unwrap()
    }

    fn look<T>(&self, verb: &str, look: impl FnOnce(&[u8]) -> Option<T>) -> io::Result<T> {
        let mut state = self.disk.enter(verb, &self.path, Effect::None)?;
        look(self.contents(&mut state).bytes()).ok_or(ErrorKind::UnexpectedEof.into())
    }

    /// A change that makes the file at least `len` long. `change` is told whether the call is to fail.
    fn change(&self, verb: &str, len: usize, change: impl FnOnce(&mut Contents, bool)) -> io::Result<()> {
        assert_ne!(self.access, Access::Read, "{verb} {:?}, which is open for reading", self.path);
        let mut state = self.disk.state();
        let growth = len.saturating_sub(self.contents(&mut state).bytes().len());
        let outcome = state.admit(verb, &self.path, Effect::Change);
        if growth > 0
            && state.capacity_bytes.is_some_and(|capacity| state.tree.used_bytes() + growth > capacity)
        {
            return Err(Fault::Full.into());
        }
        change(self.contents(&mut state), outcome.is_err());
        outcome
    }

    fn is_blocked(&self, state: &State, span: Span, sharing: Sharing) -> io::Result<bool> {
        let bytes = inclusive(span);
        let is_in_the_way = |lock: &Lock| {
            let overlaps = lock.bytes.start() <= bytes.end() && bytes.start() <= lock.bytes.end();
            let excludes = [lock.sharing, sharing].contains(&Sharing::Exclusive);
            lock.node == self.node && lock.owner != self.owner && overlaps && excludes
        };
        if state.is_lockless {
            Err(ErrorKind::Unsupported.into())
        } else {
            Ok(state.locks.iter().any(is_in_the_way))
        }
    }
}

impl DiskFile for SimulatedFile {
    fn len_bytes(&self) -> io::Result<u64> {
        self.look("measure", |file| Some(file.len() as u64))
    }

    fn read_at(&self, offset_bytes: u64, bytes: &mut [u8]) -> io::Result<()> {
        let range = offset_bytes as usize..offset_bytes as usize + bytes.len();
        self.look("read", |file| file.get(range).map(|stored| bytes.copy_from_slice(stored)))
    }

    fn write_at(&self, offset_bytes: u64, bytes: &[u8]) -> io::Result<()> {
        let offset = offset_bytes as usize;
        // A write that fails has got half way, in whole sectors.
        let short = (bytes.len() / 2) & !511;
        self.change("write", offset + bytes.len(), |contents, fails| match fails {
            true if short == 0 => {}
            true => contents.write(offset, &bytes[..short]),
            false => contents.write(offset, bytes),
        })
    }

    fn truncate(&self, len_bytes: u64) -> io::Result<()> {
        self.change("resize", len_bytes as usize, |contents, fails| {
            if !fails {
                contents.resize(len_bytes as usize);
            }
        })
    }

    fn sync(&self) -> io::Result<()> {
        let mut state = self.disk.state();
        let (outcome, mut luck) = (state.admit("sync", &self.path, Effect::Change), state.luck());
        match outcome {
            Ok(()) if state.ignores_sync_of(&self.path) => {}
            Ok(()) => self.contents(&mut state).sync(),
            Err(_) => self.contents(&mut state).fail_sync(&mut luck),
        }
        outcome
    }

    fn map(&self, len_bytes: u64) -> io::Result<Mapping> {
        let len = len_bytes as usize;
        self.look("map", |file| {
            assert!(len <= file.len(), "a map past the end of {:?} would be a SIGBUS", self.path);
            let mut units = vec![0u128; len.div_ceil(size_of::<u128>())];
            bytemuck::cast_slice_mut(&mut units)[..len].copy_from_slice(&file[..len]);
            Some(Box::new(Aligned(units, len)) as Mapping)
        })
    }

    fn try_lock(&self, span: Span, sharing: Sharing) -> io::Result<bool> {
        let mut state = self.disk.enter("lock", &self.path, Effect::None)?;
        let is_free = !self.is_blocked(&state, span, sharing)?;
        if is_free {
            state.locks.push(Lock { node: self.node, owner: self.owner, bytes: inclusive(span), sharing });
        }
        Ok(is_free)
    }

    fn lock(&self, span: Span, sharing: Sharing) -> io::Result<()> {
        while !self.try_lock(span, sharing)? {
            thread::yield_now();
        }
        Ok(())
    }

    fn unlock(&self, span: Span) -> io::Result<()> {
        self.disk.state().locks.retain(|lock| lock.owner != self.owner || lock.bytes != inclusive(span));
        Ok(())
    }

    fn is_locked(&self, span: Span) -> io::Result<bool> {
        self.is_blocked(
            &*self.disk.enter("test a lock of", &self.path, Effect::None)?,
            span,
            Sharing::Exclusive,
        )
    }
}

impl Drop for SimulatedFile {
    fn drop(&mut self) {
        self.disk.state().locks.retain(|lock| lock.owner != self.owner);
    }
}

fn inclusive(span: Span) -> RangeInclusive<u64> {
    let edge = |bound, step, unbounded| match bound {
        Bound::Included(at) => at,
        Bound::Excluded(at) => u64::wrapping_add_signed(at, step),
        Bound::Unbounded => unbounded,
    };
    edge(span.0, 1, 0)..=edge(span.1, -1, u64::MAX)
}
