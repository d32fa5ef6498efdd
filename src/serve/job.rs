//! Long work whose progress a client can follow.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::stream::{self, StreamExt};
use tokio::sync::watch;

use super::error::Result;

/// The least time between two lines of progress.
const TICK: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Waiting,
    Decoding,
    Searching,
    Checking,
}

/// Where a job stands. Only the latest is kept, so a slow client holds up no work.
#[derive(Clone)]
pub struct Progress(watch::Sender<(Stage, u64, u64)>);

impl Progress {
    pub fn new() -> Progress {
        Progress(watch::Sender::new((Stage::Waiting, 0, 0)))
    }

    /// A total of 0 is not known.
    pub fn tell(&self, stage: Stage, done: u64, total: u64) {
        self.0.send_replace((stage, done, total));
    }

    /// The job's outcome, after its progress if the client follows that.
    pub async fn answer(
        self,
        is_followed: bool,
        job: impl Future<Output = Result> + Send + 'static,
    ) -> Response {
        if is_followed { self.follow(job) } else { job.await.into_response() }
    }

    /// Lines of progress, and then the outcome. The answer owns the job, so the job ends if the client leaves.
    fn follow(self, job: impl Future<Output = Result> + Send + 'static) -> Response {
        let mut news = self.0.subscribe();
        news.mark_changed();
        let lines = stream::unfold(Some((Box::pin(job), news, Duration::ZERO)), |state| async move {
            let (mut job, mut news, pause) = state?;
            let has_news = async {
                tokio::time::sleep(pause).await;
                news.changed().await
            };
            let outcome = tokio::select! {
                outcome = &mut job => Some(outcome),
                Ok(()) = has_news => None,
            };
            Some(match outcome {
                Some(Ok(result)) => (format!("{{\"result\":{result}}}"), None),
                Some(Err(error)) => (error.json().to_string(), None),
                None => {
                    let (stage, done, total) = *news.borrow_and_update();
                    let line = serde_json::json!({ "stage": stage, "done": done, "total": total });
                    (line.to_string(), Some((job, news, TICK)))
                }
            })
        });
        let body = Body::from_stream(lines.map(|line| Ok::<_, Infallible>(line + "\n")));
        ([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response()
    }
}
