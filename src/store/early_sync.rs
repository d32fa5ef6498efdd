//! A sync that runs beside the writer, so that the one which it waits for has little left to do.

use std::fs::File;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

/// A write of this size is part of a long run. A smaller one is over before a thread has started.
const LARGE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct EarlySync(Mutex<State>);

#[derive(Default)]
struct State {
    running: Option<JoinHandle<io::Result<()>>>,
    /// The system reports a failed write to one sync only, so it is kept for the writer's.
    failure: Option<io::Error>,
}

impl EarlySync {
    /// Starts a sync after a large write, unless one is running.
    pub(super) fn after_write(&self, file: &File, len_bytes: usize) {
        let mut state = self.state();
        if len_bytes >= LARGE_BYTES && state.running.as_ref().is_none_or(JoinHandle::is_finished) {
            state.join();
            // Without a thread, the writer's own sync does all the work.
            let spawn = |file: File| thread::Builder::new().spawn(move || file.sync_data());
            state.running = file.try_clone().and_then(spawn).ok();
        }
    }

    /// Waits for a sync that is running, and fails if any has.
    pub(super) fn finish(&self) -> io::Result<()> {
        let mut state = self.state();
        state.join();
        state.failure.take().map_or(Ok(()), Err)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn join(&mut self) {
        let failure = self.running.take().and_then(|sync| sync.join().ok()?.err());
        self.failure = self.failure.take().or(failure);
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_failure_outlasts_later_syncs_that_succeed() {
        // Linux refuses to sync this device.
        let (failing, sound) = (File::open("/dev/null").unwrap(), tempfile::tempfile().unwrap());
        let early = EarlySync::default();
        early.after_write(&failing, LARGE_BYTES);
        early.state().join();
        early.after_write(&sound, LARGE_BYTES);
        assert!(early.finish().is_err());
    }
}
