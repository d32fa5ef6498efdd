//! An answer in JSON.

use std::fmt;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use super::error::{ApiError, Result};
use crate::present::json;

/// It is text already, so a large one is written where it is worked out, and not on the connections' thread.
pub struct Json(String);

impl Json {
    pub fn of(object: &impl Serialize) -> Result<Json> {
        json::text(object).map(Json).map_err(ApiError::internal)
    }
}

impl From<serde_json::Value> for Json {
    fn from(value: serde_json::Value) -> Json {
        // A plain value is always JSON.
        Json(json::text(&value).unwrap_or_default())
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl IntoResponse for Json {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, "application/json")], self.0 + "\n").into_response()
    }
}
