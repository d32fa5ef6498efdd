//! A file that is ready for ffmpeg, and what its structure says that ffmpeg does not.

use super::kind::FileKind;
use super::mp4::Mp4;
use super::{Bytes, DecodeError, ending};

/// Bytes that may be a video or a picture.
#[derive(Debug)]
pub(crate) struct Media {
    /// What ffmpeg is given, which is a mended copy where it would misread the file itself.
    pub(super) bytes: Bytes,
    pub(super) kind: FileKind,
    /// Of the file itself.
    pub(super) size_bytes: u64,
    /// Whether the container says that more should follow.
    pub(super) is_cut_off: bool,
    /// Whether an MP4's header turns or mirrors the picture.
    pub(super) is_turned: bool,
    pub(super) is_encrypted: bool,
}

impl Media {
    /// Refuses what is not worth starting ffmpeg for.
    pub(crate) fn of(bytes: Bytes) -> Result<Media, DecodeError> {
        let kind = FileKind::of_bytes(&bytes)?.playable()?;
        let mut reader = bytes.open()?;
        let size_bytes = reader.size_bytes();
        if kind != FileKind::Video("mov") {
            let is_cut_off = ending::is_cut_off(&mut reader, kind)?;
            return Ok(Media { bytes, kind, size_bytes, is_cut_off, is_turned: false, is_encrypted: false });
        }
        let mp4 = Mp4::read(reader)?;
        let Mp4 { is_cut_off, is_turned, is_encrypted, .. } = mp4;
        Ok(Media { bytes: mp4.mend(bytes)?, kind, size_bytes, is_cut_off, is_turned, is_encrypted })
    }
}
