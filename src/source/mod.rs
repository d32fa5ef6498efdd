//! Turns files into videos.
//!
//! The user's `ffmpeg` program does the decoding, so a decoder that crashes or hangs cannot take
//! the caller with it. For each input it writes two streams: small frames, and a listing of
//! the packets that they came from. Every fact is read from those two. Its log can quote the
//! input, so it is only ever used to learn that something went wrong, and what.
//!
//! [`Bytes`] says where a file is, and [`Media`] is the first look at it, before ffmpeg's.
//! A [`Closeup`] is the slow, thorough way into one file: colour, sound and subtitles.

mod access;
mod batch;
mod builder;
mod bulk;
mod bytes;
#[cfg(feature = "archives")]
mod capture;
mod closeup;
mod command;
mod ending;
mod error;
mod extractor;
mod file_state;
mod frames;
mod input;
mod kind;
mod limits;
mod lines;
mod log;
mod media;
mod mp4;
mod output;
mod packets;
mod run;
mod session;
mod spool;
mod survey;
mod tags;
mod tap;
mod tracks;

pub(crate) use batch::batches;
pub(crate) use bytes::Bytes;
pub(crate) use closeup::{Closeup, Ear, SOUND_HZ};
pub use error::DecodeError;
pub use extractor::Extractor;
pub(crate) use file_state::FileState;
pub(crate) use kind::FileKind;
#[cfg(feature = "tables")]
pub(crate) use kind::is_surely_video;
pub use limits::DecodeLimit;
pub(crate) use media::Media;
pub(crate) use tap::Tap;
pub(crate) use tracks::{Layout, Sound, Tracks};
#[cfg(feature = "archives")]
pub(crate) use {
    bytes::Reader as BytesReader,
    capture::{Capture, Listed},
    command::counted_time,
    kind::HEAD_BYTES,
    spool::{explain, spool},
};
