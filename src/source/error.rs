//! Why a file gave no video.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use super::DecodeLimit;

/// Why a file gave no video. The messages leave the file's name to the caller.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The `ffmpeg` program is missing or does not work. No other file will decode either.
    #[error(
        "cannot run {}: {cause}\n\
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
    /// A few words that stay the same from file to file and from version to version, to group failures by.
    pub fn cause(&self) -> &'static str {
        match self {
            Self::NotVideo(_) => "not a video",
            Self::Undecodable(_) => "damaged",
            Self::Unsupported(_) => "unsupported",
            Self::OverLimit(_) => "over a limit",
            Self::TimedOut(_) => "timed out",
            Self::Killed => "decoder stopped",
            Self::Io(_) => "unreadable",
            Self::NoFfmpeg { .. } => "no ffmpeg",
            Self::Cancelled => "cancelled",
        }
    }

    /// Whether the cause may lie outside the file, so that the same bytes are worth another try.
    pub fn may_pass(&self) -> bool {
        !matches!(self, Self::NotVideo(_) | Self::Undecodable(_) | Self::Unsupported(_) | Self::OverLimit(_))
    }
}
