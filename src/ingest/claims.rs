//! Lets byte-identical files that are in flight at once share one decoding.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::finding::Reading;
use crate::points::ContentHash;

/// The contents that some job has taken on, until they are committed.
#[derive(Default)]
pub(super) struct Claims(Mutex<HashMap<ContentHash, Ticket>>);

/// What some content turns out to be. Claims are made in the order of the jobs, so by the time that a job's result
/// is taken, its tickets are filled in, unless the run was stopped.
pub(super) type Ticket = Arc<OnceLock<Reading>>;

impl Claims {
    /// A ticket for this content, and whether the caller is the first to ask, and so has to fill it in.
    pub(super) fn claim(&self, hash: ContentHash) -> (Ticket, bool) {
        match self.lock().entry(hash) {
            Entry::Occupied(claim) => (claim.get().clone(), false),
            Entry::Vacant(claim) => (claim.insert(Ticket::default()).clone(), true),
        }
    }

    /// Forgets a content, because the store has it now or because its reading was in vain.
    pub(super) fn release(&self, hash: ContentHash) {
        self.lock().remove(&hash);
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<ContentHash, Ticket>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
