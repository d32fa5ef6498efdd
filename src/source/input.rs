//! One file to decode, and how to go about it.

use super::kind::FileKind;
use super::media::Media;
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
    pub(super) media: &'a Media,
    pub(super) hash: ContentHash,
    pub(super) descriptor: Descriptor,
    pub(super) pace: Pace,
    /// Whether to spare ffmpeg its probing, which decodes the first frames twice. An MP4's header
    /// nearly always says enough.
    pub(super) trusts_header: bool,
    /// Set once the soundtrack has proved too broken for ffmpeg even to list it.
    pub(super) has_broken_sound: bool,
    /// ffmpeg starts its filters afresh whenever the picture changes size, and their clock then slips.
    /// This stops it, at the price of not turning the picture: those filters need one size.
    pub(super) keeps_filters: bool,
    /// Where to stop, once the last frame has proved to stay too long.
    pub(super) end_frames: Option<u64>,
    pub(super) threads: usize,
}

impl<'a> Input<'a> {
    pub(super) fn new(media: &'a Media, descriptor: Descriptor, hash: ContentHash) -> Input<'a> {
        let pace = match media.kind {
            FileKind::Still(_) => Pace::First(1),
            FileKind::Video("gif" | "apng") => Pace::Full,
            _ if descriptor.frames_per_second() > FRAMES_PER_SECOND => Pace::Full,
            _ => Pace::Skipping,
        };
        let trusts_header = media.kind == FileKind::Video("mov");
        Input {
            media,
            hash,
            descriptor,
            pace,
            trusts_header,
            has_broken_sound: false,
            keeps_filters: false,
            end_frames: None,
            threads: 1,
        }
    }

    /// Whether it is a picture that is searched for the parts that could be a video's frame.
    pub(super) fn has_cut_outs(&self) -> bool {
        matches!(self.media.kind, FileKind::Still(_)) && self.descriptor == Descriptor::Structure
    }
}
