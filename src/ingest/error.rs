//! What stops a whole ingest.

use std::io;
use std::path::PathBuf;

use crate::db::Error;
use crate::source::DecodeError;

/// Why an ingest stopped. What it had committed stays. Trouble with one file is only a [`Report`](super::Report).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IngestError {
    /// None of the paths leads anywhere.
    #[error("cannot read {}: {cause}; check the path", .path.display())]
    NoInput {
        /// The first of them.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// No file can be decoded, because ffmpeg is missing or does not work.
    #[error(transparent)]
    Decoder(DecodeError),
    /// The store cannot be used.
    #[error(transparent)]
    Db(#[from] Error),
}
