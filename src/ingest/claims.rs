//! Lets byte-identical files that are in flight at once share one decoding.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::finding::Reading;
use crate::points::ContentHash;

/// The contents that some thread has taken on, until they are committed.
#[derive(Default)]
pub(super) struct Claims(Mutex<HashMap<ContentHash, Ticket>>);

/// The right to what some content turns out to be.
#[derive(Clone, Default)]
pub(super) struct Ticket(Arc<OnceLock<Option<Reading>>>);

/// The duty to find that out. Dropping it unfulfilled still wakes whoever waits.
pub(super) struct Duty(Ticket);

impl Claims {
    /// A ticket for this content, and the duty too for the first who asks.
    pub(super) fn claim(&self, hash: ContentHash) -> (Ticket, Option<Duty>) {
        let mut duty = None;
        let ticket =
            self.lock().entry(hash).or_insert_with(|| duty.insert(Duty(Ticket::default())).0.clone()).clone();
        (ticket, duty)
    }

    /// Forgets a content, because the store has it now or because its reading was in vain.
    pub(super) fn release(&self, hash: ContentHash) {
        self.lock().remove(&hash);
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<ContentHash, Ticket>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ticket {
    /// `None` if the run stopped first. Waiting while holding a [`Duty`] could deadlock.
    pub(super) fn wait(&self) -> Option<Reading> {
        self.0.wait().clone()
    }
}

impl Duty {
    pub(super) fn fulfil(self, reading: Reading) {
        self.0.0.set(Some(reading)).ok();
    }
}

impl Drop for Duty {
    fn drop(&mut self) {
        self.0.0.set(None).ok();
    }
}
