//! Tells whether a video shows other footage beside the picture that it shares. Such a video holds
//! the other one but is no copy of it, and must not tie two pictures' clusters together.

use super::piece::Piece;
use crate::picture::{Affine, Lens, Plane, Region, SIDE, Scale, Surround};

/// A rectangle with more of the picture than this is the picture, less a caption or a margin.
const MAX_INSET_SHARE: f32 = 0.7;

/// Fine detail that changes by more grey levels than this is footage, not a backdrop or a title.
const FOOTAGE_LEVELS: f32 = 1.5;

/// An inset whose detail agrees less than this with the other video is not in that video.
const FOREIGN_AGREEMENT: f32 = 0.25;

pub(super) fn shows_more(piece: &Piece, side: usize) -> bool {
    let video = piece.overlay.videos[side];
    let [start, middle, end] = [1, 2, 3].map(|quarter| piece.samples_at(quarter as f32 / 4.0)[side]);
    let (picture, shared) = (video.picture_at(middle), piece.overlay.shared()[side]);
    let moves_around = |inset: Region| {
        let mut lens = Lens::new(video, picture.map(), [1.0; 2]);
        let change = Scale::Fine.band(&lens.picture(start).zip(&lens.picture(end), |a, b| a - b));
        // The filter spreads the inset's own change by a few pixels.
        let grown = Region { left: -0.2, top: -0.2, right: 1.2, bottom: 1.2 };
        let outside = inside(inset.map().image(grown), picture.map()).map(|inside| 1.0 - inside);
        change.map(|change| change * change).dot(&outside) > FOOTAGE_LEVELS.powi(2) * outside.mean()
    };
    let is_foreign = |inset: Region| {
        let inside = inside(inset, piece.overlay.grids()[side]);
        piece.evidence.agreement.dot(&inside) < FOREIGN_AGREEMENT * inside.mean()
    };
    let insets = video.tracks_at(middle).filter(|track| track.surround == Surround::Detailed);
    insets.map(|track| track.region).filter(|inset| inset.area() < MAX_INSET_SHARE * picture.area()).any(
        |inset| {
            if shared.share_in(inset) > 0.85 {
                moves_around(inset)
            } else {
                inset.share_in(shared) > 0.5 && is_foreign(inset)
            }
        },
    )
}

/// 1 at the pixels of the grid that `map` puts within `region`.
fn inside(region: Region, map: Affine) -> Plane {
    Plane::from_fn(|x, y| {
        let [x, y] = map.apply((x as f32 + 0.5) / SIDE as f32, (y as f32 + 0.5) / SIDE as f32);
        f32::from((region.left..region.right).contains(&x) && (region.top..region.bottom).contains(&y))
    })
}
