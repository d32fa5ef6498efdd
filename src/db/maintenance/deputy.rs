//! The thread that takes over maintenance from a commit that would otherwise wait far longer than it works.
//!
//! It runs the same steps in the same order, so no result depends on who ran them.

use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use rayon::ThreadPoolBuilder;

use crate::db::{Db, Error, Result};
use crate::store::held;

/// Any commit waits for the indexing of so many points, or the matching of so many contents: tenths of a second.
const MIN_PATIENCE_POINTS: u64 = 1 << 18;
const MIN_PATIENCE_CONTENTS: u64 = 256;
/// A larger one waits for this many times what it added. Matching an item takes about as long as indexing so many.
const PATIENCE_FACTOR: u64 = 64;

/// How much work a commit waits for.
#[derive(Clone, Copy)]
pub(in crate::db) struct Patience {
    /// The points of one build of the index.
    pub(in crate::db) points: u64,
    /// The contents that someone else is matching.
    pub(in crate::db) contents: u64,
}

impl Patience {
    pub(in crate::db) const ENDLESS: Patience = Patience { points: u64::MAX, contents: u64::MAX };

    /// That of a batch which added so much.
    pub(in crate::db) fn after(contents: u64, points: u64) -> Patience {
        Patience {
            points: MIN_PATIENCE_POINTS.max(points.saturating_mul(PATIENCE_FACTOR)),
            contents: MIN_PATIENCE_CONTENTS.max(contents.saturating_mul(PATIENCE_FACTOR)),
        }
    }
}

/// Dropping it waits for its work, or a short-lived program would start the same build again and again.
#[derive(Default)]
pub(in crate::db) struct Deputy {
    duty: Arc<Mutex<Duty>>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

#[derive(Default)]
struct Duty {
    is_busy: bool,
    /// Whether there was a commit since its current run began.
    is_asked: bool,
    failure: Option<Error>,
}

impl Deputy {
    pub(in crate::db) fn is_busy(&self) -> bool {
        held(&self.duty).is_busy
    }

    /// Has all that is committed by now maintained. The error may be that of an earlier request, which it tries again.
    pub(in crate::db) fn ask(&self, db: &Db) -> Result<()> {
        let (mut thread, mut duty) = (held(&self.thread), held(&self.duty));
        duty.is_asked = true;
        // A thread that has panicked is finished, and still down as busy.
        if !duty.is_busy || thread.as_ref().is_none_or(JoinHandle::is_finished) {
            let refused = |cause: &dyn std::error::Error| Error::Threads(cause.to_string());
            // Maintenance takes as many threads as the pool that it is called in has.
            let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
            let (pool, db, shared) =
                (pool.map_err(|it| refused(&it))?, db.without_deputy(), self.duty.clone());
            let earlier = thread.take();
            let work = move || {
                // That one is idle, but may not have let go of the store yet.
                earlier.map(JoinHandle::join);
                while held(&shared).take_request() {
                    let outcome = pool.install(|| db.maintain());
                    held(&shared).failure = outcome.err();
                }
            };
            *thread = Some(thread::Builder::new().spawn(work).map_err(|it| refused(&it))?);
            duty.is_busy = true;
        }
        duty.failure.take().map_or(Ok(()), Err)
    }
}

impl Duty {
    fn take_request(&mut self) -> bool {
        self.is_busy = std::mem::take(&mut self.is_asked);
        self.is_busy
    }
}

impl Drop for Deputy {
    fn drop(&mut self) {
        held(&self.thread).take().map(JoinHandle::join);
    }
}
