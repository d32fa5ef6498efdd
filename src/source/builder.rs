//! Where an input's frames go.

use super::DecodeError;
use super::frames::Frames;
use super::input::Input;
use crate::picture::{FRAME_SIDE, HistogramBuilder, StillBuilder, Video, VideoBuilder, VideoFacts};

const COLOUR_FRAME_BYTES: usize = 3 * FRAME_SIDE * FRAME_SIDE;

/// The builder that goes with an input.
pub(super) enum Builder {
    Pictures(VideoBuilder),
    Still(StillBuilder),
    Histograms(HistogramBuilder),
}

impl Builder {
    pub(super) fn new(input: &Input) -> Builder {
        if input.has_cut_outs() {
            return Builder::Still(StillBuilder::default());
        }
        HistogramBuilder::new(input.descriptor)
            .map_or_else(|| Builder::Pictures(VideoBuilder::new()), Builder::Histograms)
    }

    /// Takes the next piece of the stream that `frames` cuts.
    pub(super) fn accept(&mut self, frames: &mut Frames, bytes: &[u8]) -> Result<(), DecodeError> {
        match self {
            Builder::Pictures(builder) => frames.accept(bytes, |frame| builder.push(frame)),
            Builder::Still(builder) => frames.accept(bytes, |picture| builder.push(picture)),
            Builder::Histograms(builder) => {
                frames.accept::<COLOUR_FRAME_BYTES>(bytes, |frame| builder.push(bytemuck::cast_ref(frame)))
            }
        }
    }

    pub(super) fn finish(self, facts: VideoFacts) -> Option<Video> {
        match self {
            Builder::Pictures(builder) => builder.finish(facts),
            Builder::Still(builder) => builder.finish(facts),
            Builder::Histograms(builder) => builder.finish(facts),
        }
    }
}
