//! The routes of the JSON API, as docs/api.md describes them.

mod common;
mod marks;
mod plane;
mod store;

use axum::Router;
use axum::routing::{get, post};

use super::app::App;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/info", get(store::info))
        .route("/api/plane", get(plane::of_store))
        .route("/api/marks", post(marks::mark))
        .route("/api/common", get(common::page))
}
