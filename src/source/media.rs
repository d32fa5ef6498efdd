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
    /// Whether the clock of `bytes` is not that of the file.
    #[cfg(feature = "archives")]
    pub(crate) is_mended: bool,
}

impl Media {
    /// Refuses what is not worth starting ffmpeg for.
    pub(crate) fn of(bytes: Bytes) -> Result<Media, DecodeError> {
        let kind = FileKind::of_bytes(&bytes)?.playable()?;
        let mut reader = bytes.open()?;
        let size_bytes = reader.size_bytes();
        let (is_cut_off, mp4) = match kind {
            FileKind::Video("mov") => Mp4::read(reader).map(|mp4| (mp4.is_cut_off, mp4))?,
            _ => (ending::is_cut_off(&mut reader, kind)?, Mp4::default()),
        };
        Ok(Media {
            kind,
            size_bytes,
            is_cut_off,
            is_turned: mp4.is_turned,
            is_encrypted: mp4.is_encrypted,
            #[cfg(feature = "archives")]
            is_mended: mp4.has_jumped,
            bytes: mp4.mend(bytes)?,
        })
    }
}
