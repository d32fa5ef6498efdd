//! A limit on how much of one kind of work runs at once.

use std::borrow::Borrow;
use std::sync::Arc;

use axum::http::StatusCode;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use super::error::{ApiError, Result};
use super::limits::MAX_WAITING;

/// Tells whether the client has left.
pub type IsCancelled<'a> = &'a (dyn Fn() -> bool + Sync);

/// Requests get their places in the order in which they came.
#[derive(Clone)]
pub struct Lane {
    places: Arc<Semaphore>,
    queue: Arc<Semaphore>,
}

impl Lane {
    pub fn new(places: usize) -> Lane {
        Lane { places: Semaphore::new(places).into(), queue: Semaphore::new(MAX_WAITING).into() }
    }

    /// Waits for a place, unless too many do so already.
    pub async fn enter(&self) -> Result<OwnedSemaphorePermit> {
        let _waiting = self.queue.try_acquire().map_err(|_| {
            let message = format!("{MAX_WAITING} such requests are waiting already; try again in a moment");
            ApiError::new(StatusCode::SERVICE_UNAVAILABLE, message)
        })?;
        self.places.clone().acquire_owned().await.map_err(ApiError::internal)
    }

    /// Waits for a place, and runs blocking work in it.
    pub async fn run<T>(&self, work: impl FnOnce(IsCancelled) -> Result<T> + Send + 'static) -> Result<T>
    where
        T: Send + 'static,
    {
        run_in(self.enter().await?, work).await
    }
}

/// Runs blocking work, which is cancelled if the future is dropped. It holds its place until it has really ended.
pub async fn run_in<T>(
    place: impl Borrow<OwnedSemaphorePermit> + Send + 'static,
    work: impl FnOnce(IsCancelled) -> Result<T> + Send + 'static,
) -> Result<T>
where
    T: Send + 'static,
{
    let (worker, _client) = oneshot::channel::<()>();
    let task = tokio::task::spawn_blocking(move || {
        let _place = place;
        work(&|| worker.is_closed())
    });
    task.await.map_err(ApiError::internal)?
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_full_queue_refuses_until_a_request_leaves() {
        let lane = Lane::new(1);
        let place = lane.enter().await.unwrap();
        let mut waiting: Vec<_> =
            (0..MAX_WAITING).map(|_| Box::pin(tokio::task::unconstrained(lane.enter()))).collect();
        assert!(waiting.iter_mut().all(|request| request.now_or_never().is_none()));
        assert_eq!(lane.enter().await.unwrap_err().status, StatusCode::SERVICE_UNAVAILABLE);
        drop((waiting, place));
        assert!(lane.enter().await.is_ok());
    }
}
