//! The ways to turn frames into points.

use super::histogram::{self, Palette};
use super::{builder, structure};
use crate::points::{Element, Metric, Rows, Space, named_choice};

/// The rate of the talk on signatures.
const HSV_FRAMES_PER_SECOND: u32 = 3;

/// The paper on distributions describes every frame of PAL video, and samples when it compares.
const RGB_FRAMES_PER_SECOND: u32 = 25;

named_choice! {
    /// How the frames of a video become points. A store has one, in its [`Space`].
    ///
    /// The default finds far more copies than the colour histograms, which are there to repeat published work.
    ///
    /// ```
    /// use simdb::{Descriptor, Space};
    ///
    /// let space = "rgb32".parse::<Descriptor>()?.space();
    /// assert_eq!((space.dimension, Descriptor::of(&space)), (32, Some(Descriptor::Rgb32)));
    /// assert_eq!(Descriptor::of(&Space::euclidean(32)), None);
    /// # Ok::<(), simdb::UnknownChoice>(())
    /// ```
    #[derive(Default)]
    pub enum Descriptor as "descriptor" {
        /// The layout of light and dark, with thumbnails to check each match on.
        #[default]
        Structure = "structure",
        /// For each quadrant, 18 hues × 3 saturations × 3 values and 16 greys.
        Hsv712 = "hsv712",
        /// 2 reds × 2 greens × 2 blues, over the whole frame.
        Rgb8 = "rgb8",
        /// 2 reds × 4 greens × 2 blues.
        Rgb16 = "rgb16",
        /// 4 reds × 4 greens × 2 blues.
        Rgb32 = "rgb32",
        /// 4 reds × 4 greens × 4 blues.
        Rgb64 = "rgb64",
    }
}

impl Descriptor {
    /// The space of a store of such videos. Its tag has the definition's version.
    pub fn space(self) -> Space {
        let Some(palette) = self.palette() else { return Space::video() };
        let metric = if matches!(palette, Palette::Hsv) { Metric::L1NoDominant } else { Metric::L2 };
        let tag = format!("{self}/{}", histogram::VERSION);
        Space { dimension: palette.dimension(), element: Element::F32, metric, tag }
    }

    /// `None` for plain points, and for another version of a descriptor, whose points mean something else.
    pub fn of(space: &Space) -> Option<Descriptor> {
        let (name, _) = space.tag.split_once('/')?;
        name.parse().ok().filter(|descriptor: &Descriptor| descriptor.space() == *space)
    }

    /// The rate at which it takes frames.
    pub fn frames_per_second(self) -> u32 {
        match self.palette() {
            None => builder::FRAMES_PER_SECOND,
            Some(Palette::Hsv) => HSV_FRAMES_PER_SECOND,
            Some(Palette::Rgb { .. }) => RGB_FRAMES_PER_SECOND,
        }
    }

    /// Whether the points are histograms of nothing but solid frames.
    pub(crate) fn is_solid(self, points: Rows<'_>) -> bool {
        self.palette().is_some_and(|palette| points.iter().all(|point| palette.is_solid(&point.widened())))
    }

    /// The paper gives only the counts of its RGB bins. The eye sees the most in green, and the least in blue.
    pub(super) fn palette(self) -> Option<Palette> {
        Some(match self {
            Descriptor::Structure => return None,
            Descriptor::Hsv712 => Palette::Hsv,
            Descriptor::Rgb8 => Palette::Rgb { bits: [1, 1, 1] },
            Descriptor::Rgb16 => Palette::Rgb { bits: [1, 2, 1] },
            Descriptor::Rgb32 => Palette::Rgb { bits: [2, 2, 1] },
            Descriptor::Rgb64 => Palette::Rgb { bits: [2, 2, 2] },
        })
    }
}

impl Space {
    /// The space of videos under the default descriptor.
    pub fn video() -> Space {
        let (dimension, tag) = (structure::CODE_LEN, structure::TAG.into());
        Space { dimension, element: Element::I8, metric: Metric::Cosine, tag }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_space_names_its_descriptor_only_in_this_version() {
        for &descriptor in Descriptor::ALL {
            let space = descriptor.space();
            assert_eq!(Descriptor::of(&space), Some(descriptor));
            assert_eq!(Descriptor::of(&Space { tag: format!("{descriptor}/0"), ..space.clone() }), None);
            assert_eq!(Descriptor::of(&Space { metric: Metric::L1, ..space }), None);
        }
    }
}
