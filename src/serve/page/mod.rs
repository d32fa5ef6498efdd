//! The web page, embedded in the binary.
//!
//! `assets/` is served as it is: plain ES modules and CSS, with no build step. `main.js` is where it starts, and
//! each file of `views/` is one address. The `.d.ts` files here are only for the type checker.

mod report;

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::response::Html;
use axum::routing::get;
use include_dir::{Dir, File, include_dir};

pub use self::report::Report;

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/serve/page/assets");
const INDEX: &str = include_str!("index.html");

/// The addresses that `main.js` has a view for.
const VIEWS: [&str; 11] = [
    "/",
    "/clusters/{hash}",
    "/common",
    "/find",
    "/items",
    "/items/{key}",
    "/pair",
    "/redundant",
    "/review",
    "/search",
    "/statistics",
];

/// Each asset has a route of its own, so no path from a request is ever looked up.
pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let views = VIEWS.into_iter().fold(Router::new(), |router, view| router.route(view, get(Html(INDEX))));
    let files = ASSETS.files().chain(ASSETS.dirs().flat_map(Dir::files));
    files.filter_map(|file| Some((file, content_type(file)?))).fold(views, |router, (file, content_type)| {
        let route = format!("/assets/{}", file.path().display());
        router.route(&route, get(([(CONTENT_TYPE, content_type)], file.contents())))
    })
}

fn content_type(file: &File) -> Option<&'static str> {
    match file.path().extension()?.to_str()? {
        "css" => Some("text/css; charset=utf-8"),
        "js" => Some("text/javascript; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}
