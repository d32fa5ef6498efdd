//! Verdicts, and choices of the copy to keep.

use axum::body::Body;
use axum::extract::State;
use axum::http::HeaderMap;
use serde::Serialize;

use crate::present::key;
use crate::present::mark::{Marking, MarkingJson};
use crate::serve::app::App;
use crate::serve::body;
use crate::serve::error::{ApiError, Result};
use crate::serve::reply::Json;
use crate::serve::request::{NoOptions, Options};
use crate::{ContentHash, Name};

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    marking: MarkingJson,
    undo: Option<MarkingJson>,
}

pub async fn mark(State(app): State<App>, _: Options<NoOptions>, headers: HeaderMap, body: Body) -> Result {
    let MarkingJson { mark, items, hashes } = body::json(body).await?;
    let hashes: Result<Vec<ContentHash>> =
        hashes.iter().map(|hash| hash.parse::<ContentHash>().map_err(ApiError::bad_request)).collect();
    let marking =
        Marking::new(mark, items.iter().map(|item| key::name(item)).collect())?.expecting(hashes?)?;
    // A key that is used again for another mark must not swallow that.
    let exact = Json::of(&marking.json(key::of))?.to_string();
    let identity =
        headers.get("idempotency-key").map(|key| blake3::hash(&[exact.as_bytes(), key.as_bytes()].concat()));
    let undo = app.marker.mark(marking.clone(), identity).await?;
    Json::of(&Answer { marking: marking.json(Name::to_string), undo: undo.map(|undo| undo.json(key::of)) })
}
