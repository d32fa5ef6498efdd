//! The routes of the JSON API, as docs/api.md describes them.

mod clusters;
mod common;
mod items;
mod marks;
mod pair;
mod plane;
mod redundant;
mod review;
mod search;
mod selection;
mod statistics;
mod store;

use axum::Router;
use axum::routing::{get, post};

use super::app::App;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/info", get(store::info))
        .route("/api/statistics", get(statistics::statistics))
        .route("/api/clusters", get(clusters::page))
        .route("/api/clusters/{hash}", get(clusters::one))
        .route("/api/words", get(clusters::by_words))
        .route("/api/items", get(items::page))
        .route("/api/items/{item}", get(items::one))
        .route("/api/pair", get(pair::pair))
        .route("/api/plane", get(plane::of_store))
        .route("/api/search", get(search::by_item).post(search::by_upload))
        .route("/api/review", get(review::queue))
        .route("/api/marks", post(marks::mark))
        .route("/api/redundant", post(redundant::list))
        .route("/api/common", get(common::page))
}
