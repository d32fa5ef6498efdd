//! What a member is, going by its first bytes. Names and declared types are too often wrong.

use memchr::memmem;

use super::coding::GZIP_MAGIC;
use super::container::{ZIP_MAGIC, is_tar_header};
use crate::source::{FileKind, HEAD_BYTES};

/// Pages are full of smaller animations: spinners, bullets and emoji.
const MIN_ANIMATION_PIXELS: u32 = 64;
const MATROSKA_CLUSTER: &[u8] = b"\x1f\x43\xb6\x75";

/// A file that holds others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Warc,
    Tar,
    Zip,
    Gzip,
}

impl Format {
    pub(super) fn of(head: &[u8]) -> Option<Format> {
        let magics = [(&b"WARC/"[..], Format::Warc), (ZIP_MAGIC, Format::Zip), (GZIP_MAGIC, Format::Gzip)];
        let by_magic = || magics.into_iter().find(|(magic, _)| head.starts_with(magic)).map(|it| it.1);
        is_tar_header(head).then_some(Format::Tar).or_else(by_magic)
    }
}

/// What a crawled body is to a video.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Video,
    /// It plays alone, but a playlist may make it part of more.
    Segment,
    /// The head that fragments need, with no picture of its own.
    Init,
    /// It plays only after its head.
    Fragment,
    /// A segment of bare sound.
    Sound,
    Playlist,
}

impl Kind {
    /// `head` is the first [`HEAD_BYTES`], or all of a shorter body.
    pub(super) fn of(head: &[u8]) -> Option<Kind> {
        let has = |needle: &[u8]| memmem::find(head, needle).is_some();
        let is_all = head.len() < HEAD_BYTES;
        let text = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start();
        if head.starts_with(MATROSKA_CLUSTER)
            || head.starts_with(b"\0")
                && matches!(head.get(4..8), Some(b"styp" | b"sidx" | b"moof" | b"emsg" | b"prft"))
        {
            return Some(Kind::Fragment);
        }
        Some(match FileKind::of(head) {
            FileKind::Video("mpegts") => Kind::Segment,
            FileKind::Video("mov") if has(b"mvex") && is_all && !has(b"moof") => Kind::Init,
            FileKind::Video("mov") if has(b"mvex") => Kind::Segment,
            FileKind::Video("matroska") if is_all && !has(MATROSKA_CLUSTER) => Kind::Init,
            FileKind::Video("gif") => is_footage(gif_size(head).filter(|_| has(b"NETSCAPE2.0")))?,
            FileKind::Video("apng") => is_footage(png_size(head))?,
            FileKind::Video(_) => Kind::Video,
            _ if head.starts_with(b"ID3") && has(b"com.apple.streaming") => Kind::Sound,
            _ if text.starts_with(b"#EXTM3U") => Kind::Playlist,
            _ if text.starts_with(b"<") && has(b"<MPD") && !has(b"<html") => Kind::Playlist,
            _ => return None,
        })
    }
}

/// Whether a member of a tar or zip file is worth decoding, as a loose file would be.
pub(super) fn is_video(head: &[u8]) -> bool {
    matches!(FileKind::of(head), FileKind::Video(_))
}

fn is_footage(size: Option<[u32; 2]>) -> Option<Kind> {
    size?.iter().all(|&side| side >= MIN_ANIMATION_PIXELS).then_some(Kind::Video)
}

fn gif_size(head: &[u8]) -> Option<[u32; 2]> {
    let side = |offset: usize| Some(u16::from_le_bytes(*head.get(offset..)?.first_chunk()?).into());
    Some([side(6)?, side(8)?])
}

fn png_size(head: &[u8]) -> Option<[u32; 2]> {
    let side = |offset: usize| Some(u32::from_be_bytes(*head.get(offset..)?.first_chunk()?));
    Some([side(16)?, side(20)?])
}
