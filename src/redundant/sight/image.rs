//! One channel of a picture, of any size.

use std::ops::Range;

/// Columns and rows.
pub(super) type Area = [Range<usize>; 2];

/// Where one axis of a picture lies in another. Each spans 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Axis {
    pub(super) start: f32,
    pub(super) len: f32,
}

impl Axis {
    pub(super) const WHOLE: Axis = Axis { start: 0.0, len: 1.0 };

    pub(super) fn at(self, share: f32) -> f32 {
        self.start + share * self.len
    }

    /// The part of this axis that `pixels` of `count` take up.
    pub(super) fn part(self, pixels: &Range<usize>, count: usize) -> Axis {
        let [start, len] = [pixels.start, pixels.len()].map(|pixels| pixels as f32 / count as f32);
        Axis { start: self.at(start), len: len * self.len }
    }
}

#[derive(Clone)]
pub(super) struct Image {
    pub(super) size: [usize; 2],
    pub(super) pixels: Vec<f32>,
}

impl Image {
    pub(super) fn from_bytes(size: [usize; 2], bytes: &[u8]) -> Image {
        Image { size, pixels: bytes.iter().map(|&level| level.into()).collect() }
    }

    pub(super) fn from_fn(size: [usize; 2], level: impl Fn(usize, usize) -> f32) -> Image {
        let mut pixels = Vec::with_capacity(size[0] * size[1]);
        (0..size[1]).for_each(|y| pixels.extend((0..size[0]).map(|x| level(x, y))));
        Image { size, pixels }
    }

    pub(super) fn at(&self, x: usize, y: usize) -> f32 {
        self.pixels[y * self.size[0] + x]
    }

    pub(super) fn mean(&self) -> f32 {
        (self.pixels.iter().map(|&level| f64::from(level)).sum::<f64>() / self.pixels.len() as f64) as f32
    }

    pub(super) fn zip(&self, other: &Image, combine: impl Fn(f32, f32) -> f32) -> Image {
        let pixels = self.pixels.iter().zip(&other.pixels).map(|(&a, &b)| combine(a, b)).collect();
        Image { size: self.size, pixels }
    }

    /// The part `view` at this size. Each pixel is a mean of those within `radius` new pixels, or old
    /// ones if those are larger. Beyond an edge, the edge goes on.
    pub(super) fn resampled(&self, view: [Axis; 2], size: [usize; 2], radius: f32) -> Image {
        let [columns, rows] = [0, 1].map(|axis| taps(view[axis], self.size[axis], size[axis], radius));
        let (mut pixels, mut line) = (Vec::with_capacity(size[0] * size[1]), vec![0.0; self.size[0]]);
        for (first, weights) in rows {
            line.fill(0.0);
            for (row, weight) in self.pixels.chunks_exact(self.size[0]).skip(first).zip(weights) {
                line.iter_mut().zip(row).for_each(|(sum, level)| *sum += weight * level);
            }
            pixels.extend(columns.iter().map(|(first, weights)| {
                line[*first..].iter().zip(weights).map(|(level, weight)| level * weight).sum::<f32>()
            }));
        }
        Image { size, pixels }
    }

    /// All of it, with each side divided by `factor`.
    pub(super) fn shrunk(&self, factor: usize) -> Image {
        self.resampled([Axis::WHOLE; 2], self.size.map(|side| side.div_ceil(factor)), 1.0)
    }

    pub(super) fn blurred(&self, radius: f32) -> Image {
        self.resampled([Axis::WHOLE; 2], self.size, radius)
    }
}

/// For each new pixel, the first old one that it takes from and the weights of a triangle from there on.
fn taps(view: Axis, old_count: usize, new_count: usize, radius: f32) -> Vec<(usize, Vec<f32>)> {
    let radius = radius * (view.len * old_count as f32 / new_count as f32).max(1.0);
    let last = (old_count - 1) as f32;
    let tap = |new: usize| {
        let middle =
            (view.at((new as f32 + 0.5) / new_count as f32) * old_count as f32 - 0.5).clamp(0.0, last);
        let olds = (middle - radius).ceil() as usize..=(middle + radius).min(last) as usize;
        let weights = olds.clone().map(|old| radius - (old as f32 - middle).abs());
        let total: f32 = weights.clone().sum();
        (*olds.start(), weights.map(|weight| weight / total).collect())
    };
    (0..new_count).map(tap).collect()
}

/// From -1 to 1; 0 if either is flat.
pub(super) fn correlation(a: &Image, b: &Image) -> f32 {
    let means = [a.mean(), b.mean()];
    let [mut ab, mut aa, mut bb] = [0.0; 3];
    for (a, b) in a.pixels.iter().zip(&b.pixels) {
        let (a, b) = (f64::from(a - means[0]), f64::from(b - means[1]));
        [ab, aa, bb] = [ab + a * b, aa + a * a, bb + b * b];
    }
    (ab / (aa * bb).sqrt().max(1.0)) as f32
}
