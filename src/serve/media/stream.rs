//! Transcoded pieces, for a video that a browser cannot play as it is.

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::stored::unchanged;
use crate::present::options::one_of;
use crate::serve::app::App;
use crate::serve::error::{ApiError, Result};
use crate::serve::limits::{DEFAULT_PIECE_SECONDS, MAX_PIECE_SECONDS};
use crate::serve::request::{Named, Options, time};
use crate::{Span, StreamFormat};

#[derive(clap::Args)]
pub struct Parameters {
    #[arg(long, default_value = "mp4", value_parser = one_of(&StreamFormat::ALL, StreamFormat::name))]
    format: StreamFormat,
    #[arg(long, default_value_t = 0.0, value_parser = time)]
    start: f32,
    #[arg(long, default_value_t = DEFAULT_PIECE_SECONDS, value_parser = time)]
    seconds: f32,
}

pub async fn piece(
    State(app): State<App>,
    Named(name): Named,
    Options(Parameters { format, start, seconds }): Options<Parameters>,
) -> Result<Response> {
    if seconds == 0.0 || seconds > MAX_PIECE_SECONDS {
        return Err(ApiError::bad_request(format!("`seconds`: give above 0, and up to {MAX_PIECE_SECONDS}")));
    }
    let stored = app.stored(name).await?;
    if start >= stored.facts.seconds {
        return Err(ApiError::bad_request(format!("`start`: the video ends at {}", stored.facts.seconds)));
    }
    let (playback, span) = (app.playback(stored).await?, Span { start_s: start, end_s: start + seconds });
    let piece = app
        .pieces
        .run(move |is_cancelled| unchanged(&playback, || playback.piece(span, format, is_cancelled)));
    Ok(([(header::CONTENT_TYPE, format!("video/{}", format.name()))], piece.await?).into_response())
}
