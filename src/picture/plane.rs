//! A small grey picture in floats, and sums over it.
//!
//! Sums run in a fixed order and without fused multiply-adds, so every CPU gives the same bits.

use std::sync::atomic::{Ordering, compiler_fence};

use super::blur::Blur;
use crate::points::vectorized;

/// The width and height of a thumbnail.
pub(crate) const SIDE: usize = 32;

pub(super) type Row = [f32; SIDE];

/// Grey levels, row by row.
pub(super) type Thumbnail = [u8; SIDE * SIDE];

#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Plane(pub(crate) [Row; SIDE]);

impl Plane {
    pub(crate) const ZERO: Plane = Plane([[0.0; SIDE]; SIDE]);

    #[inline(always)]
    pub(crate) fn from_fn(value_at: impl Fn(usize, usize) -> f32) -> Plane {
        vectorized(
            #[inline(always)]
            || {
                let mut plane = Plane::ZERO;
                plane.fill(|x, y, _| value_at(x, y));
                plane
            },
        )
    }

    /// Gives each pixel a new value, from its place and its old one.
    #[inline(always)]
    pub(crate) fn update(&mut self, value_at: impl Fn(usize, usize, f32) -> f32) {
        vectorized(
            #[inline(always)]
            || self.fill(value_at),
        );
    }

    #[inline(always)]
    fn fill(&mut self, value_at: impl Fn(usize, usize, f32) -> f32) {
        for y in 0..SIDE {
            // A whole row is read before any of it is written, or it would not be vectorised.
            let mut row = self.0[y];
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = value_at(x, y, *pixel);
            }
            self.0[y] = row;
            end_of_row();
        }
    }

    pub(super) fn from_thumbnail(thumbnail: &Thumbnail) -> Plane {
        Plane::from_fn(|x, y| f32::from(thumbnail[y * SIDE + x]))
    }

    #[inline(always)]
    pub(crate) fn map(&self, f: impl Fn(f32) -> f32) -> Plane {
        Plane::from_fn(|x, y| f(self.0[y][x]))
    }

    #[inline(always)]
    pub(crate) fn zip(&self, other: &Plane, f: impl Fn(f32, f32) -> f32) -> Plane {
        Plane::from_fn(|x, y| f(self.0[y][x], other.0[y][x]))
    }

    /// The mean of the products of the two planes' pixels.
    pub(crate) fn dot(&self, other: &Plane) -> f32 {
        mean(|x, y| self.0[y][x] * other.0[y][x])
    }

    pub(crate) fn mean(&self) -> f32 {
        mean(|x, y| self.0[y][x])
    }

    /// The correlation of two planes whose means are about zero.
    pub(crate) fn correlation(&self, other: &Plane) -> f32 {
        self.dot(other) / (self.dot(self) * other.dot(other)).sqrt().max(1e-6)
    }

    /// The plane that lies `share` of the way to `other`.
    pub(crate) fn towards(&self, other: &Plane, share: f32) -> Plane {
        self.zip(other, |from, to| from + (to - from) * share)
    }

    /// The change for each pixel across, and for each pixel down; zero at the edges.
    pub(crate) fn slopes(&self) -> [Plane; 2] {
        let pixels = self.0.as_flattened();
        let slopes = |reach: usize| {
            let mut slopes = Plane::ZERO;
            let len = SIDE * SIDE - 2 * reach;
            let (inner, before, after) = (
                &mut slopes.0.as_flattened_mut()[reach..][..len],
                &pixels[..len],
                &pixels[2 * reach..][..len],
            );
            vectorized(
                #[inline(always)]
                || (0..len).for_each(|at| inner[at] = (after[at] - before[at]) / 2.0),
            );
            slopes
        };
        let mut across = slopes(1);
        across.0.iter_mut().for_each(|row| (row[0], row[SIDE - 1]) = (0.0, 0.0));
        [across, slopes(SIDE)]
    }

    pub(super) fn transposed(&self) -> Plane {
        Plane::from_fn(|x, y| self.0[x][y])
    }

    /// What is left when the blurred picture is taken away.
    pub(crate) fn finer_than(&self, blur: &Blur) -> Plane {
        self.zip(&blur.apply(self), |pixel, blurred| pixel - blurred)
    }

    /// Divides by the contrast nearby, so that a bright caption counts by its area and no more.
    /// Contrast under `floor`, or far under the picture's own, is taken for noise and stays small.
    pub(crate) fn levelled(&self, nearby: &Blur, floor: f32) -> Plane {
        const FAINT_SHARE: f32 = 0.1;
        let energy = nearby.apply(&self.map(|pixel| pixel * pixel));
        let floor = floor * floor + FAINT_SHARE * FAINT_SHARE * energy.mean();
        self.zip(&energy, |pixel, energy| pixel * inverse_root(energy + floor))
    }
}

/// 1/√x to within 0.2%, in a few cheap steps that round alike on every CPU.
#[inline(always)]
fn inverse_root(x: f32) -> f32 {
    // Halving and negating the exponent gives a first guess, which one Newton step improves.
    let guess = f32::from_bits(0x5f37_5a86_u32.wrapping_sub(x.to_bits() >> 1));
    guess * (1.5 - 0.5 * x * guess * guess)
}

/// The mean over all pixels.
#[inline(always)]
pub(crate) fn mean(value_at: impl Fn(usize, usize) -> f32) -> f32 {
    sum_of::<{ SIDE * SIDE }>(|at| value_at(at % SIDE, at / SIDE)) / (SIDE * SIDE) as f32
}

/// The sum of `N` values, where `N` is a multiple of [`SIDE`].
#[inline(always)]
pub(crate) fn sum_of<const N: usize>(value_at: impl Fn(usize) -> f32) -> f32 {
    vectorized(
        #[inline(always)]
        || {
            let mut sums = [0.0; SIDE];
            for y in 0..N / SIDE {
                for (x, sum) in sums.iter_mut().enumerate() {
                    *sum += value_at(y * SIDE + x);
                }
                end_of_row();
            }
            total(sums)
        },
    )
}

/// The means of the values times each product of two of `[u, v, 1]`, where u runs across and v down,
/// from -1 to 1.
#[inline(always)]
pub(crate) fn moments(value_at: impl Fn(usize, usize) -> f32) -> [[f32; 3]; 3] {
    let centred = |pixel: usize| (2 * pixel + 1) as f32 / SIDE as f32 - 1.0;
    let [one, u, v, uu, uv, vv] = vectorized(
        #[inline(always)]
        || {
            let [mut one, mut u, mut v, mut uu, mut uv, mut vv] = [[0.0; SIDE]; 6];
            for y in 0..SIDE {
                for x in 0..SIDE {
                    let value = value_at(x, y);
                    one[x] += value;
                    v[x] += value * centred(y);
                    vv[x] += value * (centred(y) * centred(y));
                }
            }
            for x in 0..SIDE {
                (u[x], uv[x]) = (one[x] * centred(x), v[x] * centred(x));
                uu[x] = u[x] * centred(x);
            }
            [total(one), total(u), total(v), total(uu), total(uv), total(vv)]
        },
    )
    .map(|total| total / (SIDE * SIDE) as f32);
    [[uu, uv, u], [uv, vv, v], [u, v, one]]
}

/// Keeps the compiler from vectorising down the columns, which it would do with slow gathers.
#[inline(always)]
fn end_of_row() {
    compiler_fence(Ordering::SeqCst);
}

#[inline(always)]
fn total(mut row: Row) -> f32 {
    for half in [16, 8, 4, 2, 1] {
        for x in 0..half {
            row[x] += row[x + half];
        }
    }
    row[0]
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub(in crate::picture) fn pattern(seed: usize) -> Plane {
        Plane::from_fn(|x, y| ((x * 31 + y * y * 17 + seed) % 23) as f32 / 3.0 - 4.0)
    }

    #[test]
    fn moments_equal_their_definition() {
        let plane = pattern(3);
        let terms =
            |x: usize, y: usize| [(2 * x + 1) as f32 / 32.0 - 1.0, (2 * y + 1) as f32 / 32.0 - 1.0, 1.0];
        let found = moments(|x, y| plane.0[y][x]);
        for (i, j) in (0..9).map(|at| (at / 3, at % 3)) {
            let expected = mean(|x, y| plane.0[y][x] * terms(x, y)[i] * terms(x, y)[j]);
            assert!((found[i][j] - expected).abs() < 1e-5);
        }
    }

    #[test]
    fn the_inverse_root_is_close() {
        for x in (0..400).map(|power| 0.5 * 1.03f32.powi(power)) {
            assert!((inverse_root(x) * x.sqrt() - 1.0).abs() < 0.002);
        }
    }
}
