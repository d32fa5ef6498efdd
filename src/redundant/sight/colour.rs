//! Whether the copy has colour that the kept picture lacks.

use super::image::Image;

const NEUTRAL: f32 = 128.0;

/// The copy may be paler by any amount, down to grey, and this many times richer.
const MAX_SATURATION: f32 = 1.5;

/// The levels by which colour may be off in the whole picture and in one cell, beyond `DRIFT_SHARE`.
const MAX_MEAN_LEVELS: f32 = 2.5;
const MAX_CELL_LEVELS: f32 = 14.0;

/// The share by which a colour moves when a re-encode confuses the matrices of SD and HD.
const DRIFT_SHARE: f32 = 0.25;

/// Takes the two chroma channels of each picture, in cells large enough to even out a codec's noise.
pub(super) fn is_kept(copy: &[Image; 2], kept: &[Image; 2]) -> bool {
    let [copy, kept] = [copy, kept].map(|[u, v]| {
        u.pixels.iter().zip(&v.pixels).map(|(u, v)| [u - NEUTRAL, v - NEUTRAL]).collect::<Vec<_>>()
    });
    let dot =
        |a: &[[f32; 2]], b: &[[f32; 2]]| a.iter().zip(b).map(|(a, b)| a[0] * b[0] + a[1] * b[1]).sum::<f32>();
    let saturation = (dot(&copy, &kept) / dot(&kept, &kept).max(f32::EPSILON)).clamp(0.0, MAX_SATURATION);
    let errors = copy.iter().zip(&kept).map(|([u, v], [kept_u, kept_v])| {
        ((u - saturation * kept_u).hypot(v - saturation * kept_v) - DRIFT_SHARE * u.hypot(*v)).max(0.0)
    });
    errors.clone().all(|error| error <= MAX_CELL_LEVELS)
        && errors.sum::<f32>() <= MAX_MEAN_LEVELS * copy.len() as f32
}
