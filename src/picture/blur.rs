//! Blurring a plane.

use std::array::from_fn;

use super::plane::{Plane, Row, SIDE};
use super::product::multiply_within;

/// A bell-shaped blur, as one matrix for each axis. Near an edge it averages the pixels that exist.
pub(crate) struct Blur {
    vertical: Plane,
    horizontal: Plane,
    /// How many pixels across and down it reaches.
    reaches: [usize; 2],
}

impl Blur {
    /// A narrower bell does not reach the next pixel.
    pub(super) const LEAST_RADIUS: f32 = 1.0 / 3.0;

    /// The bell's standard deviation is `radius` pixels.
    pub(crate) fn new(radius: f32) -> Blur {
        Blur::oval(radius, radius)
    }

    pub(super) fn oval(across: f32, down: f32) -> Blur {
        // A triweight bell needs no exp(), whose last bit differs between platforms.
        let by_source = |radius: f32| {
            let weights = Plane::from_fn(|to, from| {
                let offset = (from as f32 - to as f32) / (3.0 * radius.max(Blur::LEAST_RADIUS));
                let root = (1.0 - offset * offset).max(0.0);
                root * root * root
            });
            let totals =
                weights.0.iter().fold([0.0; SIDE], |sums: Row, row| from_fn(|to| sums[to] + row[to]));
            Plane::from_fn(|to, from| weights.0[from][to] / totals[to])
        };
        let reaches =
            [across, down].map(|radius| ((3.0 * radius.max(Blur::LEAST_RADIUS)) as usize).min(SIDE));
        Blur { horizontal: by_source(across), vertical: by_source(down).transposed(), reaches }
    }

    pub(crate) fn apply(&self, plane: &Plane) -> Plane {
        let (mut half, mut whole) = (Plane::ZERO, Plane::ZERO);
        multiply_within(&self.vertical.0, &plane.0, &mut half.0, [self.reaches[1], SIDE]);
        multiply_within(&half.0, &self.horizontal.0, &mut whole.0, [SIDE, self.reaches[0]]);
        whole
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::plane::tests::pattern;
    use crate::picture::product::multiply;

    #[test]
    fn a_blur_equals_its_whole_products_to_the_bit() {
        for (across, down) in [(0.0, 1.0), (1.2, 2.5), (2.0, 0.4), (4.0, 40.0)] {
            let (blur, mut half, mut whole) = (Blur::oval(across, down), Plane::ZERO, Plane::ZERO);
            multiply(&blur.vertical.0, &pattern(1).0, &mut half.0);
            multiply(&half.0, &blur.horizontal.0, &mut whole.0);
            assert_eq!(blur.apply(&pattern(1)).0, whole.0);
        }
    }
}
