//! The ways in which a video can be shown just now.

use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;

use super::stored::Stored;
use super::thumbnails::Sheets;
use crate::serve::app::App;
use crate::serve::error::Result;
use crate::serve::lane::IsCancelled;
use crate::serve::reply::Json;
use crate::serve::request::{Named, NoOptions, Options};
use crate::{DecodeError, Playback, StreamFormat};

#[derive(Serialize)]
struct Answer {
    seconds: f32,
    #[serde(flatten)]
    playing: Playing,
    thumbnails: Option<Sheets>,
}

#[derive(Default, Serialize)]
struct Playing {
    original: Option<String>,
    streams: Vec<Stream>,
    /// Why there are no streams.
    reason: Option<String>,
}

#[derive(Serialize)]
struct Stream {
    format: &'static str,
    r#type: &'static str,
}

pub async fn list(State(app): State<App>, Named(name): Named, _: Options<NoOptions>) -> Result {
    let known = app.read(move |snapshot| Ok((Stored::named(snapshot, &name)?, Sheets::of(snapshot, &name)?)));
    let (stored, thumbnails) = known.await?;
    let seconds = stored.facts.seconds;
    let playing = async {
        let playback = app.playback(stored).await?;
        app.pieces.run(move |is_cancelled| Playing::of(&playback, is_cancelled)).await
    };
    let playing = match playing.await {
        Err(error) if error.status != StatusCode::SERVICE_UNAVAILABLE => {
            Playing { reason: Some(error.to_string()), ..Playing::default() }
        }
        playing => playing?,
    };
    Json::of(&Answer { seconds, playing, thumbnails })
}

impl Playing {
    fn of(playback: &Playback, is_cancelled: IsCancelled) -> Result<Playing> {
        let original = match playback.original_type(is_cancelled) {
            // Nothing can tell whether a browser will play it, but one may try.
            Err(error @ DecodeError::NoFfmpeg { .. }) => {
                let original = playback.container_type().map(String::from);
                return Ok(Playing { original, streams: Vec::new(), reason: Some(error.to_string()) });
            }
            original => original?,
        };
        let mut streams = Vec::new();
        for format in StreamFormat::ALL {
            let media_type = playback.stream_type(format, is_cancelled)?;
            streams.extend(media_type.map(|r#type| Stream { format: format.name(), r#type }));
        }
        let lack = "this ffmpeg can encode neither H.264 nor VP8; a fuller build can";
        Ok(Playing { original, reason: streams.is_empty().then(|| lack.into()), streams })
    }
}
