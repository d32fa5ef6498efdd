//! Which code answers which request.

use std::sync::Arc;

use axum::http::{Method, StatusCode, Uri};
use axum::{Router, middleware};

use super::access::{self, Access};
use super::api;
use super::app::App;
use super::error::ApiError;
use super::{media, page};

pub fn new(app: App, access: Access) -> Router {
    api::routes()
        .merge(media::routes())
        .merge(page::routes())
        .fallback(no_route)
        .method_not_allowed_fallback(wrong_method)
        // Last, so that it stands before all of the above.
        .layer(middleware::from_fn_with_state(Arc::new(access), access::guard))
        .with_state(app)
}

async fn no_route(uri: Uri) -> ApiError {
    ApiError::new(StatusCode::NOT_FOUND, format!("there is no route {}; docs/api.md lists them", uri.path()))
}

async fn wrong_method(method: Method, uri: Uri) -> ApiError {
    let message = format!("{} does not take {method}; the header Allow says what it takes", uri.path());
    ApiError::new(StatusCode::METHOD_NOT_ALLOWED, message)
}
