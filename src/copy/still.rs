//! A comparison with one cut-out of a picture, as a comparison with the picture.

use super::comparison::Comparison;
use crate::picture::Region;

impl Comparison {
    /// The query was only this part of a frame.
    pub(crate) fn of_cut_out(mut self, place: Region) -> Comparison {
        for segment in &mut self.segments {
            let [left, top, width, height] = segment.transform.query_region;
            let shared = place.map().image(Region { left, top, right: left + width, bottom: top + height });
            segment.transform.query_region = [shared.left, shared.top, shared.width(), shared.height()];
        }
        self
    }

    /// Of two for cut-outs of one picture. A tie goes to the first, which is the larger.
    pub(crate) fn or_better(self, other: Comparison) -> Comparison {
        if other.score > self.score { other } else { self }
    }
}
