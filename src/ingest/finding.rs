//! What was learned about one input, before it is committed.

use std::io;
use std::sync::Arc;

use crate::db::{Failure, Stamp};
use crate::picture::Video;
use crate::source::DecodeError;

/// What was learned about one input.
#[derive(Clone)]
pub(super) enum Finding {
    /// The file is as it was when it was stored, so it was not read.
    Unchanged { points: usize, seconds: f32, lacks_metadata: bool },
    /// The file was refused before and has not changed, or it could not even be looked at. The store stays as it is.
    Unread(Refusal),
    /// The file is new or has changed, so any item of its name is stale.
    Read(Stamp, Reading),
}

/// What some bytes turned out to be.
pub(super) type Reading = Result<Arc<Video>, Refusal>;

/// Why an input is not stored.
#[derive(Clone)]
pub(super) struct Refusal {
    pub(super) reason: String,
    pub(super) is_not_video: bool,
    pub(super) may_pass: bool,
}

impl Refusal {
    /// The file that was decoded may be another one that had the same bytes.
    pub(super) fn changed_meanwhile() -> Refusal {
        let reason = "changed while it was being read; ingest it again when it is complete".into();
        Refusal { reason, is_not_video: false, may_pass: true }
    }

    /// What to remember, so that the file is not read again until it changes.
    pub(super) fn lasting(&self, stamp: Stamp) -> Option<Failure> {
        (!self.may_pass).then(|| Failure {
            stamp,
            reason: self.reason.clone(),
            is_skipped: self.is_not_video,
        })
    }
}

impl From<DecodeError> for Refusal {
    fn from(error: DecodeError) -> Refusal {
        let is_not_video = matches!(error, DecodeError::NotVideo(_));
        Refusal { reason: error.to_string(), is_not_video, may_pass: error.may_pass() }
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Refusal {
        DecodeError::Io(error).into()
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Refusal {
        Refusal { reason: failure.reason, is_not_video: failure.is_skipped, may_pass: false }
    }
}
