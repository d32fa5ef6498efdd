//! The default descriptor: 8×8 low sine terms of a thumbnail's structure, as a unit vector.
//!
//! Any change to the numbers that this file gives needs a new [`TAG`].

use std::array::from_fn;
use std::f64::consts::PI;
use std::sync::LazyLock;

use super::affine::Region;
use super::blur::Blur;
use super::plane::{Plane, Row, SIDE};
use super::product::multiply;
use crate::points::encode_code;
pub(crate) use crate::points::{CODE_LEN, Code};

/// Names the definition in the store, so that points of different definitions are never compared.
pub(super) const TAG: &str = "structure/1";

/// Terms on each axis. A code has them in rows of rising vertical frequency, and is all zero for a blank picture.
pub(super) const TERMS: usize = CODE_LEN.isqrt();

/// Shading broader than this many pixels changes with gamma and vignettes, and is left out.
const SHADING_RADIUS: f32 = 4.0;

/// Contrast is levelled within this many pixels, down to this many grey levels.
const CONTRAST_RADIUS: f32 = 1.5;
const CONTRAST_FLOOR: f32 = 1.5;

/// Each higher term is weighted up by this much, so that all vary about equally and unrelated
/// pictures seldom look alike.
const TERM_GAIN: f64 = 0.3;

/// A picture whose structure is fainter than this, in grey levels, is blank.
const BLANK_LEVELS: f32 = 0.5;

/// What the descriptor sees of a thumbnail; `None` if it is blank.
pub(super) fn structure(thumbnail: &Plane) -> Option<Plane> {
    static SHADING: LazyLock<Blur> = LazyLock::new(|| Blur::new(SHADING_RADIUS));
    static NEARBY: LazyLock<Blur> = LazyLock::new(|| Blur::new(CONTRAST_RADIUS));
    let fine = thumbnail.finer_than(&SHADING);
    (fine.dot(&fine) >= BLANK_LEVELS * BLANK_LEVELS).then(|| fine.levelled(&NEARBY, CONTRAST_FLOOR))
}

/// The stored point of a thumbnail.
pub(super) fn describe(thumbnail: &Plane) -> Code {
    static WHOLE: LazyLock<Basis> = LazyLock::new(|| Basis::new(Region::WHOLE));
    structure(thumbnail).map_or([0; CODE_LEN], |structure| WHOLE.code(&structure))
}

/// Describes one region of a thumbnail as though it were the whole.
pub(super) struct Basis {
    vertical: [Row; TERMS],
    horizontal: [[f32; TERMS]; SIDE],
}

impl Basis {
    pub(super) fn new(region: Region) -> Basis {
        Basis {
            vertical: from_fn(|term| from_fn(|y| wave(term, y, region.top, region.bottom))),
            horizontal: from_fn(|x| from_fn(|term| wave(term, x, region.left, region.right))),
        }
    }

    pub(super) fn code(&self, structure: &Plane) -> Code {
        let (mut half, mut terms) = ([[0.0; SIDE]; TERMS], [[0.0; TERMS]; TERMS]);
        multiply(&self.vertical, &structure.0, &mut half);
        multiply(&half, &self.horizontal, &mut terms);
        let mut code = [0; CODE_LEN];
        encode_code(terms.as_flattened(), &mut code);
        code
    }
}

/// A sine that is zero at both edges and fades towards them, since crops and logos are there.
fn wave(term: usize, pixel: usize, start: f32, end: f32) -> f32 {
    let at = ((pixel as f64 + 0.5) / SIDE as f64 - f64::from(start)) / f64::from(end - start);
    if !(0.0..1.0).contains(&at) {
        return 0.0;
    }
    let wave = (PI * at * (term + 1) as f64).sin() * (PI * at).sin().sqrt();
    // Whole numbers, so that the last bits of the platform's sine cannot show.
    (4096.0 * (1.0 + TERM_GAIN * term as f64) * wave).round() as f32
}
