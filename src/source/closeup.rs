//! A file in more detail than a store keeps: its tracks, its frames in colour, and its sound.

use super::command::ticks;
use super::tags::Tags;
use super::tap::Tap;
use super::tracks::{Listing, Sound, Tracks};
use super::{DecodeError, Extractor, Media};

/// Samples a second. Speech and nearly all of music lie below half of it.
pub(crate) const SOUND_HZ: usize = 16_000;

/// Small enough that a listing, which comes slowly from a slow disk, is read as it comes.
const LISTING_PIECE_BYTES: usize = 4096;

/// How closed captions begin inside H.264 or HEVC, and inside MPEG-2 in broadcasts and on DVDs.
const CAPTION_MARKS: [&[u8; 8]; 3] = [b"\xb5\0\x31GA94\x03", b"\0\0\x01\xb2GA94", b"\0\0\x01\xb2CC\x01\xf8"];

/// A stream with closed captions marks its frames even while nobody speaks, so its beginning tells.
const CAPTION_SEARCH_BYTES: usize = 16 << 20;

/// Which part of a soundtrack to listen to, once it is mixed to stereo.
#[derive(Clone, Copy)]
pub(crate) enum Ear {
    Both,
    Left,
    Right,
    /// With the subwoofer's channel.
    SurroundLeft,
    SurroundRight,
}

/// A file to decode closely. Each call starts an ffmpeg of its own.
#[derive(Clone, Copy)]
pub(crate) struct Closeup<'a> {
    pub(super) extractor: &'a Extractor,
    pub(super) media: &'a Media,
    pub(super) is_cancelled: &'a dyn Fn() -> bool,
}

impl<'a> Closeup<'a> {
    pub(crate) fn new(
        extractor: &'a Extractor,
        media: &'a Media,
        is_cancelled: &'a dyn Fn() -> bool,
    ) -> Closeup<'a> {
        Closeup { extractor, media, is_cancelled }
    }

    pub(crate) fn tracks(self) -> Result<Tracks, DecodeError> {
        let mut listing = self.listing("")?;
        // As plain text, a cue is the same in every format.
        let as_text: String = listing.text_streams().map(|stream| format!(" -c:{stream} text")).collect();
        if !as_text.is_empty() {
            listing = self.listing(&as_text)?;
        }
        Ok(listing.tracks())
    }

    pub(crate) fn tags(self) -> Result<Tags, DecodeError> {
        let mut tags = Tags::default();
        self.read_text("-f ffmetadata", |piece| tags.accept(piece)).map(|()| tags)
    }

    /// Whether the video stream itself carries captions, which ffmpeg lists as no track.
    pub(crate) fn has_closed_captions(self) -> Result<bool, DecodeError> {
        let head = self.media.bytes.open()?.piece(0, CAPTION_SEARCH_BYTES)?;
        Ok(head.windows(8).any(|bytes| CAPTION_MARKS.iter().any(|&mark| bytes == mark)))
    }

    fn listing(self, codecs: &str) -> Result<Listing, DecodeError> {
        let options =
            format!("-map 0:V -map 0:a? -map 0:s? -map 0:d? -map 0:t? -c copy{codecs} -copyinkf -f framecrc");
        let mut listing = Listing::default();
        self.read_text(&options, |piece| listing.accept(piece)).map(|()| listing)
    }

    fn read_text(self, options: &str, mut accept: impl FnMut(&[u8])) -> Result<(), DecodeError> {
        let mut tap = Tap::open(self, options)?;
        loop {
            match &tap.take(LISTING_PIECE_BYTES)?[..] {
                [] => return Ok(()),
                piece => accept(piece),
            }
        }
    }

    /// Upright frames in full-range YUV 4:2:0, on the clock of the stored video. The sides must be even.
    pub(crate) fn frames(self, [width, height]: [usize; 2], per_second: u32) -> Result<Tap<'a>, DecodeError> {
        let scale = format!("scale={width}:{height}:flags=area:out_range=pc,format=yuv420p");
        Tap::open(self, &format!("-map 0:V:0 -threads 1 -vf {},{scale} -f rawvideo", ticks(per_second)))
    }

    /// One channel of little-endian `f32` at [`SOUND_HZ`], from the start of the track.
    pub(crate) fn sound(self, track: &Sound, ear: Ear) -> Result<Tap<'a>, DecodeError> {
        // An ordinary downmix leaves the subwoofer's channel out.
        let bass = u8::from(matches!(ear, Ear::SurroundLeft | Ear::SurroundRight));
        let mix = match ear {
            Ear::Left | Ear::SurroundLeft => "c0",
            Ear::Right | Ear::SurroundRight => "c1",
            // Unequal weights keep channels of opposite phase from cancelling into silence.
            Ear::Both => "0.55*c0+0.45*c1",
        };
        let filters = format!(
            "aresample={SOUND_HZ}:async=1:lfe_mix_level={bass},aformat=sample_fmts=flt:channel_layouts=stereo,\
             pan=mono|c0={mix}"
        );
        Tap::open(self, &format!("-map 0:a:{} -af {filters} -f f32le", track.number))
    }
}
