//! Every limit on decoding. Each lies above what real archives hold, and bounds what one bad file can cost.

use std::fmt;
use std::time::Duration;

/// Fonts attached to a Matroska file count as streams, and some files have over a hundred.
pub(super) const MAX_STREAMS: u64 = 500;

/// The pixels in one frame of all of a batch's inputs together, which bounds its memory. Video that
/// is too large for its share is decoded in a smaller batch.
pub(super) const MAX_BATCH_PIXELS: u64 = 32 * 1280 * 768;

/// A longer wait between two frames is a jump of the clock, not a picture that stays, and is closed up.
pub(super) const MAX_GAP_SECONDS: u32 = 3600;

/// The same from the start of one fragment of an MP4 to that of the next. Streams are cut into pieces
/// of 2 to 10 seconds, so a piece or two can be missing and the rest stay in place.
pub(super) const MAX_FRAGMENT_STEP_SECONDS: u64 = 30;

/// The boxes of an MP4 that are looked at before it goes to ffmpeg. A day in fragments of a second has a million.
pub(super) const MAX_BOXES: u32 = 1 << 22;

/// The limits that a caller can change.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub(super) length: Duration,
    pub(super) pixels: u64,
    pub(super) frames: u64,
    pub(super) memory_bytes: u64,
    pub(super) stall: Duration,
}

impl Limits {
    pub(super) const DEFAULT: Limits = Limits {
        // Video sites stop at 12 hours.
        length: Duration::from_secs(24 * 3600),
        // More than 8K video and most photographs.
        pixels: 8192 * 8192,
        // A day at over 120 frames a second.
        frames: 12_000_000,
        // A 10-bit frame of 8K takes 100 MB, and a decoder may refer to 16.
        memory_bytes: 4 << 30,
        // Long enough for a sleeping disk to wake, and for a few frames of 8K on a busy machine.
        stall: Duration::from_secs(60),
    };

    /// Refuses a video that has got this far.
    pub(super) fn check(&self, seconds: f64, frames: u64) -> Result<(), DecodeLimit> {
        if seconds > self.length.as_secs_f64() {
            return Err(DecodeLimit::Length(self.length));
        }
        if frames > self.frames { Err(DecodeLimit::Frames(self.frames)) } else { Ok(()) }
    }
}

/// The limit that a file went over, with its value. It displays as a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecodeLimit {
    /// See [`Extractor::max_length`](crate::Extractor::max_length).
    Length(Duration),
    /// See [`Extractor::max_pixels`](crate::Extractor::max_pixels).
    Pixels(u64),
    /// See [`Extractor::max_frames`](crate::Extractor::max_frames).
    Frames(u64),
    /// Tracks and attachments in one file.
    Streams(u64),
    /// In bytes. See [`Extractor::max_memory`](crate::Extractor::max_memory).
    Memory(u64),
}

impl fmt::Display for DecodeLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Length(length) => {
                let length = jiff::SignedDuration::try_from(length).unwrap_or(jiff::SignedDuration::MAX);
                write!(f, "longer than the limit of {length:#}; split it into shorter files")
            }
            Self::Pixels(pixels) => {
                let side = pixels.isqrt();
                write!(f, "a frame has more pixels than the limit of {side}×{side}; make a smaller copy")
            }
            Self::Frames(frames) => {
                write!(f, "more frames than the limit of {frames}; split it into shorter files")
            }
            Self::Streams(streams) => {
                write!(
                    f,
                    "more streams than the limit of {streams}; copy its video track into a file of its own"
                )
            }
            Self::Memory(bytes) => {
                write!(
                    f,
                    "decoding takes more memory than the limit of {} MiB; make a smaller copy",
                    bytes >> 20
                )
            }
        }
    }
}
