//! A single picture, which may be a screenshot: the parts of it that could be a video's frame.
//!
//! Nothing moves in it to show where the video is. So it keeps a thumbnail of each likely part, a *cut-out*,
//! and each is compared as a picture of its own.

#[cfg(feature = "ffmpeg")]
mod builder;
#[cfg(feature = "ffmpeg")]
mod page;

#[cfg(feature = "ffmpeg")]
pub(crate) use builder::{STILL_SIDE, StillBuilder};

use super::affine::Region;
use super::footage::{Footage, Track};
use super::sample::Rect;
use super::window::{Layer, Surround, Window};

impl Footage<'_> {
    /// What `look` makes of each cut-out that is not blank, given its place. `None` unless this is a single
    /// picture that has some.
    pub(crate) fn each_cut_out<T>(&self, mut look: impl FnMut(&Footage, Region) -> T) -> Option<Vec<T>> {
        if self.sample_count() > 1 || self.is_blank() {
            return None;
        }
        let layers = self.layers_at(0);
        let alone = |(track, &layer): (&Track, &Layer)| {
            let mut thumbnails = Vec::new();
            let layers = vec![Layer { rect: Rect::FRAME, surround: Surround::Plain, ..layer }];
            Window { sample_count: 1, layers }.write(&mut thumbnails);
            let cut_out = Footage::new(self.hash(), &thumbnails, self.code(track, 0))?;
            (!cut_out.is_blank()).then(|| look(&cut_out, track.region))
        };
        (layers.len() > 1).then(|| self.tracks_at(0).zip(layers).filter_map(alone).collect())
    }
}
