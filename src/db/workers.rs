//! Threads for the parallel work that is done while a lock is held.
//!
//! The caller's own rayon pool will not do. Its threads may all be waiting for that very lock, and a thread
//! that waits for its tasks runs other tasks meanwhile, which may ask for the lock that it holds.

use std::sync::{Arc, Mutex};
use std::{panic, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Error, Result};
use crate::store::held;

#[derive(Default)]
pub(super) struct Workers(Mutex<Option<Arc<ThreadPool>>>);

impl Workers {
    /// Runs `job` on as many threads as the caller's pool has.
    pub(super) fn run<T: Send>(&self, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let pool = self.pool(rayon::current_num_threads())?;
        if rayon::current_thread_index().is_none() {
            return pool.install(job);
        }
        thread::scope(|scope| {
            let waiter = thread::Builder::new().spawn_scoped(scope, || pool.install(job));
            let outcome = waiter.map_err(|cause| Error::Threads(cause.to_string()))?.join();
            outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
        })
    }

    fn pool(&self, threads: usize) -> Result<Arc<ThreadPool>> {
        let mut cached = held(&self.0);
        if let Some(pool) = cached.as_ref().filter(|pool| pool.current_num_threads() == threads) {
            return Ok(pool.clone());
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        Ok(cached.insert(Arc::new(pool.map_err(|cause| Error::Threads(cause.to_string()))?)).clone())
    }
}
