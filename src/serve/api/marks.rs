//! Verdicts, and choices of the copy to keep.

use axum::body::Body;
use axum::extract::State;
use serde::Serialize;

use crate::Name;
use crate::present::key;
use crate::present::mark::{Marking, MarkingJson};
use crate::serve::app::App;
use crate::serve::body;
use crate::serve::error::Result;
use crate::serve::reply::Json;

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    marking: MarkingJson,
    undo: Option<MarkingJson>,
}

pub async fn mark(State(app): State<App>, body: Body) -> Result {
    let MarkingJson { mark, items } = body::json(body).await?;
    let marking = Marking::new(mark, items.iter().map(|item| key::name(item)).collect())?;
    let undo = app.marker.mark(marking.clone()).await?;
    Json::of(&Answer { marking: marking.json(Name::to_string), undo: undo.map(|undo| undo.json(key::of)) })
}
