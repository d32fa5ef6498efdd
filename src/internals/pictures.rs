//! Videos without a decoder, and their points.

use crate::picture::{self, CODE_LEN, Plane};
use crate::points::{self, Rows};
use crate::{Descriptor, PointSet, Video, VideoFacts};

/// The width and height of a thumbnail.
pub const SIDE: usize = picture::SIDE;

/// A thumbnail's grey levels from 0 to 255, or any matrix of that size.
pub type Grid = [[f32; SIDE]; SIDE];

/// Runs `work` with the CPU's best instructions, as far as it is inlined.
#[inline(always)]
pub fn vectorized(work: impl FnOnce()) {
    points::vectorized(work);
}

/// The matrix product.
pub fn product(left: &Grid, right: &Grid) -> Grid {
    let mut product = Plane::ZERO;
    picture::multiply(left, right, &mut product.0);
    product.0
}

/// Codes and describes three thumbnails a second, as for decoded frames without bars or insets.
pub fn video_of_thumbnails(facts: VideoFacts, thumbnails: impl Iterator<Item = Grid>) -> Option<Video> {
    Video::of_thumbnails(facts, thumbnails.map(Plane))
}

/// `None` unless the points are the descriptor's.
pub fn video_of_histograms(facts: VideoFacts, descriptor: Descriptor, points: PointSet) -> Option<Video> {
    Video::of_histograms(facts, &descriptor.space(), points)
}

/// The points of the whole frame in order of time, without those of pictures inside it.
pub fn frame_points(video: &Video) -> Option<PointSet> {
    let codes = || Rows::from_codes(&video.codes()[..video.footage().sample_count() * CODE_LEN], CODE_LEN);
    video.histograms().cloned().or_else(|| codes().map(PointSet::from_stored))
}
