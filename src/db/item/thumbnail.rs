//! What a stored video shows, also when its file is gone.

use crate::db::{Name, Result, Snapshot};
use crate::picture::{SAMPLES_PER_SECOND, SIDE};

/// One stored moment of a video.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thumbnail {
    /// When it starts.
    pub time_s: f32,
    /// Grey levels, row by row, of the whole frame squeezed into a square.
    pub pixels: [u8; SIDE * SIDE],
    /// Whether it is black or flat.
    pub is_blank: bool,
}

impl Thumbnail {
    /// The width and the height.
    pub const SIDE: usize = SIDE;
    /// How many a video has for each second.
    pub const PER_SECOND: f32 = SAMPLES_PER_SECOND;
}

impl Snapshot {
    /// The thumbnails that a stored video has at these times, or at its nearer end. Only the seconds around each
    /// are decoded. It fails in a store of point sets or of a colour descriptor, which has none.
    pub fn thumbnails(
        &self,
        name: impl Into<Name>,
        times_s: impl IntoIterator<Item = f32>,
    ) -> Result<Vec<Thumbnail>> {
        let footage = self.footage(self.named(&name.into())?.content)?;
        let at = |time_s: f32| {
            // A thumbnail's own time must give that thumbnail, however it was rounded.
            let sample = ((time_s * SAMPLES_PER_SECOND + 0.01) as usize).min(footage.sample_count() - 1);
            let plane = footage.thumbnail(footage.track(0), sample);
            Thumbnail {
                time_s: sample as f32 / SAMPLES_PER_SECOND,
                pixels: std::array::from_fn(|place| plane.0[place / SIDE][place % SIDE] as u8),
                is_blank: footage.is_blank_at(sample),
            }
        };
        Ok(times_s.into_iter().map(at).collect())
    }
}
