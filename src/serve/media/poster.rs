//! One picture that stands for a video, or for a moment of it.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::image::Image;
use super::stored::{Stored, unchanged};
use super::thumbnails;
use crate::serve::app::App;
use crate::serve::error::Result;
use crate::serve::lane::IsCancelled;
use crate::serve::limits::{DEFAULT_POSTER_SIDE, MAX_POSTER_SIDE};
use crate::serve::request::{Named, Options, time, up_to};
use crate::{Name, Playback, Snapshot, Thumbnail, Transcoder};

/// Where to look if the usual moment is blank, as shares of the length.
const OTHER_MOMENTS: [f32; 5] = [0.5, 0.25, 0.75, 0.0, 0.95];

pub struct Poster {
    stored: Stored,
    time_s: f32,
    /// Whether it must be that very frame, which takes longer than one nearby.
    is_exact: bool,
    thumbnail: Option<Thumbnail>,
}

impl Poster {
    /// Of the given moment, or else of one that is not blank.
    pub fn of(snapshot: &Snapshot, name: &Name, at_s: Option<f32>) -> Result<Poster> {
        let stored = Stored::named(snapshot, name)?;
        let first_s = at_s.unwrap_or_else(|| Playback::poster_time_s(&stored.facts));
        let thumbnail = thumbnails::at(snapshot, name, [first_s])?.pop();
        let mut poster = Poster { stored, time_s: first_s, is_exact: at_s.is_some(), thumbnail };
        if at_s.is_none() && poster.thumbnail.as_ref().is_some_and(|it| it.is_blank) {
            let others =
                thumbnails::at(snapshot, name, OTHER_MOMENTS.map(|it| it * poster.stored.facts.seconds))?;
            if let Some(other) = others.into_iter().find(|other| !other.is_blank) {
                let time_s = other.time_s + 0.5 / Thumbnail::PER_SECOND;
                poster = Poster { time_s, is_exact: true, thumbnail: Some(other), ..poster };
            }
        }
        Ok(poster)
    }

    /// Decoded from the file. That is not shelved, or a page of posters would push out what is being watched.
    pub fn colour(&self, transcoder: &Transcoder, max_side: u32, is_cancelled: IsCancelled) -> Result<Image> {
        let playback = self.stored.open(transcoder, is_cancelled)?;
        let jpeg = unchanged(&playback, || {
            if self.is_exact {
                playback.frame(self.time_s, max_side, is_cancelled)
            } else {
                playback.poster(max_side, is_cancelled)
            }
        });
        jpeg.map(Image::jpeg)
    }

    /// From the store alone.
    pub fn grey(&self) -> Result<Image> {
        thumbnails::stretched(
            self.thumbnail.as_ref().ok_or_else(thumbnails::none_stored)?,
            &self.stored.facts,
        )
    }
}

#[derive(clap::Args)]
pub struct Moment {
    #[arg(long, value_parser = time)]
    at: Option<f32>,
}

#[derive(clap::Args)]
pub struct Parameters {
    #[command(flatten)]
    moment: Moment,
    #[arg(long, default_value_t = DEFAULT_POSTER_SIDE, value_parser = up_to(MAX_POSTER_SIDE))]
    size: usize,
}

pub async fn thumbnail(
    State(app): State<App>,
    Named(name): Named,
    Options(asked): Options<Moment>,
) -> Result<Image> {
    app.read(move |snapshot| Poster::of(snapshot, &name, asked.at)?.grey()).await
}

pub async fn colour(
    State(app): State<App>,
    Named(name): Named,
    Options(Parameters { moment, size }): Options<Parameters>,
    headers: HeaderMap,
) -> Result<Response> {
    let poster = Arc::new(app.read(move |snapshot| Poster::of(snapshot, &name, moment.at)).await?);
    // A browser keeps it, and asks each time whether the item still has this content.
    let tag = format!("W/\"{}\"", poster.stored.item.hash);
    let is_known = headers.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag);
    let keeping = [(header::ETAG, tag), (header::CACHE_CONTROL, "private, no-cache".into())];
    if is_known {
        return Ok((StatusCode::NOT_MODIFIED, keeping).into_response());
    }
    let (transcoder, decoded) = (app.transcoder.clone(), poster.clone());
    match app.posters.run(move |is_cancelled| decoded.colour(&transcoder, size as u32, is_cancelled)).await {
        Ok(image) => Ok((keeping, image).into_response()),
        Err(error) => poster.grey().map(IntoResponse::into_response).or(Err(error)),
    }
}
