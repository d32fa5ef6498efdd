//! One stored video, open to be shown.

use std::fmt;
use std::io::BufWriter;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use super::clock::Clock;
use super::cut::Tape;
use super::format::{browser_type, container_type};
use super::{StreamFormat, Transcoder};
use crate::archive::ItemBytes;
use crate::picture::VideoFacts;
use crate::source::{Capture, DecodeError, Media, spool};

/// Browsers differ in whether they count from 0 or from the first frame. Reordered frames delay that by this much.
const MAX_BROWSER_ORIGIN_SECONDS: f64 = 0.1;

/// The formats whose clock may start afresh in the middle, which ffmpeg mends only if it reads from the start.
const BROADCAST_ENDINGS: [&str; 2] = ["ts", "mpg"];

/// A stored video whose file has been found; see [`Transcoder::open`]. Threads can share it.
///
/// Its times are those of a [`Segment`](crate::Segment). Each call that takes `is_cancelled` may run ffmpeg,
/// and kills it once that says so.
pub struct Playback {
    pub(super) transcoder: Transcoder,
    pub(super) facts: VideoFacts,
    video: ItemBytes,
    /// A stream's soundtrack, where that is a file of its own.
    sound: Option<ItemBytes>,
    tape: Mutex<Option<Arc<Tape>>>,
}

impl Playback {
    pub(super) fn new(
        transcoder: Transcoder,
        facts: VideoFacts,
        video: ItemBytes,
        sound: Option<ItemBytes>,
    ) -> Playback {
        Playback { transcoder, facts, video, sound, tape: Mutex::default() }
    }

    /// The video's own bytes.
    pub fn bytes(&self) -> &ItemBytes {
        &self.video
    }

    /// Whether its picture and its sound are both [current](ItemBytes::is_current). If not, open it again.
    pub fn is_current(&self) -> bool {
        self.video.is_current() && self.sound.as_ref().is_none_or(ItemBytes::is_current)
    }

    /// The media type of [`Playback::bytes`], if browsers know their container.
    pub fn container_type(&self) -> Option<&'static str> {
        container_type(self.video.ending())
    }

    /// The media type of [`Playback::bytes`] with its codec, if a browser that has that codec would play them
    /// with their sound, and on the same timeline.
    pub fn original_type(&self, is_cancelled: &dyn Fn() -> bool) -> Result<Option<String>, DecodeError> {
        if self.sound.is_some() {
            return Ok(None);
        }
        let tape = self.tape(is_cancelled)?;
        let Clock { origin_s, codecs } = &tape.clock;
        let is_on_time = origin_s.is_some_and(|it| it.abs() <= MAX_BROWSER_ORIGIN_SECONDS);
        Ok(browser_type(self.video.ending(), codecs).filter(|_| is_on_time && !tape.video.is_mended))
    }

    /// The media type of its [pieces](Playback::piece) with their codecs, if this ffmpeg has the encoders.
    pub fn stream_type(
        &self,
        format: StreamFormat,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<&'static str>, DecodeError> {
        Ok(self.transcoder.recipe(format, is_cancelled)?.map(|_| format.media_type(self.has_sound())))
    }

    pub(super) fn has_sound(&self) -> bool {
        self.facts.has_sound || self.sound.is_some()
    }

    /// Width and height as displayed, shrunk to fit a square, in multiples of `step`.
    pub(super) fn size_within(&self, max_side: u32, step: u32) -> [u32; 2] {
        let sides = [self.facts.width, self.facts.height].map(|side| f64::from(side.max(1)));
        let scale = (f64::from(max_side) / sides[0].max(sides[1])).min(1.0);
        sides.map(|side| ((side * scale / f64::from(step)).round() as u32).max(1) * step)
    }

    pub(super) fn media(&self) -> Result<Media, DecodeError> {
        Media::of(self.video.bytes.clone())
    }

    pub(super) fn capture<'a>(
        &'a self,
        inputs: &'a [&'a Media],
        is_cancelled: &'a dyn Fn() -> bool,
    ) -> Capture<'a> {
        Capture { extractor: &self.transcoder.extractor, is_cancelled, input_options: "", inputs }
    }

    /// Made on first use, while other callers wait.
    pub(super) fn tape(&self, is_cancelled: &dyn Fn() -> bool) -> Result<Arc<Tape>, DecodeError> {
        let mut known = self.tape.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tape) = &*known {
            return Ok(Arc::clone(tape));
        }
        let clock_of =
            |media: &Media| Clock::read(self.capture(&[media], is_cancelled), self.facts.seconds.into());
        let mut video = self.media()?;
        let mut clock = clock_of(&video)?;
        if clock.origin_s.is_none() && BROADCAST_ENDINGS.contains(&self.video.ending()) {
            match self.rewound(&video, is_cancelled) {
                Err(DecodeError::Undecodable(_)) => {}
                copy => {
                    video = copy?;
                    clock = clock_of(&video)?;
                }
            }
        }
        let sound = self.sound.as_ref().and_then(|sound| Media::of(sound.bytes.clone()).ok());
        Ok(Arc::clone(known.insert(Arc::new(Tape::new(video, sound, clock)))))
    }

    /// A temporary copy of the packets, with the times that ffmpeg gave them at ingest, and an index.
    fn rewound(&self, media: &Media, is_cancelled: &dyn Fn() -> bool) -> Result<Media, DecodeError> {
        let mut copy = BufWriter::new(spool()?);
        let output = ("-map 0:V:0 -map 0:a:0? -c copy -f nut", &mut copy as _);
        self.capture(&[media], is_cancelled).run(Some(output), None, |_| ControlFlow::Continue(()))?;
        Media::of(copy.into_inner().map_err(|error| error.into_error())?.into())
    }
}

impl fmt::Debug for Playback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback").field("facts", &self.facts).finish_non_exhaustive()
    }
}
