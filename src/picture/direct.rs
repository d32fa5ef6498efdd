//! Videos from ready thumbnails, for benchmarks that need millions.

use super::builder::{MAX_WINDOW_SAMPLES, PICTURE_BYTES};
use super::coding::{self, Coded};
use super::plane::Plane;
use super::sample::Rect;
use super::window::{Layer, Surround, Window};
use super::{Video, VideoFacts};

impl Video {
    /// A video whose only track is the frame. `None` if there are no thumbnails.
    pub(crate) fn of_thumbnails(facts: VideoFacts, planes: impl Iterator<Item = Plane>) -> Option<Video> {
        let (mut planes, mut bytes, mut window) = (planes.peekable(), Vec::new(), Vec::new());
        while planes.peek().is_some() {
            window.clear();
            window.extend(planes.by_ref().take(MAX_WINDOW_SAMPLES));
            let Coded { step, bytes: coded } = coding::encode(&window, PICTURE_BYTES);
            let layer = Layer { rect: Rect::FRAME, surround: Surround::Plain, step, coded: &coded };
            Window { sample_count: window.len() as u8, layers: vec![layer] }.write(&mut bytes);
        }
        Video::new(facts, bytes)
    }
}
