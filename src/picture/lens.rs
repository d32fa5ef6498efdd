//! Shows a region of a video on a 32×32 grid, so that two videos can be compared pixel by pixel.

use std::array::from_fn;
use std::sync::LazyLock;

use super::affine::{Affine, Region};
use super::blur::Blur;
use super::footage::{Footage, Track};
use super::plane::{Plane, SIDE};

/// A track holds a region if it has this share of it.
const HOLDS_SHARE: f32 = 0.97;

/// The variance, in square pixels, of the blur that shrinking and then resampling leave.
const THUMBNAIL_BLUR: f32 = 1.0 / 3.0;

/// Contrast under this many grey levels is mostly rounding and compression noise.
const CONTRAST_FLOOR: f32 = 1.0;

/// The scale at which pictures are compared.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scale {
    /// Still agrees when the pictures are two or three pixels apart.
    Coarse,
    Fine,
}

impl Scale {
    /// The picture without the shading that is broader than this scale.
    pub(crate) fn band(self, picture: &Plane) -> Plane {
        static BLURS: LazyLock<[Blur; 3]> = LazyLock::new(|| [1.2, 2.0, 4.0].map(Blur::new));
        match self {
            Scale::Coarse => BLURS[0].apply(picture).finer_than(&BLURS[2]),
            Scale::Fine => picture.finer_than(&BLURS[1]),
        }
    }

    /// The band at even contrast: the correlation of two of these is about the share of the
    /// textured area in which they agree.
    pub(crate) fn detail(self, band: &Plane) -> Plane {
        static BLURS: LazyLock<[Blur; 2]> = LazyLock::new(|| [4.0, 2.5].map(Blur::new));
        band.levelled(&BLURS[self as usize], CONTRAST_FLOOR)
    }
}

/// The size of a thumbnail's pixels on the grid, across and down.
pub(crate) type Grain = [f32; 2];

pub(crate) struct Lens<'a> {
    footage: &'a Footage<'a>,
    /// From the grid to the frame.
    map: Affine,
    grain: Grain,
    /// For the track that was used last.
    warp: Option<Warp>,
}

impl<'a> Lens<'a> {
    /// Pictures are blurred to `grain`, where their own is finer.
    pub(crate) fn new(footage: &'a Footage<'a>, map: Affine, grain: Grain) -> Lens<'a> {
        Lens { footage, map, grain, warp: None }
    }

    /// The grain of the sharpest track at one moment.
    pub(crate) fn grain_at(footage: &Footage, map: Affine, sample: usize) -> Grain {
        grain(onto(sharpest(footage, map, sample), map))
    }

    pub(crate) fn picture(&mut self, sample: usize) -> Plane {
        let track = sharpest(self.footage, self.map, sample);
        self.warp.take_if(|warp| warp.track != track.number);
        let warp = self.warp.get_or_insert_with(|| Warp::new(track, self.map, self.grain));
        warp.apply(&self.footage.thumbnail(track, sample))
    }
}

/// The smallest track that holds what `map` shows.
fn sharpest<'a>(footage: &'a Footage, map: Affine, sample: usize) -> &'a Track {
    let shown = map.image(Region::WHOLE);
    let holding = footage.tracks_at(sample).filter(|track| shown.share_in(track.region) >= HOLDS_SHARE);
    holding.min_by(|a, b| a.region.area().total_cmp(&b.region.area())).unwrap_or(footage.track(0))
}

/// From the grid to the track's thumbnail.
fn onto(track: &Track, map: Affine) -> Affine {
    map.then(track.region.map().inverse())
}

fn grain(Affine([x, y]): Affine) -> Grain {
    [0, 1].map(|axis| (x[axis] * x[axis] + y[axis] * y[axis]).sqrt().recip())
}

/// Bilinear resampling, prepared for one track.
struct Warp {
    track: u32,
    /// For each pixel of the grid, the first of its four source pixels, and how far it is past it.
    corners: [u16; SIDE * SIDE],
    across: Plane,
    down: Plane,
    blur: Option<Blur>,
}

impl Warp {
    fn new(track: &Track, map: Affine, wanted: Grain) -> Warp {
        const LAST: f32 = SIDE as f32 - 1.001;
        let map = onto(track, map);
        let [xs, ys] = map.0.map(|[a, b, c]| {
            let place =
                |x: usize, y: usize| a * (x as f32 + 0.5) + b * (y as f32 + 0.5) + (c * SIDE as f32 - 0.5);
            Plane::from_fn(|x, y| place(x, y).clamp(0.0, LAST))
        });
        // Adding 2²³ to a whole number leaves it in the low bits, which costs less than a conversion.
        let corners = xs.zip(&ys, |x, y| y.floor() * SIDE as f32 + x.floor() + 8_388_608.0);
        let own = grain(map);
        let [across, down] =
            [0, 1].map(|axis| ((wanted[axis].powi(2) - own[axis].powi(2)) * THUMBNAIL_BLUR).max(0.0).sqrt());
        Warp {
            track: track.number,
            corners: from_fn(|at| corners.0.as_flattened()[at].to_bits() as u16),
            across: xs.map(|x| x - x.floor()),
            down: ys.map(|y| y - y.floor()),
            blur: (across.max(down) > Blur::LEAST_RADIUS).then(|| Blur::oval(across, down)),
        }
    }

    fn apply(&self, thumbnail: &Plane) -> Plane {
        // Fetching pairs of neighbours one by one, and blending them all at once, beats SIMD gathers.
        let pixels = thumbnail.0.as_flattened();
        let (mut upper, mut lower) = ([[0.0; 2]; SIDE * SIDE], [[0.0; 2]; SIDE * SIDE]);
        for (at, &corner) in self.corners.iter().enumerate() {
            let corner = usize::from(corner).min(SIDE * SIDE - SIDE - 2);
            upper[at].copy_from_slice(&pixels[corner..corner + 2]);
            lower[at].copy_from_slice(&pixels[corner + SIDE..corner + SIDE + 2]);
        }
        let picture = Plane::from_fn(|x, y| {
            let between = |[left, right]: [f32; 2]| left + (right - left) * self.across.0[y][x];
            let (upper, lower) = (between(upper[y * SIDE + x]), between(lower[y * SIDE + x]));
            upper + (lower - upper) * self.down.0[y][x]
        });
        match &self.blur {
            Some(blur) => blur.apply(&picture),
            None => picture,
        }
    }
}
