//! What browsers play: the formats that pieces are made in, and those that need none.

/// Each piece has one key frame and no frames out of order, so it plays alone and its times are exact.
const H264: [&str; 2] =
    ["-c:v libx264 -preset veryfast -crf 23 -profile:v baseline", "-c:v libopenh264 -b:v 3M"];
const VP8: [&str; 1] = ["-c:v libvpx -deadline realtime -cpu-used 8 -crf 10 -b:v 3M -auto-alt-ref 0"];

/// A browser's name for each video codec that it may have. Any common profile stands for the others.
const VIDEO_CODECS: [(&str, &str); 5] = [
    ("h264", "avc1.64001f"),
    ("hevc", "hvc1.1.6.L93.B0"),
    ("vp8", "vp8"),
    ("vp9", "vp09.00.10.08"),
    ("av1", "av01.0.04M.08"),
];
/// With another, such as AC-3, a browser plays the picture in silence.
const SOUND_CODECS: [&str; 5] = ["aac", "mp3", "opus", "vorbis", "flac"];
const CONTAINERS: [(&str, &str); 3] =
    [("mp4", "video/mp4"), ("webm", "video/webm"), ("mkv", "video/x-matroska")];

/// The container and codecs of a [piece](crate::Playback::piece). Every browser plays at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StreamFormat {
    /// Fragmented MP4, with H.264 and AAC.
    Mp4,
    /// WebM, with VP8 and Opus.
    Webm,
}

impl StreamFormat {
    /// The better first.
    pub const ALL: [StreamFormat; 2] = [StreamFormat::Mp4, StreamFormat::Webm];

    /// `mp4` or `webm`.
    pub fn name(self) -> &'static str {
        match self {
            StreamFormat::Mp4 => "mp4",
            StreamFormat::Webm => "webm",
        }
    }

    pub(super) fn media_type(self, has_sound: bool) -> &'static str {
        match (self, has_sound) {
            (StreamFormat::Mp4, false) => r#"video/mp4; codecs="avc1.42c020""#,
            (StreamFormat::Mp4, true) => r#"video/mp4; codecs="avc1.42c020, mp4a.40.2""#,
            (StreamFormat::Webm, false) => r#"video/webm; codecs="vp8""#,
            (StreamFormat::Webm, true) => r#"video/webm; codecs="vp8, opus""#,
        }
    }

    /// The output options for each encoder that an ffmpeg may have, the best first.
    pub(super) fn recipes(self) -> impl Iterator<Item = String> {
        let (encoders, rest): (&[&str], _) = match self {
            // Without `frag_discont` the first fragment would be moved to time 0.
            StreamFormat::Mp4 => (
                &H264,
                "-c:a aac -aac_coder fast -use_editlist 0 \
                 -movflags frag_keyframe+empty_moov+default_base_moof+frag_discont -f mp4",
            ),
            StreamFormat::Webm => (&VP8, "-c:a libopus -f webm"),
        };
        encoders.iter().map(move |encoder| format!("{encoder} -g 600 {rest}"))
    }
}

pub(super) fn container_type(ending: &str) -> Option<&'static str> {
    CONTAINERS.iter().find(|(known, _)| *known == ending).map(|(_, container)| *container)
}

/// The type of a file with this ending and these codecs, the video's first, if a browser may play all of it.
pub(super) fn browser_type(ending: &str, codecs: &[String]) -> Option<String> {
    let (video, sounds) = codecs.split_first()?;
    let container = container_type(ending)?;
    let (_, codec) = VIDEO_CODECS.iter().find(|(known, _)| known == video)?;
    let is_heard = sounds.iter().all(|sound| SOUND_CODECS.contains(&sound.as_str()));
    is_heard.then(|| format!(r#"{container}; codecs="{codec}""#))
}
