//! Why a file gave no video.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use super::DecodeLimit;
use crate::db::Cause;

/// Why a file gave no video. The messages leave the file's name to the caller.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The `ffmpeg` program is missing or does not work. No other file will decode either.
    #[error(
        "cannot run {}: {cause}; \
         simdb decodes video with ffmpeg 4.4 or later. Install it with `sudo apt install ffmpeg`, \
         `sudo dnf install ffmpeg-free`, `brew install ffmpeg` or `winget install ffmpeg`, \
         or set SIMDB_FFMPEG to its path.",
        program.display()
    )]
    NoFfmpeg {
        /// The program that was tried.
        program: PathBuf,
        /// What went wrong.
        cause: String,
    },
    /// The file holds something else, such as text or only sound.
    #[error("not a video: {0}")]
    NotVideo(&'static str),
    /// The file looks like a video, but no frame could be had from it.
    #[error("cannot be decoded: {0}")]
    Undecodable(String),
    /// The file may be whole, but it is encrypted, or this ffmpeg lacks its codec.
    #[error("cannot be decoded: {0}")]
    Unsupported(&'static str),
    /// The file is larger in some way than an [`Extractor`](crate::Extractor) accepts.
    #[error("{0}")]
    OverLimit(DecodeLimit),
    /// The decoder stalled for as long as [`Extractor::timeout`](crate::Extractor::timeout) allows.
    #[error("timed out: ffmpeg made no progress for {0:?}")]
    TimedOut(Duration),
    /// Something outside simdb stopped the decoder, such as `kill` or a lack of memory.
    #[error("ffmpeg was stopped by a signal before it finished; try again")]
    Killed,
    /// The caller cancelled the work.
    #[error("cancelled")]
    Cancelled,
    /// The file could not be read, or the system lacked something that decoding needs.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<DecodeLimit> for DecodeError {
    fn from(limit: DecodeLimit) -> DecodeError {
        DecodeError::OverLimit(limit)
    }
}

impl DecodeError {
    /// The kind of reason, to group failures by.
    pub fn cause(&self) -> Cause {
        match self {
            Self::NotVideo(_) => Cause::OtherKind,
            Self::Undecodable(_) => Cause::Damaged,
            Self::Unsupported(_) => Cause::Unsupported,
            Self::OverLimit(_) => Cause::OverLimit,
            Self::TimedOut(_) => Cause::TimedOut,
            Self::Killed | Self::Cancelled => Cause::Disturbed,
            Self::Io(_) | Self::NoFfmpeg { .. } => Cause::Unreadable,
        }
    }

    /// Whether the cause may lie outside the file, so that the same bytes are worth another try.
    pub fn may_pass(&self) -> bool {
        self.cause().may_pass()
    }
}
