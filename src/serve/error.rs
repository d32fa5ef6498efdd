//! Why a request gets no answer.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind};

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::reply::Json;
use crate::present::options::Usage;
use crate::{DecodeError, Error, ExtractError, MeasureError, RedundancyError, StoreError};

pub type Result<T = Json> = std::result::Result<T, ApiError>;

#[derive(Clone, Debug)]
pub struct ApiError {
    pub status: StatusCode,
    message: String,
}

impl ApiError {
    pub fn new(status: StatusCode, message: impl Display) -> ApiError {
        ApiError { status, message: message.to_string() }
    }

    pub fn bad_request(message: impl Display) -> ApiError {
        ApiError::new(StatusCode::BAD_REQUEST, message)
    }

    /// For a request that is well formed, about content that is of no use.
    pub fn unusable(message: impl Display) -> ApiError {
        ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    pub fn internal(message: impl Display) -> ApiError {
        ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }

    pub fn json(&self) -> Json {
        serde_json::json!({ "error": self.message }).into()
    }
}

impl Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut response = (self.status, self.json()).into_response();
        let (name, value) = match self.status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "1"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> ApiError {
        let status = match &error {
            Error::UnknownName(_) | Error::UnknownContent(_) => StatusCode::NOT_FOUND,
            Error::VideoOnly(_) | Error::Identical(..) => StatusCode::BAD_REQUEST,
            Error::BlankQuery | Error::Measure(_) | Error::Points(_) | Error::WrongSpace { .. } => {
                StatusCode::UNPROCESSABLE_ENTITY
            }
            Error::NothingToUndo(_) => StatusCode::CONFLICT,
            Error::Store(error) if forbids_writing(error) => StatusCode::FORBIDDEN,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        ApiError::new(status, error)
    }
}

fn forbids_writing(error: &StoreError) -> bool {
    match error {
        StoreError::Io { cause, .. } => {
            matches!(cause.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
        }
        error => matches!(error, StoreError::NoLocks(_)),
    }
}

impl From<DecodeError> for ApiError {
    fn from(error: DecodeError) -> ApiError {
        let status = match error {
            DecodeError::NoFfmpeg { .. } => StatusCode::NOT_IMPLEMENTED,
            DecodeError::Io(_) | DecodeError::Killed => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        ApiError::new(status, error)
    }
}

impl From<ExtractError> for ApiError {
    fn from(error: ExtractError) -> ApiError {
        match error {
            ExtractError::Io(..) => ApiError::internal(error),
            _ => ApiError::new(StatusCode::GONE, error),
        }
    }
}

impl From<RedundancyError> for ApiError {
    fn from(error: RedundancyError) -> ApiError {
        match error {
            RedundancyError::Db(error) => error.into(),
            RedundancyError::Decoder(error) => error.into(),
            #[allow(unreachable_patterns, reason = "any other user of the library needs it")]
            other => ApiError::internal(other),
        }
    }
}

impl From<MeasureError> for ApiError {
    fn from(error: MeasureError) -> ApiError {
        Error::from(error).into()
    }
}

impl From<Usage> for ApiError {
    /// Parameters are the tool's options, without their dashes.
    fn from(usage: Usage) -> ApiError {
        ApiError::bad_request(usage.to_string().replace("--", ""))
    }
}

impl From<io::Error> for ApiError {
    fn from(error: io::Error) -> ApiError {
        ApiError::internal(error)
    }
}
