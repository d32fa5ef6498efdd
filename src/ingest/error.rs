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
    /// A pattern of [`Ingest::exclude`](super::Ingest::exclude) is malformed.
    #[error("cannot exclude `{glob}`: {cause}; put a backslash before a character that is meant as it is")]
    Glob {
        /// The pattern.
        glob: String,
        /// What is wrong with it.
        cause: String,
    },
    /// No file can be decoded, because ffmpeg is missing or does not work.
    #[error(transparent)]
    Decoder(DecodeError),
    /// The store cannot be used.
    #[error(transparent)]
    Db(#[from] Error),
}
