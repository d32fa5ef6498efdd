//! How the videos of each descriptor are compared, and when two match.

use super::Descriptor;
use super::histogram::Palette;
use crate::measure::{Measure, Method, Sampling};
use crate::points::{PointSet, Rows};

/// ε and ε₀ of the talk on signatures, where distances run to 8.
const HSV_RADII: Radii = Radii { of_match: 3.0, of_edge: 4.0 };

/// The paper's sample of a clip.
const RGB_SAMPLE_POINTS: usize = 60;

/// In deviations of the Friedman-Rafsky statistic, of which samples that do not mingle at all have 10.8.
///
/// Its p-value is no verdict: frames are not independent, so it tells almost any edit from its original.
/// Of 15,000 pairs of unrelated clips the nearest were 6.8 apart, under `rgb8`.
const RGB_RADII: Radii = Radii { of_match: 6.0, of_edge: 6.0 };

/// Two seconds. Much smaller samples lie within the radius even if they do not mingle at all.
const MIN_RGB_POINTS: usize = 50;

/// The distances, under a colour descriptor's own method, up to which two videos match, and up to which an edge is
/// stored. Clusters join matches unless asked to reach further: at the talk's ε₀, half of their pairs are wrong.
#[derive(Clone, Copy)]
pub(crate) struct Radii {
    pub(crate) of_match: f32,
    pub(crate) of_edge: f32,
}

impl Descriptor {
    /// The descriptor that a measure's source uses on videos.
    pub fn usual_for(measure: Measure) -> Descriptor {
        use Measure::{Copy, Ivs, Medoid, RankedSignature, Signature, Vvs};
        match measure {
            Copy => Descriptor::Structure,
            Ivs | Vvs | Signature | RankedSignature | Medoid => Descriptor::Hsv712,
            _ => Descriptor::Rgb32,
        }
    }

    /// How a store compares its videos unless told otherwise: the best measure of the descriptor's source.
    pub fn method(self) -> Method {
        match self.palette() {
            None => Measure::Copy.into(),
            Some(Palette::Hsv) => Measure::RankedSignature.into(),
            Some(Palette::Rgb { .. }) => {
                Method::new(Measure::FriedmanRafsky).sample(Sampling::Systematic(RGB_SAMPLE_POINTS))
            }
        }
    }

    /// Whether two videos' [histograms](super::Video::histograms) match, if [`Descriptor::method`] puts them at
    /// this distance. Blank ones never do, nor under `rgb` those of less than two seconds.
    pub fn is_match(self, histograms: [&PointSet; 2], distance: f32) -> bool {
        self.radii().is_some_and(|radii| distance <= radii.of_match)
            && histograms.iter().all(|set| self.is_telling(set.rows()))
    }

    /// `None` for the descriptor whose matches are checked on pictures.
    pub(crate) fn radii(self) -> Option<Radii> {
        self.palette().map(|palette| if matches!(palette, Palette::Hsv) { HSV_RADII } else { RGB_RADII })
    }

    /// Whether a distance from these points is evidence.
    pub(crate) fn is_telling(self, points: Rows<'_>) -> bool {
        let is_short = matches!(self.palette(), Some(Palette::Rgb { .. })) && points.len() < MIN_RGB_POINTS;
        !is_short && !self.is_solid(points)
    }
}
