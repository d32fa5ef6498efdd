//! A video's own bytes, whole or a range of them.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::{TryStreamExt, stream};
use http_range_header::{RangeUnsatisfiableError, parse_range_header};

use super::stored::unchanged;
use crate::Playback;
use crate::serve::app::App;
use crate::serve::error::{ApiError, Result};
use crate::serve::lane::Lane;
use crate::serve::limits::CHUNK_BYTES;
use crate::serve::request::{Named, NoOptions, Options};

pub async fn bytes(
    State(app): State<App>,
    Named(name): Named,
    _: Options<NoOptions>,
    headers: HeaderMap,
) -> Result<Response> {
    let stored = app.stored(name).await?;
    let hash = stored.item.hash;
    let playback = app.playback(stored).await?;
    let (tag, size_bytes) = (format!("\"{hash}\""), playback.bytes().size_bytes());
    let Ok(part) = wanted(&headers, &tag, size_bytes) else {
        let message = format!("the range starts past the end of the file's {size_bytes} bytes");
        let error = ApiError::new(StatusCode::RANGE_NOT_SATISFIABLE, message);
        return Ok(([(header::CONTENT_RANGE, format!("bytes */{size_bytes}"))], error).into_response());
    };
    let range = part.clone().unwrap_or(0..size_bytes);
    // Nothing here is the user's text.
    let head = [
        (header::CONTENT_TYPE, playback.container_type().unwrap_or("application/octet-stream").into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename={hash}.{}", playback.bytes().ending())),
        (header::CONTENT_LENGTH, (range.end - range.start).to_string()),
        (header::ACCEPT_RANGES, "bytes".into()),
        (header::ETAG, tag),
    ];
    let status = if part.is_some() { StatusCode::PARTIAL_CONTENT } else { StatusCode::OK };
    let place =
        part.map(|it| [(header::CONTENT_RANGE, format!("bytes {}-{}/{size_bytes}", it.start, it.end - 1))]);
    Ok((status, head, place, body(app.file_reads, playback, range)).into_response())
}

/// `None` for all of the file, which HTTP allows in answer to several ranges or a malformed one.
fn wanted(
    headers: &HeaderMap,
    tag: &str,
    size_bytes: u64,
) -> std::result::Result<Option<Range<u64>>, RangeUnsatisfiableError> {
    let is_same_file = headers.get(header::IF_RANGE).is_none_or(|known| known == tag);
    let ranges = headers.get(header::RANGE).and_then(|text| parse_range_header(text.to_str().ok()?).ok());
    let Some(ranges) = ranges.filter(|ranges| is_same_file && ranges.len() == 1) else { return Ok(None) };
    Ok(ranges.validate(size_bytes)?.first().map(|range| *range.start()..range.end() + 1))
}

/// Reads as fast as the client takes it, so a paused player holds no thread. A failure breaks the connection.
fn body(lane: Lane, playback: Arc<Playback>, range: Range<u64>) -> Body {
    let chunks = stream::try_unfold(range, move |rest| {
        let (lane, playback) = (lane.clone(), playback.clone());
        async move {
            if rest.is_empty() {
                return Ok(None);
            }
            let end = rest.end.min(rest.start + CHUNK_BYTES);
            let read = lane.run(move |_| unchanged(&playback, || chunk(&playback, rest.start..end)));
            read.await.map(|chunk| Some((chunk, end..rest.end)))
        }
    });
    Body::from_stream(chunks.map_err(|error| io::Error::other(error.to_string())))
}

fn chunk(playback: &Playback, range: Range<u64>) -> io::Result<Vec<u8>> {
    let (mut bytes, mut chunk) = (playback.bytes().clone(), vec![0; (range.end - range.start) as usize]);
    bytes.seek(SeekFrom::Start(range.start))?;
    bytes.read_exact(&mut chunk).map(|()| chunk)
}
