//! Locks within one process.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What these guard are caches and handles, which a thread that panics leaves usable.
pub(crate) fn held<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
