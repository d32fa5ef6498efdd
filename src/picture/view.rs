//! The ways in which a query is looked at, so that one of them looks like the stored picture.

use std::array::from_fn;
use std::sync::LazyLock;

use super::affine::{Affine, Region};
use super::structure::{Basis, TERMS};
use crate::points::{Code, dot_of_cosine};

/// Crops as (width, height, positions across, positions down). The descriptor bears a shift of
/// about a twentieth of the picture, which sets how many positions a size needs.
const CROPS: [(f32, f32, usize, usize); 14] = [
    (0.88, 0.88, 1, 1),
    (0.78, 0.78, 1, 1),
    (0.66, 0.66, 1, 1),
    (0.54, 0.54, 1, 1),
    (0.86, 0.86, 2, 2),
    (0.74, 0.74, 4, 4),
    (0.76, 1.0, 3, 1),
    (1.0, 0.76, 1, 3),
    (0.52, 1.0, 7, 1),
    (1.0, 0.52, 1, 7),
    (0.42, 1.0, 1, 1),
    (1.0, 0.42, 1, 1),
    (0.32, 1.0, 1, 1),
    (1.0, 0.32, 1, 1),
];

/// The first framings are the whole picture and its mildest centred crops, both ways. Only they are
/// tried on insets.
pub(super) const MILD_FRAMINGS: usize = 5;

/// A region of the query that may be all of a stored picture. It reaches beyond the query if the
/// query is the cropped one.
pub(super) struct Framing {
    region: Region,
    pub(super) basis: Basis,
}

/// The whole picture first.
pub(super) static FRAMINGS: LazyLock<Vec<Framing>> = LazyLock::new(|| {
    let mut regions = vec![Region::WHOLE];
    for (width, height, across, down) in CROPS {
        let start =
            |size: f32, at: usize, count: usize| (1.0 - size) * (at as f32 + 0.25) / (count as f32 - 0.5);
        for at in 0..across * down {
            let (left, top) = (start(width, at % across, across), start(height, at / across, down));
            let crop = Region { left, top, right: left + width, bottom: top + height };
            regions.extend([crop, crop.map().inverse().image(Region::WHOLE)]);
        }
    }
    regions.into_iter().map(|region| Framing { region, basis: Basis::new(region) }).collect()
});

/// One of the eight mirrors and quarter turns: a set of the flags below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Orientation(u8);

const FLIP_ACROSS: u8 = 1;
const FLIP_DOWN: u8 = 2;
const TRANSPOSE: u8 = 4;

/// For each set of flips, -1 at the terms whose signs it changes, and otherwise 0.
static SIGNS: LazyLock<[Code; TRANSPOSE as usize]> = LazyLock::new(|| {
    let changes = |flips: usize, flag: u8, term: usize| flips as u8 & flag != 0 && term % 2 == 1;
    from_fn(|flips| {
        from_fn(|at| -i8::from(changes(flips, FLIP_ACROSS, at) != changes(flips, FLIP_DOWN, at / TERMS)))
    })
});

impl Orientation {
    /// Gives a code as it is and mirrored; if `turned`, in the other six ways too.
    ///
    /// Flips change the signs of the odd terms, and a transpose swaps the axes.
    pub(super) fn each(code: &Code, turned: bool, mut give: impl FnMut(Orientation, &Code)) {
        let mut flip = |number: u8, code: &Code| {
            let signs = &SIGNS[usize::from(number % TRANSPOSE)];
            let mut flipped = *code;
            flipped.iter_mut().zip(signs).for_each(|(term, sign)| *term = (*term ^ sign).wrapping_sub(*sign));
            give(Orientation(number), &flipped);
        };
        (0..if turned { TRANSPOSE } else { FLIP_DOWN }).for_each(|number| flip(number, code));
        if turned {
            let transposed = from_fn(|at| code[at % TERMS * TERMS + at / TERMS]);
            (TRANSPOSE..2 * TRANSPOSE).for_each(|number| flip(number, &transposed));
        }
    }

    fn map(self) -> Affine {
        let x = if self.0 & FLIP_ACROSS != 0 { [-1.0, 0.0, 1.0] } else { [1.0, 0.0, 0.0] };
        let y = if self.0 & FLIP_DOWN != 0 { [0.0, -1.0, 1.0] } else { [0.0, 1.0, 0.0] };
        Affine(if self.0 & TRANSPOSE != 0 { [y, x] } else { [x, y] })
    }
}

/// A framing in an orientation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct View {
    pub(super) framing: u8,
    pub(super) orientation: Orientation,
}

impl View {
    /// The picture as it is.
    pub(super) const PLAIN: View = View { framing: 0, orientation: Orientation(0) };

    /// What to add to this view's dot products when it competes with others: most copies are not cropped or
    /// turned, while one of the hundreds of views that are will often look alike by chance.
    pub(crate) fn head_start(self) -> i32 {
        let uncropped = if self.framing == 0 { 0.08 } else { 0.0 };
        let upright = match self.orientation.0 {
            0 => 0.03,
            FLIP_ACROSS => 0.0,
            _ => -0.04,
        };
        dot_of_cosine(uncropped + upright)
    }

    /// From the stored thumbnail to the query's, if this view of the query looks like it.
    pub(crate) fn map(self) -> Affine {
        self.orientation.map().then(FRAMINGS[usize::from(self.framing)].region.map())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::plane::{Plane, SIDE};
    use crate::picture::structure::{describe, structure};
    use crate::points::dot;

    #[test]
    fn a_view_describes_the_picture_that_its_map_shows() {
        let grey = |x: f32, y: f32| {
            128.0 + 50.0 * (9.0 * x + 14.0 * y * y).sin() + 50.0 * (17.0 * x * x - 6.0 * y).cos()
        };
        let through = |map: Affine| {
            Plane::from_fn(|x, y| {
                let [x, y] = map.apply((x as f32 + 0.5) / SIDE as f32, (y as f32 + 0.5) / SIDE as f32);
                grey(x, y)
            })
        };
        let query = structure(&through(Region::WHOLE.map())).unwrap();
        for framing in 0..MILD_FRAMINGS {
            Orientation::each(&FRAMINGS[framing].basis.code(&query), true, |orientation, code| {
                let view = View { framing: framing as u8, orientation };
                assert!(dot(code, &describe(&through(view.map()))) > dot_of_cosine(0.85), "{view:?}");
            });
        }
    }
}
