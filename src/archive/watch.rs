//! What all the streams of one reading share.

use std::cell::{Cell, RefCell};
use std::io;

use super::limits::{FREE_EXPANSION_BYTES, MAX_TOTAL_EXPANSION};

/// Why a reading ends before the file does.
#[derive(Debug)]
pub(super) enum Halt {
    Stopped,
    /// The disk failed, or the spool. That says nothing about the archive.
    Io(io::Error),
    Overgrown,
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Halt {
        Halt::Io(error)
    }
}

pub(super) type Flow<T = ()> = Result<T, Halt>;

/// Keeps halts apart from damage. After a halt every stream just ends, so parsers have no errors to pass
/// on, and [`Watch::check`] comes before anything that they found is believed.
pub(super) struct Watch<'a> {
    should_stop: &'a dyn Fn() -> bool,
    halt: RefCell<Option<Halt>>,
    allowance_bytes: Cell<u64>,
    read_bytes: Cell<u64>,
}

impl<'a> Watch<'a> {
    pub(super) fn new(file_bytes: u64, should_stop: &'a dyn Fn() -> bool) -> Watch<'a> {
        let allowance = file_bytes.saturating_mul(MAX_TOTAL_EXPANSION).saturating_add(FREE_EXPANSION_BYTES);
        Watch { should_stop, halt: None.into(), allowance_bytes: allowance.into(), read_bytes: 0.into() }
    }

    pub(super) fn halt(&self, halt: Halt) {
        self.halt.borrow_mut().get_or_insert(halt);
    }

    pub(super) fn is_halted(&self) -> bool {
        if (self.should_stop)() {
            self.halt(Halt::Stopped);
        }
        self.halt.borrow().is_some()
    }

    /// Hands over the halt, if there is one.
    pub(super) fn check(&self) -> Flow {
        self.halt.take().map_or(Ok(()), Err)
    }

    /// Counts unpacked bytes, or work that is as dear as so many.
    pub(super) fn spend(&self, bytes: u64) {
        match self.allowance_bytes.get().checked_sub(bytes) {
            Some(left) => self.allowance_bytes.set(left),
            None => self.halt(Halt::Overgrown),
        }
    }

    pub(super) fn count_read(&self, bytes: usize) {
        self.read_bytes.set(self.read_bytes.get() + bytes as u64);
    }

    /// How much has been read from the disk.
    pub(super) fn read_bytes(&self) -> u64 {
        self.read_bytes.get()
    }
}
