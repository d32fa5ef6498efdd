//! Means and products of pairs of planes, over their pixels and over time.

use std::borrow::Borrow;
use std::sync::LazyLock;

use crate::picture::{Blur, Plane};

/// Where the mean pictures differ by this share of their contrast, one has a caption or logo.
const OVERLAY_MISFIT: f32 = 1.0 / 3.0;

pub(super) static NEARBY: LazyLock<Blur> = LazyLock::new(|| Blur::new(1.5));

/// Means over the pixels of two planes.
pub(super) struct Products {
    pub(super) squares: [f32; 2],
    pub(super) cross: f32,
}

impl Products {
    pub(super) fn of([a, b]: &[Plane; 2]) -> Products {
        Products { squares: [a.dot(a), b.dot(b)], cross: a.dot(b) }
    }

    pub(super) fn size(&self) -> f32 {
        (self.squares[0] * self.squares[1]).sqrt().max(1e-6)
    }

    pub(super) fn correlation(&self) -> f32 {
        self.cross / self.size()
    }
}

/// Sums over time at each pixel of two planes.
pub(super) struct Moments {
    count: f32,
    sums: [Plane; 2],
    /// Of the first with itself, the second with itself, and the two.
    products: [Plane; 3],
}

impl Moments {
    pub(super) fn of(pairs: impl Iterator<Item = impl Borrow<[Plane; 2]>>) -> Moments {
        let mut moments = Moments { count: 0.0, sums: [Plane::ZERO; 2], products: [Plane::ZERO; 3] };
        pairs.for_each(|pair| moments.add(pair.borrow()));
        moments
    }

    fn add(&mut self, [a, b]: &[Plane; 2]) {
        self.count += 1.0;
        for (sums, plane) in self.sums.iter_mut().zip([a, b]) {
            sums.update(|x, y, sum| sum + plane.0[y][x]);
        }
        for (sums, (a, b)) in self.products.iter_mut().zip([(a, a), (b, b), (a, b)]) {
            sums.update(|x, y, sum| sum + a.0[y][x] * b.0[y][x]);
        }
    }

    pub(super) fn means(&self) -> [Plane; 2] {
        self.sums.each_ref().map(|sums| sums.map(|sum| sum / self.count))
    }

    pub(super) fn products(&self) -> [Plane; 3] {
        self.products.each_ref().map(|sums| sums.map(|sum| sum / self.count))
    }

    pub(super) fn products_nearby(&self) -> [Plane; 3] {
        self.products().map(|products| NEARBY.apply(&products))
    }

    /// 1 where the mean pictures agree, falling to 0 under a caption or logo. It takes [`Moments::products_nearby`].
    pub(super) fn clear(&self, [aa, bb, _]: &[Plane; 3]) -> Plane {
        let [a, b] = self.means();
        let misfit = NEARBY.apply(&a.zip(&b, |a, b| (a - b) * (a - b)));
        Plane::from_fn(|x, y| {
            (1.0 - misfit.0[y][x] / (aa.0[y][x] + bb.0[y][x] + 0.1) / OVERLAY_MISFIT).max(0.0)
        })
    }
}
