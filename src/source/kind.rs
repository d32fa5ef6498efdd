//! What a file is, going by its first bytes. Names say too little: downloads often have wrong ones.

use std::io;
use std::path::Path;

use super::{Bytes, DecodeError};

/// Enough to get past a PNG's colour profile to the chunk that makes it an animation.
pub(crate) const HEAD_BYTES: usize = 4096;
pub(super) const TRANSPORT_PACKET_BYTES: usize = 188;
/// Camcorders and Blu-ray put four bytes of time before each packet.
pub(super) const TIMED_PACKET_BYTES: usize = 192;

/// How the first packet of each video codec in Ogg begins.
const OGG_VIDEO_MARKS: [&[u8]; 4] = [b"\x80theora", b"\x01video\0", b"OVP80", b"BBCD\0"];

const OTHER_SIGNATURES: &[(&str, &[&[u8]])] = &[
    ("it is a sound file", &[b"ID3", b"fLaC", b"MThd"]),
    (
        "it is an archive",
        &[b"PK\x03\x04", b"\x1f\x8b\x08", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"],
    ),
    ("it is a document", &[b"%PDF", b"\xd0\xcf\x11\xe0"]),
    ("it is a program", &[b"\x7fELF", b"MZ\x90\0", b"\xcf\xfa\xed\xfe"]),
    ("it is a table of numbers", &[b"\x93NUMPY", b"PAR1"]),
    ("it is a database", &[b"SQLite format 3", b"\0\0\0\x01Bud1"]),
    ("it is a font", &[b"wOFF", b"wOF2", b"OTTO"]),
    ("it is text", &[b"\xff\xfe", b"\xfe\xff"]),
];

/// What a file's first bytes say about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    /// A container for video, with ffmpeg's name for it. It may still hold only sound.
    Video(&'static str),
    /// A single picture, with ffmpeg's name for its format.
    Still(&'static str),
    /// Certainly neither, with the reason in words.
    Other(&'static str),
    /// Only ffmpeg can tell.
    Unknown,
}

impl FileKind {
    pub(crate) fn of_path(path: &Path) -> io::Result<FileKind> {
        FileKind::of_bytes(&path.into())
    }

    pub(crate) fn of_bytes(bytes: &Bytes) -> io::Result<FileKind> {
        if !bytes.is_regular()? {
            return Ok(FileKind::Other("it is not a regular file"));
        }
        Ok(FileKind::of(&bytes.open()?.piece(0, HEAD_BYTES)?))
    }

    /// `bytes` is a whole file, or its beginning.
    pub(crate) fn of(bytes: &[u8]) -> FileKind {
        let head = &bytes[..bytes.len().min(HEAD_BYTES)];
        media(head).or_else(|| other(head).map(FileKind::Other)).unwrap_or(FileKind::Unknown)
    }

    /// Refuses what is not worth starting ffmpeg for.
    pub(crate) fn playable(self) -> Result<FileKind, DecodeError> {
        match self {
            FileKind::Other(reason) => Err(DecodeError::NotVideo(reason)),
            kind => Ok(kind),
        }
    }
}

/// Whether a file is a video by its first bytes, or by its name where those say nothing.
#[cfg(feature = "tables")]
pub(crate) fn is_surely_video(path: &Path) -> bool {
    const ENDINGS: &[&str] =
        &["264", "dv", "h264", "m2ts", "mov", "mp4", "mts", "mxf", "ogv", "rm", "rmvb", "ts"];
    match FileKind::of_path(path) {
        Ok(FileKind::Unknown) => {
            path.extension().is_some_and(|it| ENDINGS.iter().any(|end| it.eq_ignore_ascii_case(end)))
        }
        kind => matches!(kind, Ok(FileKind::Video(_))),
    }
}

fn media(head: &[u8]) -> Option<FileKind> {
    use FileKind::{Other, Still, Video};
    let at = |offset: usize, magic: &[u8]| head.get(offset..).is_some_and(|rest| rest.starts_with(magic));
    let has = |mark: &[u8]| head.windows(mark.len()).any(|bytes| bytes == mark);
    let has_packets =
        |first: usize, step: usize| (0..4).all(|n| at(first + n * step, b"G")) && !is_text(head);
    Some(match head {
        [_, _, _, _, b'f', b't', b'y', b'p', rest @ ..] => match rest.get(..4)? {
            b"heic" | b"heix" | b"mif1" | b"avif" | b"crx " => Still("mov"),
            _ => Video("mov"),
        },
        // Old QuickTime files have no brand.
        _ if [b"moov", b"mdat", b"wide", b"pnot", b"free", b"skip"].iter().any(|name| at(4, *name))
            && !is_text(head) =>
        {
            Video("mov")
        }
        [0, _, _, _, ..] if [b"styp", b"sidx", b"moof"].iter().any(|name| at(4, *name)) && !has(b"moov") => {
            Other("it is a segment of a stream, without the stream's header")
        }
        // A sequence's parameters come first, or after a delimiter.
        [0, 0, 0, 1, 0x27 | 0x47 | 0x67, ..] | [0, 0, 0, 1, 0x09, _, 0, 0, 0, 1, 0x27 | 0x47 | 0x67, ..] => {
            Video("h264")
        }
        [0, 0, 0, 1, 0x40 | 0x46, 1, ..] => Video("hevc"),
        [b'R', b'I', b'F', b'F', _, _, _, _, rest @ ..] => match rest.get(..4)? {
            b"AVI " => Video("avi"),
            b"WEBP" => Still("webp_pipe"),
            b"WAVE" => Other("it is a sound file"),
            _ => return None,
        },
        _ if at(0, b"\x1a\x45\xdf\xa3") => Video("matroska"),
        _ if at(0, b"GIF87a") || at(0, b"GIF89a") => Video("gif"),
        _ if at(0, b"\0\0\x01\xba") => Video("mpeg"),
        _ if at(0, b"\0\0\x01\xb3") => Video("mpegvideo"),
        _ if at(0, b"OggS") && OGG_VIDEO_MARKS.into_iter().any(has) => Video("ogg"),
        _ if at(0, b".RMF\0") => Video("rm"),
        _ if at(0, b"DKIF\0\0") => Video("ivf"),
        _ if at(0, b"nut/multimedia container\0") => Video("nut"),
        _ if at(0, b"\x06\x0e\x2b\x34\x02\x05\x01\x01\x0d\x01\x02") => Video("mxf"),
        _ if at(0, b"\x1f\x07\0\x3f") || at(0, b"\x1f\x07\0\xbf") => Video("dv"),
        _ if at(0, b"FLV\x01") => Video("flv"),
        _ if at(0, b"\x30\x26\xb2\x75\x8e\x66\xcf\x11") => Video("asf"),
        _ if at(0, b"YUV4MPEG2 ") => Video("yuv4mpegpipe"),
        _ if at(0, b"\x89PNG") && has(b"\0\0\0\x08acTL") => Video("apng"),
        _ if at(0, b"\x89PNG") => Still("png_pipe"),
        _ if at(0, b"\xff\xd8\xff") => Still("jpeg_pipe"),
        _ if at(0, b"II*\0") || at(0, b"MM\0*") => Still("tiff_pipe"),
        _ if at(0, b"BM") && at(6, &[0; 4]) => Still("bmp_pipe"),
        _ if has_packets(0, TRANSPORT_PACKET_BYTES) || has_packets(4, TIMED_PACKET_BYTES) => Video("mpegts"),
        _ => return None,
    })
}

fn other(head: &[u8]) -> Option<&'static str> {
    if head.is_empty() {
        return Some("it is empty");
    }
    let known =
        OTHER_SIGNATURES.iter().find(|(_, magics)| magics.iter().any(|magic| head.starts_with(magic)));
    known.map(|&(reason, _)| reason).or(is_text(head).then_some("it is text"))
}

/// True of any 8-bit encoding. Compressed data has a control character every ten bytes or so.
fn is_text(head: &[u8]) -> bool {
    const ESCAPE: u8 = 0x1b;
    head.iter().all(|&byte| byte >= b' ' || byte.is_ascii_whitespace() || byte == ESCAPE)
}

#[cfg(test)]
mod tests {
    use super::FileKind::{self, Other, Still, Unknown, Video};

    #[test]
    fn tells_videos_from_stills_in_the_same_container() {
        assert_eq!(FileKind::of(b"\0\0\0\x18ftypisom"), Video("mov"));
        assert_eq!(FileKind::of(b"\0\0\0\x18ftypheic"), Still("mov"));
        assert_eq!(FileKind::of(b"\x89PNG\r\n\x1a\n\0\0\0\x08acTL"), Video("apng"));
        assert_eq!(FileKind::of(b"\x89PNG\r\n\x1a\n\0\0\0\x08IDAT"), Still("png_pipe"));
    }

    #[test]
    fn text_in_any_encoding_is_no_video() {
        let texts: [&[u8]; 5] =
            [b"{\"id\": 1}\n", b"#EXTM3U\r\nclip.ts", b"caf\xe9", b"\xff\xfeh\0i\0", &[b'G'; 1000]];
        for text in texts {
            assert_eq!(FileKind::of(text), Other("it is text"));
        }
    }

    #[test]
    fn leaves_the_rest_to_ffmpeg() {
        assert_eq!(FileKind::of(b"OggS\0\x02"), Unknown);
        assert_eq!(FileKind::of(b"\0\0\0\x18ftyp"), Unknown);
    }
}
