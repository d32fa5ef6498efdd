//! One file to decode, and how to go about it.

use super::Bytes;
use super::kind::FileKind;
use crate::picture::{Descriptor, FRAMES_PER_SECOND};
use crate::points::ContentHash;

/// How much of a video is decoded, from the cheapest way to the surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    /// Skips the frames that no other is predicted from, which halves the work.
    Skipping,
    /// Decodes every frame, for video so slow that a skipped one would be a lost picture.
    Full,
    /// Takes this many frames whatever their times, for what ends before a second one is due.
    First(u64),
}

/// One file to decode, and how to go about it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Input<'a> {
    pub(super) bytes: &'a Bytes,
    pub(super) hash: ContentHash,
    pub(super) size_bytes: u64,
    pub(super) kind: FileKind,
    pub(super) descriptor: Descriptor,
    pub(super) pace: Pace,
    /// Whether to spare ffmpeg its probing, which decodes the first frames twice. An MP4's header
    /// nearly always says enough.
    pub(super) trusts_header: bool,
    /// Set once the soundtrack has proved too broken for ffmpeg even to list it.
    pub(super) has_broken_sound: bool,
    pub(super) threads: usize,
}

impl<'a> Input<'a> {
    pub(super) fn new(
        bytes: &'a Bytes,
        kind: FileKind,
        descriptor: Descriptor,
        hash: ContentHash,
        size_bytes: u64,
    ) -> Input<'a> {
        let pace = match kind {
            FileKind::Still(_) => Pace::First(1),
            FileKind::Video("gif" | "apng") => Pace::Full,
            _ if descriptor.frames_per_second() > FRAMES_PER_SECOND => Pace::Full,
            _ => Pace::Skipping,
        };
        let trusts_header = kind == FileKind::Video("mov");
        Input {
            bytes,
            hash,
            size_bytes,
            kind,
            descriptor,
            pace,
            trusts_header,
            has_broken_sound: false,
            threads: 1,
        }
    }
}
