//! The one thread that writes marks. It waits for other writers as long as it takes, whether or not the clients do.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::{io, iter};

use axum::http::StatusCode;
use blake3::Hash;
use tokio::sync::oneshot;

use super::error::{ApiError, Result};
use super::limits::{MAX_WAITING_MARKS, REMEMBERED_MARKS};
use crate::present::mark::Marking;
use crate::{Batch, Db, Error, StoreError};

/// The mark that takes another back, if there is one.
type Undo = Option<Marking>;

struct Request {
    marking: Marking,
    /// The same for a request that is sent again, and so must not be applied again.
    identity: Option<Hash>,
    answer: oneshot::Sender<Result<Undo>>,
}

/// The latest requests that had an identity and succeeded.
type Recent = VecDeque<(Hash, Undo)>;

#[derive(Clone)]
pub struct Marker {
    /// `None` tells the thread that no more will come.
    requests: Sender<Option<Request>>,
    waiting: Arc<AtomicUsize>,
}

pub struct Writer {
    marker: Marker,
    thread: JoinHandle<()>,
}

impl Marker {
    pub fn start(db: Db) -> io::Result<(Marker, Writer)> {
        let (requests, queue) = mpsc::channel();
        let marker = Marker { requests, waiting: Arc::default() };
        let waiting = marker.waiting.clone();
        let thread =
            thread::Builder::new().name("marks".into()).spawn(move || write(&db, &queue, &waiting))?;
        Ok((marker.clone(), Writer { marker, thread }))
    }

    /// The marks that were taken, and are not written yet.
    pub fn waiting(&self) -> usize {
        self.waiting.load(Ordering::Relaxed)
    }

    /// Ends when the mark is durable, and gives its undo.
    pub async fn mark(&self, marking: Marking, identity: Option<Hash>) -> Result<Undo> {
        if self.waiting() >= MAX_WAITING_MARKS {
            let message =
                format!("{MAX_WAITING_MARKS} marks wait for another writer; send this one again later");
            return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, message));
        }
        let (answer, answered) = oneshot::channel();
        self.waiting.fetch_add(1, Ordering::Relaxed);
        self.requests
            .send(Some(Request { marking, identity, answer }))
            .map_err(|_| ApiError::internal(STOPPED))?;
        answered.await.map_err(|_| ApiError::internal(STOPPED))?
    }
}

const STOPPED: &str = "marks are no longer written; start the server again";

impl Writer {
    pub fn waiting(&self) -> usize {
        self.marker.waiting()
    }

    /// Ends when all marks that were taken are written.
    pub fn finish(self) -> io::Result<()> {
        self.marker.requests.send(None).ok();
        self.thread.join().map_err(|_| io::Error::other(STOPPED))
    }
}

fn write(db: &Db, queue: &Receiver<Option<Request>>, waiting: &AtomicUsize) {
    let (mut is_open, mut recent) = (true, Recent::new());
    while is_open && let Ok(Some(first)) = queue.recv() {
        let turn = take_turn(db);
        // All that came meanwhile share the turn, so a busy ingest delays each by one of its commits at most.
        let others = queue.try_iter().map_while(|request| {
            is_open = request.is_some();
            request
        });
        let requests = Vec::from_iter(iter::once(first).chain(others));
        let outcomes = turn.and_then(|batch| commit(batch, &requests, &mut recent));
        let outcomes = outcomes.unwrap_or_else(|error| vec![Err(error.into()); requests.len()]);
        waiting.fetch_sub(requests.len(), Ordering::Relaxed);
        for (request, outcome) in requests.into_iter().zip(outcomes) {
            request.answer.send(outcome).ok();
        }
    }
}

fn take_turn(db: &Db) -> crate::Result<Batch<'_>> {
    loop {
        match db.write() {
            Err(Error::Store(StoreError::Busy { .. })) => {}
            turn => return turn,
        }
    }
}

/// A mark that makes no sense fails alone. A fault of the store fails them all, since it may have left half of one.
fn commit(mut batch: Batch, requests: &[Request], recent: &mut Recent) -> crate::Result<Vec<Result<Undo>>> {
    let (mut outcomes, mut new) = (Vec::new(), Recent::new());
    for Request { marking, identity, .. } in requests {
        if let Some((_, undo)) = recent.iter().chain(&new).find(|(known, _)| Some(*known) == *identity) {
            outcomes.push(Ok(undo.clone()));
            continue;
        }
        // The writer that the mark waited for may be the one that replaced it.
        if let Some(name) = marking.replaced(&batch)? {
            let message = format!("{name} has other content now; look at it again");
            outcomes.push(Err(ApiError::new(StatusCode::CONFLICT, message)));
            continue;
        }
        let outcome = match marking.apply(&mut batch) {
            Err(fault @ Error::Store(_)) => return Err(fault),
            outcome => outcome.map_err(ApiError::from),
        };
        new.extend(identity.zip(outcome.clone().ok()));
        outcomes.push(outcome);
    }
    // The commit itself regroups. Matching what an ingest has deferred could take hours.
    batch.commit_deferred()?;
    recent.extend(new);
    recent.drain(..recent.len().saturating_sub(REMEMBERED_MARKS));
    Ok(outcomes)
}
