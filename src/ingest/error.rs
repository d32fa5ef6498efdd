//! What stops a whole ingest.

use std::io;
use std::path::{Path, PathBuf};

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
    /// A share, or the folder of the shares, cannot be read or written.
    #[error("cannot use {}: {cause}; give a scratch folder that every machine has at one path, and run one simdb on all", .path.display())]
    Share {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Another ingest into the same store has its shares in this folder.
    #[error("another ingest into this store is using {}; wait for it to end", .0.display())]
    SharesInUse(PathBuf),
    /// No file can be decoded, because ffmpeg is missing or does not work.
    #[error(transparent)]
    Decoder(DecodeError),
    /// The store cannot be used.
    #[error(transparent)]
    Db(#[from] Error),
}

impl IngestError {
    /// For `map_err`.
    pub(super) fn share(path: &Path) -> impl FnOnce(io::Error) -> IngestError {
        move |cause| IngestError::Share { path: path.to_owned(), cause }
    }
}
