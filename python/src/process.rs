//! What belongs to one process: a forked child has its parent's memory and file locks, and none of its threads.

use std::num::NonZero;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::{mem, process, thread};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Result;

static IMPORTER: OnceLock<u32> = OnceLock::new();
/// Locked only under the GIL, so never at a fork.
static POOLS: Mutex<Pools> = Mutex::new(Pools { threads: None, idle: Vec::new() });

struct Pools {
    threads: Option<NonZero<usize>>,
    idle: Vec<Own<Pool>>,
}

/// A value that a forked child neither uses nor drops, which would give up the parent's locks.
pub struct Own<T> {
    process: u32,
    value: Option<T>,
}

impl<T> Own<T> {
    pub fn new(value: T) -> Own<T> {
        Own { process: process::id(), value: Some(value) }
    }

    pub fn get(&self) -> Option<&T> {
        self.value.as_ref().filter(|_| self.process == process::id())
    }

    pub fn into_inner(mut self) -> Option<T> {
        self.value.take_if(|_| self.process == process::id())
    }
}

impl<T> Drop for Own<T> {
    fn drop(&mut self) {
        if self.process != process::id() {
            mem::forget(self.value.take());
        }
    }
}

/// Threads for one call at a time, so that a call which waits for a lock holds up no other.
pub struct Pool {
    threads: Option<NonZero<usize>>,
    workers: ThreadPool,
    /// Feeds a thread that is none of rayon's, and ends with the pool.
    outsider: mpsc::Sender<Task>,
}

type Task = Box<dyn FnOnce() + Send>;

/// Whose threads do a job's parallel work.
#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    /// Those of the call.
    OfCall,
    /// The store's own, as for care and maintenance.
    OfStore,
}

impl Pool {
    pub fn take(_: Python<'_>) -> Result<Pool> {
        let mut pools = held(&POOLS);
        let threads = pools.threads;
        while let Some(pool) = pools.idle.pop() {
            if let Some(pool) = pool.into_inner().filter(|pool| pool.threads == threads) {
                return Ok(pool);
            }
        }
        let refused = |cause: &dyn std::error::Error| simdb::Error::Threads(cause.to_string());
        let workers = ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZero::get)).build();
        let (outsider, tasks) = mpsc::channel::<Task>();
        thread::Builder::new()
            .spawn(|| tasks.into_iter().for_each(|task| task()))
            .map_err(|it| refused(&it))?;
        Ok(Pool { threads, workers: workers.map_err(|it| refused(&it))?, outsider })
    }

    /// The task must not panic.
    pub fn spawn(&self, py: Python<'_>, threads: Threads, task: impl FnOnce() + Send + 'static) {
        // From one of rayon's threads, the store starts a new thread at each step just to wait for its own.
        if threads == Threads::OfStore && may_use_global_pool(py) {
            self.outsider.send(Box::new(task)).ok();
        } else {
            self.workers.spawn(task);
        }
    }

    pub fn put_back(self, _: Python<'_>) {
        held(&POOLS).idle.push(Own::new(self));
    }
}

pub fn note_import() {
    IMPORTER.get_or_init(process::id);
}

/// Whether rayon's global pool is alive, and of the size that is wanted.
pub fn may_use_global_pool(_: Python<'_>) -> bool {
    IMPORTER.get() == Some(&process::id()) && held(&POOLS).threads.is_none()
}

/// Sets how many threads each later call works on. None is the default, one for each core.
#[pyfunction]
#[pyo3(signature = (count))]
pub fn set_threads(count: Option<NonZero<u16>>) {
    held(&POOLS).threads = count.map(Into::into);
}

pub fn held<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
