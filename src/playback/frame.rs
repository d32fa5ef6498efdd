//! Single frames in colour, as JPEG.

use super::Playback;
use super::cut::Cut;
use crate::picture::VideoFacts;
use crate::source::{Capture, DecodeError};

/// A poster is from this far into the video, which is past most titles and fades.
const POSTER_SHARE: f32 = 1.0 / 3.0;
/// A video up to this long may have no key frame but its first, so it is decoded for some way.
const SHORT_VIDEO_SECONDS: f32 = 60.0;
const MAX_DECODED_SECONDS: f32 = 2.0;

impl Playback {
    /// The frame that is on show at a time, as a JPEG that fits a square of `max_side` pixels.
    pub fn frame(
        &self,
        at_s: f32,
        max_side: u32,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, DecodeError> {
        let tape = self.tape(is_cancelled)?;
        let cut = Cut { tape: &tape, start_s: at_s.min(self.facts.seconds).max(0.0).into(), seconds: 1.0 };
        non_empty(cut.encode(self, &self.jpeg(&cut.frames(1), max_side), is_cancelled)?)
    }

    /// Like [`Playback::frame`], for a frame that stands for the video and is quick to get.
    pub fn poster(&self, max_side: u32, is_cancelled: &dyn Fn() -> bool) -> Result<Vec<u8>, DecodeError> {
        let at_s = Playback::poster_time_s(&self.facts);
        let input_options = &if self.facts.seconds > SHORT_VIDEO_SECONDS {
            format!("-skip_frame nokey -noaccurate_seek -ss {at_s:.3}")
        } else {
            format!("-skip_frame noref -ss {at_s:.3}")
        };
        let (media, options) = (self.media()?, self.jpeg("setpts=0", max_side));
        let inputs = [&media];
        let file = self.capture(&inputs, is_cancelled);
        match (Capture { input_options, ..file }).bytes(&options).and_then(non_empty) {
            Err(DecodeError::Undecodable(_)) => non_empty(file.bytes(&options)?),
            poster => poster,
        }
    }

    /// About when a video's [poster](Playback::poster) is on show.
    pub fn poster_time_s(facts: &VideoFacts) -> f32 {
        let at_s = facts.seconds * POSTER_SHARE;
        if facts.seconds > SHORT_VIDEO_SECONDS { at_s } else { at_s.min(MAX_DECODED_SECONDS) }
    }

    fn jpeg(&self, filters: &str, max_side: u32) -> String {
        let [width, height] = self.size_within(max_side, 1);
        let scale =
            format!("scale={width}:{height}:out_color_matrix=bt601:out_range=pc,setsar=1,format=yuvj420p");
        format!("-map 0:V:0 -vf {filters},{scale} -frames:v 1 -threads 1 -c:v mjpeg -q:v 4 -f mjpeg")
    }
}

fn non_empty(jpeg: Vec<u8>) -> Result<Vec<u8>, DecodeError> {
    if jpeg.is_empty() { Err(DecodeError::Undecodable("it has no frame there".into())) } else { Ok(jpeg) }
}
