//! Runs the library without the GIL, so that Ctrl-C is honoured and a short call costs nothing extra.
//!
//! Python handles signals only on its main thread. So a job starts on the caller's thread, and if that is the main
//! one and the job says that it [takes long](Call::takes_long_if), it starts again on a pool while the caller waits.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::process::{Pool, Threads, held, may_use_global_pool};
use crate::records::{Progress, Record};

/// How often the waiting caller looks for signals and progress.
const TICK: Duration = Duration::from_millis(50);
/// How long it waits for a cancelled job to wind up. One that is in the middle of a long step ends unattended.
const GRACE: Duration = Duration::from_millis(500);

/// Reading or grouping this many items takes a fraction of a second.
pub const MAX_BRIEF_ITEMS: u64 = 4096;
/// So does preparing this many numbers for a comparison.
pub const MAX_BRIEF_NUMBERS: usize = 1 << 20;
/// And a measure that looks at this many pairs of points.
pub const MAX_BRIEF_PAIRS: usize = 1 << 22;

/// A job's link to its caller.
pub struct Call {
    is_on_main_thread: bool,
    link: Option<Arc<Link>>,
}

#[derive(Default)]
struct Link {
    is_cancelled: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

impl Call {
    /// Ends a job that has to start again elsewhere. It must not have changed anything yet.
    pub fn takes_long_if(&self, is_long: impl FnOnce() -> Result<bool>) -> Result<()> {
        if self.is_on_main_thread && is_long()? { Err(Error::TakesLong) } else { Ok(()) }
    }

    /// For the library's `cancel_when`.
    pub fn cancellation(&self) -> impl Fn() -> bool + Send + Sync + use<> {
        let link = self.link.clone();
        move || link.as_ref().is_some_and(|link| link.is_cancelled.load(Ordering::Relaxed))
    }

    /// For the library's observers.
    pub fn observe(&self, progress: impl Into<Progress>) -> ControlFlow<()> {
        let Some(link) = &self.link else { return ControlFlow::Continue(()) };
        *held(&link.progress) = Some(progress.into());
        if link.is_cancelled.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// Runs a job on this thread if it can.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    mut job: impl FnMut(&Call) -> Result<T> + Send + 'static,
) -> Result<T> {
    if may_use_global_pool(py) {
        let call = Call { is_on_main_thread: is_main_thread(py)?, link: None };
        match py.detach(|| job(&call)) {
            Err(Error::TakesLong) => {}
            outcome => return outcome,
        }
    }
    run_long(py, None, job)
}

/// Runs a job on a pool, and calls `on_progress` on this thread.
pub fn run_long<T: Send + 'static>(
    py: Python<'_>,
    on_progress: Option<&Bound<'_, PyAny>>,
    job: impl FnOnce(&Call) -> Result<T> + Send + 'static,
) -> Result<T> {
    run_attended(py, Threads::OfCall, on_progress, || Ok(()), job)
}

/// Like [`run_long`], for care and maintenance, which work on the store's own threads.
pub fn run_care<T: Send + 'static>(
    py: Python<'_>,
    on_progress: Option<&Bound<'_, PyAny>>,
    job: impl FnOnce(&Call) -> Result<T> + Send + 'static,
) -> Result<T> {
    run_attended(py, Threads::OfStore, on_progress, || Ok(()), job)
}

/// Like [`run_long`], and calls `attend` on this thread too, now and then and at the end.
pub fn run_attended<T: Send + 'static>(
    py: Python<'_>,
    threads: Threads,
    on_progress: Option<&Bound<'_, PyAny>>,
    mut attend: impl FnMut() -> PyResult<()>,
    job: impl FnOnce(&Call) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (pool, link, (sender, mut receiver)) = (Pool::take(py)?, Arc::new(Link::default()), mpsc::channel());
    let call = Call { is_on_main_thread: false, link: Some(link.clone()) };
    pool.spawn(py, threads, move || _ = sender.send(panic::catch_unwind(AssertUnwindSafe(|| job(&call)))));

    let mut wait = |time| {
        let receiver = &mut receiver;
        py.detach(move || receiver.recv_timeout(time).ok())
    };
    let mut tick = || {
        py.check_signals()?;
        let progress = held(&link.progress).take();
        if let Some((on_progress, progress)) = on_progress.zip(progress) {
            on_progress.call1((progress.record(py)?,))?;
        }
        attend()
    };
    loop {
        if let Some(outcome) = wait(TICK) {
            pool.put_back(py);
            let outcome = outcome.unwrap_or_else(|cause| panic::resume_unwind(cause));
            return tick().map_err(Error::from).and(outcome);
        }
        if let Err(error) = tick() {
            link.is_cancelled.store(true, Ordering::Relaxed);
            drop(wait(GRACE));
            return Err(error.into());
        }
    }
}

fn is_main_thread(py: Python<'_>) -> PyResult<bool> {
    thread_local!(static IS_MAIN: Cell<Option<bool>> = const { Cell::new(None) });
    if IS_MAIN.get().is_none() {
        let threading = py.import("threading")?;
        IS_MAIN
            .set(Some(threading.call_method0("main_thread")?.is(threading.call_method0("current_thread")?)));
    }
    Ok(IS_MAIN.get() == Some(true))
}
