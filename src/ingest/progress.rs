//! How far an ingest has come, and whether it is to go on.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use crate::db::MaintenanceProgress;

/// How far an ingest has come. The stages follow in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IngestProgress {
    /// It is walking the folders.
    Listing {
        /// The files found so far.
        files: usize,
    },
    /// It is reading the files that are new or have changed. Time goes roughly by their bytes.
    Reading {
        /// The bytes that are got through.
        done_bytes: u64,
        /// The size of those files.
        total_bytes: u64,
    },
    /// It is matching and clustering the last videos. That can take two rounds, each with its own total.
    Matching(MaintenanceProgress),
    /// A [watch](super::Ingest::watch) has done all that it can, and waits for its next look.
    Watching,
}

/// The caller's view of a run, shared by its threads.
pub(super) struct Monitor<'a> {
    on_progress: &'a (dyn Fn(IngestProgress) + Sync),
    is_cancelled: &'a (dyn Fn() -> bool + Sync),
    is_stopped: AtomicBool,
    is_read: AtomicBool,
    done_bytes: AtomicU64,
}

impl<'a> Monitor<'a> {
    pub(super) fn new(
        on_progress: &'a (dyn Fn(IngestProgress) + Sync),
        is_cancelled: &'a (dyn Fn() -> bool + Sync),
    ) -> Monitor<'a> {
        Monitor {
            on_progress,
            is_cancelled,
            is_stopped: false.into(),
            is_read: false.into(),
            done_bytes: 0.into(),
        }
    }

    pub(super) fn tell(&self, progress: IngestProgress) {
        (self.on_progress)(progress);
    }

    pub(super) fn begin_reading(&self, total_bytes: u64) {
        self.is_read.store(false, Ordering::Relaxed);
        self.done_bytes.store(0, Ordering::Relaxed);
        self.advance(0, total_bytes);
    }

    pub(super) fn advance(&self, bytes: u64, total_bytes: u64) {
        let done_bytes = self.done_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes;
        self.tell(IngestProgress::Reading { done_bytes, total_bytes });
    }

    pub(super) fn finish_reading(&self) {
        self.is_read.store(true, Ordering::Relaxed);
    }

    /// Maintenance goes on all along, but is news only once the caller is waiting for nothing else.
    pub(super) fn matched(&self, progress: MaintenanceProgress) {
        if self.is_read.load(Ordering::Relaxed) {
            self.tell(IngestProgress::Matching(progress));
        }
    }

    pub(super) fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    /// Whether the run has failed or was cancelled. Once true, it stays so.
    pub(super) fn should_stop(&self) -> bool {
        if (self.is_cancelled)() {
            self.stop();
        }
        self.was_stopped()
    }

    /// Whether any work may have been left out because of [`Monitor::should_stop`].
    pub(super) fn was_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }
}
