//! A sync that runs beside the writer, so that the one which it waits for has little left to do.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::held;

/// A write of this size starts a long run. A smaller one is over before a thread has started.
const LARGE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct EarlySync {
    state: Mutex<State>,
    /// Whether there was a write since the last sync began. It is only advice: the writer's own sync covers all.
    is_asked: Arc<AtomicBool>,
}

#[derive(Default)]
struct State {
    /// From the start of a long run to the writer's own sync.
    thread: Option<JoinHandle<io::Result<()>>>,
    /// The system reports a failed write to one sync only, so it is kept for the writer's.
    failure: Option<io::Error>,
}

impl EarlySync {
    /// Keeps the disk busy throughout a long run of writes, its short last one included.
    pub(super) fn after_write(&self, file: &File, len_bytes: usize) {
        let mut state = held(&self.state);
        if len_bytes < LARGE_BYTES && state.thread.is_none() {
            return;
        }
        self.is_asked.store(true, Relaxed);
        if state.thread.as_ref().is_none_or(JoinHandle::is_finished) {
            state.join();
            let is_asked = self.is_asked.clone();
            let spawn = |file: File| {
                thread::Builder::new().spawn(move || {
                    while is_asked.swap(false, Relaxed) {
                        file.sync_data()?;
                    }
                    Ok(())
                })
            };
            // Without a thread, the writer's own sync does all the work.
            state.thread = file.try_clone().and_then(spawn).ok();
        }
    }

    /// Waits for a sync that is running, and fails if any has.
    pub(super) fn finish(&self) -> io::Result<()> {
        self.is_asked.store(false, Relaxed);
        let mut state = held(&self.state);
        state.join();
        state.failure.take().map_or(Ok(()), Err)
    }
}

impl State {
    fn join(&mut self) {
        let failure = self.thread.take().and_then(|sync| sync.join().ok()?.err());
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
        held(&early.state).join();
        early.after_write(&sound, LARGE_BYTES);
        assert!(early.finish().is_err());
    }
}
