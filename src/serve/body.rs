//! The body of a request, within limits on its size and pace.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::time::Duration;

use axum::body::{Body, BodyDataStream, Bytes, HttpBody};
use axum::http::StatusCode;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, timeout_at};

use super::error::{ApiError, Result};
use super::limits::{MAX_JSON_BYTES, MIN_BODY_BYTES_PER_S, READ_TIMEOUT};
use crate::present::text;

pub struct Incoming {
    chunks: BodyDataStream,
    limit_bytes: u64,
    received_bytes: u64,
    /// How long the client may yet keep the server waiting. Its bytes earn more.
    patience: Duration,
}

impl Incoming {
    /// Refuses a body that says it is too large, without reading any of it.
    pub fn new(body: Body, limit_bytes: u64) -> Result<Incoming> {
        check(body.size_hint().lower(), limit_bytes)?;
        Ok(Incoming {
            chunks: body.into_data_stream(),
            limit_bytes,
            received_bytes: 0,
            patience: READ_TIMEOUT,
        })
    }

    /// Writes it to a file without a name, which is gone once it is closed, even after a crash.
    pub async fn spool(mut self) -> Result<File> {
        let mut file = on_disk(tempfile::tempfile).await?;
        while let Some(chunk) = self.next().await? {
            file = on_disk(move || file.write_all(&chunk).map(|()| file)).await?;
        }
        if self.received_bytes == 0 {
            return Err(ApiError::bad_request(
                "the body is empty; send the file itself, as `curl --data-binary` does",
            ));
        }
        on_disk(move || file.rewind().map(|()| file)).await
    }

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let deadline = Instant::now() + self.patience;
        let too_slow =
            |_| ApiError::new(StatusCode::REQUEST_TIMEOUT, "the body came too slowly; send it again");
        let chunk = timeout_at(deadline, self.chunks.next()).await.map_err(too_slow)?.transpose();
        let chunk = chunk.map_err(|cause| ApiError::bad_request(format!("the body broke off: {cause}")))?;
        let len_bytes = chunk.as_ref().map_or(0, Bytes::len);
        let earned = Duration::from_secs_f64(len_bytes as f64 / MIN_BODY_BYTES_PER_S);
        self.patience = READ_TIMEOUT.min(deadline.saturating_duration_since(Instant::now()) + earned);
        self.received_bytes += len_bytes as u64;
        check(self.received_bytes, self.limit_bytes).map(|()| chunk)
    }
}

/// Whatever its content type, so that `curl -d` will do. It is `access` that keeps other sites' forms out.
pub async fn json<T: DeserializeOwned>(body: Body) -> Result<T> {
    let (mut incoming, mut bytes) = (Incoming::new(body, MAX_JSON_BYTES)?, Vec::new());
    while let Some(chunk) = incoming.next().await? {
        bytes.extend_from_slice(&chunk);
    }
    serde_json::from_slice(&bytes).map_err(|cause| {
        ApiError::bad_request(format!("the body is not the JSON that this route takes: {cause}"))
    })
}

fn check(len_bytes: u64, limit_bytes: u64) -> Result<()> {
    if len_bytes <= limit_bytes {
        return Ok(());
    }
    let message = format!("the body is larger than the limit of {}; send less", text::size(limit_bytes));
    Err(ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, message))
}

async fn on_disk(step: impl FnOnce() -> io::Result<File> + Send + 'static) -> Result<File> {
    spawn_blocking(step).await.map_err(ApiError::internal)?.map_err(|cause| {
        ApiError::internal(format!(
            "cannot hold the upload: {cause}; make room, or start simdb with another TMPDIR"
        ))
    })
}
