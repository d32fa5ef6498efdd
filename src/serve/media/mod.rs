//! What a browser shows of a stored video: its file, transcoded pieces, posters and stored thumbnails.
//!
//! A request names an item, and only the store says where that lies. Its bytes are checked against its hash when they
//! are opened, and whatever was read from a file that has changed since is thrown away.

mod file;
mod image;
mod poster;
mod shelf;
mod stored;
mod stream;
mod thumbnails;
mod ways;

use axum::Router;
use axum::http::{HeaderValue, header};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::get;

pub use self::image::Image;
pub use self::poster::Poster;
pub use self::shelf::Shelf;
use super::app::App;

/// A video can also be a valid page or script. Whatever a browser takes it for, it has no origin and loads nothing.
const POLICY: &str = "sandbox; default-src 'none'; frame-ancestors 'none'";

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/items/{item}/media", get(ways::list))
        .route("/api/items/{item}/file", get(file::bytes))
        .route("/api/items/{item}/stream", get(stream::piece))
        .route("/api/items/{item}/poster", get(poster::colour))
        .route("/api/items/{item}/thumbnail", get(poster::thumbnail))
        .route("/api/items/{item}/thumbnails", get(thumbnails::sheet))
        .route_layer(map_response(sandboxed))
}

async fn sandboxed(mut response: Response) -> Response {
    response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    response
}
