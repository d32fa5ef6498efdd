//! One moment of a video at the decoder's size, and thumbnails of its parts.

use super::affine::Region;
use super::plane::{Plane, SIDE};
use crate::points::vectorized;

/// The width and height that the decoder stretches every frame to.
pub(crate) const FRAME_SIDE: usize = 128;

/// Grey levels over the full range, row by row.
pub(super) type Frame = [u8; FRAME_SIDE * FRAME_SIDE];

/// A rectangle of whole pixels in a frame; `right` and `bottom` lie just outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rect {
    pub(super) left: usize,
    pub(super) top: usize,
    pub(super) right: usize,
    pub(super) bottom: usize,
}

impl Rect {
    pub(super) const FRAME: Rect = Rect { left: 0, top: 0, right: FRAME_SIDE, bottom: FRAME_SIDE };

    /// Even sides lie across the picture's width, and odd ones down its height.
    pub(super) fn sides(self) -> [usize; 4] {
        [self.left, self.top, self.right, self.bottom]
    }

    /// As a share of the frame.
    pub(super) fn area(self) -> f32 {
        self.region().area()
    }

    pub(super) fn region(self) -> Region {
        let [left, top, right, bottom] = self.sides().map(|side| side as f32 / FRAME_SIDE as f32);
        Region { left, top, right, bottom }
    }
}

/// The mean of a frame and its two neighbours. Averaging makes the sample depend less on the
/// instant that it is taken at, which differs between copies.
pub(super) struct Sample(pub(super) Box<Frame>);

impl Sample {
    pub(super) fn new(before: &Frame, frame: &Frame, after: &Frame) -> Sample {
        let mut pixels = Box::new(*frame);
        for ((pixel, &before), &after) in pixels.iter_mut().zip(before).zip(after) {
            *pixel = ((u16::from(before) + 2 * u16::from(*pixel) + u16::from(after) + 2) / 4) as u8;
        }
        Sample(pixels)
    }

    pub(super) fn rows(&self) -> &[[u8; FRAME_SIDE]] {
        self.0.as_chunks().0
    }

    /// The mean difference in grey level.
    pub(super) fn distance(&self, other: &Sample) -> f32 {
        let total: u32 = self.0.iter().zip(other.0.iter()).map(|(&a, &b)| u32::from(a.abs_diff(b))).sum();
        total as f32 / self.0.len() as f32
    }
}

/// Shrinks one rectangle of samples to thumbnails.
pub(super) struct Shrinker {
    columns: Vec<Taps>,
    rows: Vec<Taps>,
}

/// The weights of consecutive source pixels.
struct Taps {
    first: usize,
    weights: Vec<f32>,
}

impl Shrinker {
    pub(super) fn new(rect: Rect) -> Shrinker {
        Shrinker { columns: taps(rect.left, rect.right), rows: taps(rect.top, rect.bottom) }
    }

    pub(super) fn shrink(&self, sample: &Sample) -> Plane {
        self.shrink_rows(sample.rows())
    }

    /// For a square picture of any size, in whose pixels the rectangle was given.
    pub(super) fn shrink_rows<const N: usize>(&self, rows: &[[u8; N]]) -> Plane {
        vectorized(
            #[inline(always)]
            || {
                let mut turned = [[0.0; SIDE]; N];
                for (y, taps) in self.rows.iter().enumerate() {
                    for (column, pixel) in turned.iter_mut().zip(taps.blend(rows)) {
                        column[y] = pixel;
                    }
                }
                let mut plane = Plane::ZERO;
                for (column, taps) in plane.0.iter_mut().zip(&self.columns) {
                    *column = taps.blend(&turned);
                }
                plane.transposed()
            },
        )
    }
}

impl Taps {
    #[inline(always)]
    fn blend<T: Copy + Into<f32>, const N: usize>(&self, rows: &[[T; N]]) -> [f32; N] {
        let mut sums = [0.0; N];
        for (row, weight) in rows[self.first..].iter().zip(&self.weights) {
            for x in 0..N {
                sums[x] += row[x].into() * weight;
            }
        }
        sums
    }
}

/// A tent filter: a box would alias, and then a shifted copy would get other fine detail.
fn taps(start: usize, end: usize) -> Vec<Taps> {
    let step = (end - start) as f32 / SIDE as f32;
    let reach = step.max(1.0);
    let taps_at = |index: usize| {
        let centre = start as f32 + (index as f32 + 0.5) * step - 0.5;
        let first = (((centre - reach).floor() + 1.0) as usize).max(start);
        let weight = |pixel: usize| 1.0 - (pixel as f32 - centre).abs() / reach;
        let weights: Vec<f32> = (first..end).map(weight).take_while(|&weight| weight > 0.0).collect();
        let total: f32 = weights.iter().sum();
        Taps { first, weights: weights.iter().map(|weight| weight / total).collect() }
    };
    (0..SIDE).map(taps_at).collect()
}
