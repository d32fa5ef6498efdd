//! Rectangles and affine maps. A picture spans 0 to 1 on both axes, whatever its shape.

/// An upright rectangle. It may reach beyond the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Region {
    pub(crate) left: f32,
    pub(crate) top: f32,
    pub(crate) right: f32,
    pub(crate) bottom: f32,
}

impl Region {
    pub(crate) const WHOLE: Region = Region { left: 0.0, top: 0.0, right: 1.0, bottom: 1.0 };

    pub(crate) fn width(self) -> f32 {
        (self.right - self.left).max(0.0)
    }

    pub(crate) fn height(self) -> f32 {
        (self.bottom - self.top).max(0.0)
    }

    pub(crate) fn area(self) -> f32 {
        self.width() * self.height()
    }

    pub(crate) fn intersect(self, other: Region) -> Region {
        Region {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The share of this region that lies in `other`.
    pub(crate) fn share_in(self, other: Region) -> f32 {
        self.intersect(other).area() / self.area()
    }

    /// The map from the unit square onto this region.
    pub(crate) fn map(self) -> Affine {
        Affine([[self.width(), 0.0, self.left], [0.0, self.height(), self.top]])
    }
}

/// Row 0 gives x and row 1 gives y, each from `[u, v, 1]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Affine(pub(crate) [[f32; 3]; 2]);

impl Affine {
    pub(crate) fn apply(self, u: f32, v: f32) -> [f32; 2] {
        self.0.map(|[a, b, c]| a * u + b * v + c)
    }

    /// This map, followed by `next`.
    pub(crate) fn then(self, next: Affine) -> Affine {
        let [x, y] = self.0;
        Affine(next.0.map(|[a, b, c]| [a * x[0] + b * y[0], a * x[1] + b * y[1], a * x[2] + b * y[2] + c]))
    }

    pub(crate) fn determinant(self) -> f32 {
        let [[a, b, _], [c, d, _]] = self.0;
        a * d - b * c
    }

    pub(crate) fn inverse(self) -> Affine {
        let [[a, b, x], [c, d, y]] = self.0;
        let rows = [[d, -b, b * y - d * x], [-c, a, c * x - a * y]];
        Affine(rows.map(|row| row.map(|value| value / self.determinant())))
    }

    /// The farthest apart, on either axis, that the two maps put a corner of the unit square.
    pub(crate) fn distance(self, other: Affine) -> f32 {
        let corners = [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)];
        let pairs =
            corners.into_iter().flat_map(|(u, v)| self.apply(u, v).into_iter().zip(other.apply(u, v)));
        pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
    }

    /// The upright rectangle through the middles of the sides of `region`'s image.
    pub(crate) fn image(self, region: Region) -> Region {
        let map = region.map().then(self);
        let [x, y] = map.apply(0.5, 0.5);
        let [half_width, half_height] = map.0.map(|[a, b, _]| a.abs().max(b.abs()) / 2.0);
        Region { left: x - half_width, top: y - half_height, right: x + half_width, bottom: y + half_height }
    }
}
