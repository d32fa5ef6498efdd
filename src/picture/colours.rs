//! A video under a colour descriptor: a timed set of histograms.

use serde::{Deserialize, Serialize};

use super::histogram::{ColourFrame, Palette};
use super::{Descriptor, Video, VideoFacts};
use crate::points::{PointSet, Space};

/// Histograms, and the descriptor that made them.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Fields", try_from = "Fields")]
pub(super) struct Colours {
    pub(super) descriptor: Descriptor,
    pub(super) points: PointSet,
}

#[derive(Serialize, Deserialize)]
struct Fields {
    space: Space,
    numbers: Vec<f32>,
    times_s: Vec<f32>,
}

impl Colours {
    /// `None` unless `space` is a colour descriptor's, and the points are of it.
    pub(super) fn new(space: &Space, points: PointSet) -> Option<Colours> {
        let descriptor = Descriptor::of(space).filter(|descriptor| descriptor.palette().is_some())?;
        let fits = points.dimension() == space.dimension && space.metric.accepts(points.rows());
        fits.then_some(Colours { descriptor, points })
    }
}

impl From<Colours> for Fields {
    fn from(Colours { descriptor, points }: Colours) -> Fields {
        let times_s = points.times().unwrap_or_default().to_vec();
        Fields { space: descriptor.space(), numbers: points.floats().numbers().to_vec(), times_s }
    }
}

impl TryFrom<Fields> for Colours {
    type Error = &'static str;

    fn try_from(Fields { space, numbers, times_s }: Fields) -> Result<Colours, Self::Error> {
        let points = PointSet::from_flat(numbers, space.dimension).and_then(|set| set.with_times(times_s));
        let colours = points.ok().and_then(|points| Colours::new(&space, points));
        colours.ok_or("the video's histograms are damaged, or of another version of the descriptor")
    }
}

/// Makes a [`Video`] of colour histograms from the frames of a decoder of your own.
///
/// Frames of one colour are left out, since they would make unrelated videos alike. A video that has no
/// others keeps its first, and is blank.
///
/// ```
/// use simdb::{ContentHash, Descriptor, HistogramBuilder, VideoFacts};
///
/// let mut builder = HistogramBuilder::new(Descriptor::Rgb8).unwrap();
/// builder.push(&[[0; 128 * 128]; 3]);
/// builder.push(&[std::array::from_fn(|pixel| pixel as u8); 3]);
/// let video = builder.finish(VideoFacts::new(ContentHash::of(b"the file's bytes"), 0.08)).unwrap();
///
/// let points = video.histograms().unwrap();
/// assert_eq!(points.floats().numbers(), [0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.5]);
/// assert_eq!(points.times(), Some(&[0.04][..]));
/// ```
pub struct HistogramBuilder {
    descriptor: Descriptor,
    palette: Palette,
    frame_count: u64,
    first: Option<Vec<f32>>,
    numbers: Vec<f32>,
    times_s: Vec<f32>,
}

impl HistogramBuilder {
    /// A builder with no frames. `None` for [`Descriptor::Structure`], which has [`VideoBuilder`](super::VideoBuilder).
    pub fn new(descriptor: Descriptor) -> Option<HistogramBuilder> {
        let (palette, numbers, times_s) = (descriptor.palette()?, Vec::new(), Vec::new());
        Some(HistogramBuilder { descriptor, palette, frame_count: 0, first: None, numbers, times_s })
    }

    /// Takes the next frame, at [`Descriptor::frames_per_second`]: planes of red, green and blue, each laid
    /// out as for [`VideoBuilder::push`](super::VideoBuilder::push).
    pub fn push(&mut self, frame: &ColourFrame) {
        let point = self.palette.describe(frame);
        if !self.palette.is_solid(&point) {
            self.numbers.extend(&point);
            self.times_s.push(self.frame_count as f32 / self.descriptor.frames_per_second() as f32);
        }
        self.first.get_or_insert(point);
        self.frame_count += 1;
    }

    /// `None` if no frame was pushed.
    pub fn finish(self, facts: VideoFacts) -> Option<Video> {
        let (numbers, times_s) =
            if self.times_s.is_empty() { (self.first?, vec![0.0]) } else { (self.numbers, self.times_s) };
        let space = self.descriptor.space();
        let points = PointSet::from_flat(numbers, space.dimension).ok()?.with_times(times_s).ok()?;
        Video::of_histograms(facts, &space, points)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ContentHash;

    fn video(frames: &[ColourFrame]) -> Video {
        let mut builder = HistogramBuilder::new(Descriptor::Hsv712).unwrap();
        frames.iter().for_each(|frame| builder.push(frame));
        builder.finish(VideoFacts::new(ContentHash::of(b""), 1.0)).unwrap()
    }

    #[test]
    fn a_video_of_solid_frames_is_blank() {
        let blank = video(&[0, 90, 255].map(|level| [[level; _]; 3]));
        assert_eq!((blank.is_blank(), blank.point_count()), (true, 1));
    }

    #[test]
    fn survives_serialisation_in_its_own_version_only() {
        let video = video(&[[std::array::from_fn(|pixel| pixel as u8); 3]]);
        assert!(!video.is_blank() && !video.compare(&video).is_match());
        let mut json = serde_json::to_value(&video).unwrap();
        assert_eq!(Video::deserialize(&json).unwrap().histograms(), video.histograms());
        json["colours"]["space"]["tag"] = "hsv712/0".into();
        assert!(Video::deserialize(&json).is_err());
    }
}
