//! Turns a stream of frames into a video, holding only a few seconds of them at a time.

use super::coding::{self, Coded};
use super::plane::Plane;
use super::rectangles;
use super::sample::{FRAME_SIDE, Frame, Rect, Sample, Shrinker};
use super::video::{Video, VideoFacts};
use super::window::{Layer, Surround, Window};
use crate::points::median;

/// The rate at which the decoder gives frames.
pub(crate) const FRAMES_PER_SECOND: u32 = 6;

/// The rate of thumbnails and points. Sample `n` is centred on frame `2n`.
pub(crate) const SAMPLES_PER_SECOND: f32 = FRAMES_PER_SECOND as f32 / 2.0;

/// Borders come and go at cuts, so a window ends at a cut if one falls between these lengths.
const MIN_WINDOW_SAMPLES: usize = 6;
pub(super) const MAX_WINDOW_SAMPLES: usize = 36;

/// A cut changes the picture this many times more than is usual in the window, plus some grey levels.
const CUT_FACTOR: f32 = 3.0;
const CUT_LEVELS: f32 = 8.0;

/// Bytes for each thumbnail: of the picture, of an inset in it, and of a frame around it, which is
/// hardly ever looked at. With the points and the index, an hour then stays under 10 MB.
pub(super) const PICTURE_BYTES: usize = 480;
const INSET_BYTES: usize = 320;
const FRAME_BYTES: usize = 100;

/// Makes a [`Video`] from the frames of a decoder of your own.
///
/// ```
/// use simdb::{ContentHash, VideoBuilder, VideoFacts};
///
/// let mut builder = VideoBuilder::new();
/// for _ in 0..2 * VideoBuilder::FRAMES_PER_SECOND {
///     builder.push(&[0; VideoBuilder::FRAME_SIDE * VideoBuilder::FRAME_SIDE]);
/// }
/// let video = builder.finish(VideoFacts::new(ContentHash::of(b"the file's bytes"), 2.0));
/// assert!(video.is_some_and(|video| video.is_blank() && video.point_count() == 6));
/// ```
#[derive(Default)]
pub struct VideoBuilder {
    /// The latest frames, ending with those that the next sample needs.
    frames: Vec<Frame>,
    samples: Vec<Sample>,
    last_rects: Vec<Rect>,
    thumbnails: Vec<u8>,
}

impl VideoBuilder {
    /// The width and height that every frame is stretched to, whatever its shape.
    pub const FRAME_SIDE: usize = FRAME_SIDE;
    /// The rate at which frames are pushed.
    pub const FRAMES_PER_SECOND: u32 = FRAMES_PER_SECOND;

    /// A builder with no frames.
    pub fn new() -> VideoBuilder {
        VideoBuilder::default()
    }

    /// Takes the next frame: grey levels from 0 to 255, row by row, the way up that it is shown.
    pub fn push(&mut self, frame: &Frame) {
        if let [before, centre] = &mut self.frames[..] {
            self.samples.push(Sample::new(before, centre, frame));
            self.frames.clear();
        } else if self.frames.is_empty() {
            // The first frame stands in for the one before it.
            self.frames.push(*frame);
        }
        self.frames.push(*frame);
        if self.samples.len() == MAX_WINDOW_SAMPLES + MIN_WINDOW_SAMPLES {
            self.close_window();
        }
    }

    /// `None` if no frame was pushed.
    pub fn finish(mut self, facts: VideoFacts) -> Option<Video> {
        if let [_, last] = self.frames[..] {
            self.push(&last);
        }
        while !self.samples.is_empty() {
            self.close_window();
        }
        Video::new(facts, self.thumbnails)
    }

    fn close_window(&mut self) {
        let samples: Vec<Sample> = self.samples.drain(..window_len(&self.samples)).collect();
        let rects = rectangles::find(&samples, &self.last_rects);
        let plain = rects.iter().filter(|(_, surround)| *surround == Surround::Plain);
        let picture_area = plain.map(|(rect, _)| rect.area()).fold(1.0, f32::min);
        let code = |&(rect, surround): &(Rect, Surround)| {
            let shrinker = Shrinker::new(rect);
            let planes: Vec<Plane> = samples.iter().map(|sample| shrinker.shrink(sample)).collect();
            let budget_bytes = match surround {
                Surround::Detailed => INSET_BYTES,
                Surround::Plain if rect.area() > picture_area => FRAME_BYTES,
                Surround::Plain => PICTURE_BYTES,
            };
            coding::encode(&planes, budget_bytes)
        };
        let coded: Vec<Coded> = rects.iter().map(code).collect();
        let layers = rects.iter().zip(&coded);
        let layers = layers.map(|(&(rect, surround), Coded { step, bytes })| Layer {
            rect,
            surround,
            step: *step,
            coded: bytes,
        });
        Window { sample_count: samples.len() as u8, layers: layers.collect() }.write(&mut self.thumbnails);
        self.last_rects = rects.into_iter().map(|(rect, _)| rect).collect();
    }
}

/// How many of the waiting samples make the next window.
fn window_len(samples: &[Sample]) -> usize {
    // A cut is spread over two samples, so each is compared with the one two places on.
    let changes: Vec<f32> = samples.windows(3).map(|three| three[0].distance(&three[2])).collect();
    let cut = median(&mut changes.clone()).map_or(0.0, |usual| usual * CUT_FACTOR + CUT_LEVELS);
    let longest = samples.len().saturating_sub(MIN_WINDOW_SAMPLES);
    let without_cut =
        if samples.len() < MAX_WINDOW_SAMPLES + MIN_WINDOW_SAMPLES { samples.len() } else { longest };
    (MIN_WINDOW_SAMPLES..=longest).find(|&len| changes[len - 2] > cut).unwrap_or(without_cut)
}
