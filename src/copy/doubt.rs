//! Looks for places where both videos stand still and yet differ.
//!
//! Slides on one template, or recordings of one desktop, agree nearly everywhere, and at this size
//! their text is only a faint shading. But nothing in a true copy explains such a difference, except
//! a logo or caption, and those are bold.

use std::sync::LazyLock;

use super::reel::{Reel, evenly};
use crate::align::Line;
use crate::picture::{Blur, Plane, mean};

/// Compression and rounding leave differences of up to this many grey levels.
const NOISE_LEVELS: f32 = 1.6;

/// Resampling and a change of gamma leave up to this share of the contrast nearby.
const CONTRAST_SHARE: f32 = 0.2;

/// A difference of this many grey levels is a logo or caption.
const BOLD_LEVELS: f32 = 14.0;

/// The moments that are looked at.
const MOMENTS: usize = 3;

/// The share of the picture with unexplained differences, at some of `rows`.
pub(super) fn doubt([first, second]: &[Reel; 2], line: &Line, rows: &[usize]) -> f32 {
    static BLURS: LazyLock<[Blur; 2]> = LazyLock::new(|| [1.0, 2.5].map(Blur::new));
    let [nearby, around] = &*BLURS;
    let doubt_at = |row: usize| {
        let (a, b) = (first.band(row as f32), second.band(line.at(row)));
        let gain = gain(&a, &b, nearby);
        let misfit = nearby.apply(&a.zip(&b, |a, b| (a / gain - b * gain).powi(2)));
        let bold = around.apply(&misfit.map(|misfit| f32::from(misfit > BOLD_LEVELS * BOLD_LEVELS)));
        let unrest = [first.unrest(row as f32), second.unrest(line.at(row))];
        let explained = nearby.apply(&Plane::from_fn(|x, y| {
            (CONTRAST_SHARE * a.0[y][x] / gain).powi(2) + unrest[0].0[y][x] + unrest[1].0[y][x]
        }));
        mean(|x, y| {
            f32::from(
                (misfit.0[y][x] > explained.0[y][x] + NOISE_LEVELS * NOISE_LEVELS) & (bold.0[y][x] < 0.005),
            )
        })
    };
    evenly(rows, MOMENTS).map(doubt_at).sum::<f32>() / MOMENTS.min(rows.len()) as f32
}

/// Dividing `a` by this, and multiplying `b`, gives them equal contrast where they agree.
fn gain(a: &Plane, b: &Plane, nearby: &Blur) -> f32 {
    let [aa, bb, ab] = [(a, a), (b, b), (a, b)].map(|(a, b)| nearby.apply(&a.zip(b, |a, b| a * b)));
    let weight =
        Plane::from_fn(|x, y| (ab.0[y][x].max(0.0).powi(2) / (aa.0[y][x] * bb.0[y][x] + 0.1)).powi(4));
    ((aa.dot(&weight) + 1e-3) / (bb.dot(&weight) + 1e-3)).powf(0.25)
}
