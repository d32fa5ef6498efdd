//! A decoded video: all that simdb keeps of one.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::Descriptor;
use super::colours::Colours;
use super::footage::{Footage, codes_of};
use super::structure::CODE_LEN;
use crate::points::{ContentHash, PointSet, Space};

/// A video reduced to thumbnails and points, ready to be stored, searched for or compared. Under a
/// colour [`Descriptor`] it has histograms instead.
///
/// It can be serialised, so that one machine decodes and another stores.
#[derive(Clone, Serialize)]
pub struct Video {
    facts: VideoFacts,
    #[serde(with = "serde_bytes")]
    thumbnails: Vec<u8>,
    #[serde(skip)]
    codes: Vec<i8>,
    /// With these, there are no thumbnails and no codes.
    colours: Option<Colours>,
}

/// What is known about a video's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VideoFacts {
    /// The hash of the file's bytes.
    pub hash: ContentHash,
    /// The size of the file.
    pub size_bytes: u64,
    /// The width in pixels, as displayed.
    pub width: u32,
    /// The height in pixels, as displayed.
    pub height: u32,
    /// The length of what could be decoded.
    pub seconds: f32,
    /// Frames a second, or 0 if the file does not say.
    pub frame_rate: f32,
    /// The codec, as ffmpeg names it.
    pub codec: String,
    /// Whether the file has a soundtrack.
    pub has_sound: bool,
    /// Whether the file is cut off or damaged, and was decoded as far as it goes.
    pub partial: bool,
}

impl VideoFacts {
    /// Facts with nothing else known; set the fields that are.
    pub fn new(hash: ContentHash, seconds: f32) -> VideoFacts {
        let codec = String::new();
        VideoFacts {
            hash,
            size_bytes: 0,
            width: 0,
            height: 0,
            seconds,
            frame_rate: 0.0,
            codec,
            has_sound: false,
            partial: false,
        }
    }
}

impl Video {
    /// `None` if the thumbnails are empty or malformed.
    pub(crate) fn new(facts: VideoFacts, thumbnails: Vec<u8>) -> Option<Video> {
        Some(Video { facts, codes: codes_of(&thumbnails)?, thumbnails, colours: None })
    }

    /// `None` unless the points are of `space`, which is a colour descriptor's.
    pub(crate) fn of_histograms(facts: VideoFacts, space: &Space, points: PointSet) -> Option<Video> {
        Colours::new(space, points).map(|colours| Video::of_colours(facts, colours))
    }

    fn of_colours(facts: VideoFacts, colours: Colours) -> Video {
        Video { facts, thumbnails: Vec::new(), codes: Vec::new(), colours: Some(colours) }
    }

    /// What made its points.
    pub fn descriptor(&self) -> Descriptor {
        self.colours.as_ref().map_or(Descriptor::Structure, |colours| colours.descriptor)
    }

    /// Its points with their times, if the descriptor is one of colour.
    pub fn histograms(&self) -> Option<&PointSet> {
        self.colours.as_ref().map(|colours| &colours.points)
    }

    /// For what an archive knows, and the bytes do not show.
    #[cfg(feature = "ffmpeg")]
    pub(crate) fn partial_if(mut self, is_partial: bool) -> Video {
        self.facts.partial |= is_partial;
        self
    }

    /// What is known about the file.
    pub fn facts(&self) -> &VideoFacts {
        &self.facts
    }

    /// Whether every frame is black or flat. Such a video matches nothing.
    pub fn is_blank(&self) -> bool {
        match self.histograms() {
            Some(points) => self.descriptor().is_solid(points.rows()),
            None => self.footage().is_blank(),
        }
    }

    /// The number of points. By default that is three a second, for the frame and for each picture inside it.
    pub fn point_count(&self) -> usize {
        self.histograms().map_or(self.codes.len() / CODE_LEN, PointSet::point_count)
    }

    pub(crate) fn thumbnails(&self) -> &[u8] {
        &self.thumbnails
    }

    pub(crate) fn codes(&self) -> &[i8] {
        &self.codes
    }

    /// The caller has checked that the descriptor is [`Descriptor::Structure`].
    pub(crate) fn footage(&self) -> Footage<'_> {
        Footage::new(self.facts.hash, &self.thumbnails, &self.codes).expect("checked by Video::new")
    }
}

impl<'de> Deserialize<'de> for Video {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Video, D::Error> {
        #[derive(Deserialize)]
        #[serde(rename = "Video")]
        struct Fields {
            facts: VideoFacts,
            #[serde(with = "serde_bytes")]
            thumbnails: Vec<u8>,
            colours: Option<Colours>,
        }
        let Fields { facts, thumbnails, colours } = Fields::deserialize(deserializer)?;
        if let Some(colours) = colours {
            return Ok(Video::of_colours(facts, colours));
        }
        Video::new(facts, thumbnails).ok_or_else(|| de::Error::custom("the video's thumbnails are damaged"))
    }
}

impl fmt::Debug for Video {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Video").field("facts", &self.facts).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::Region;
    use crate::picture::structure::TAG;
    use crate::picture::synthetic::Clip;

    fn video() -> Video {
        let bars = Region { left: 0.25, right: 0.75, ..Region::WHOLE };
        Clip::moving(1, 3.0).inside(&Clip::black(3.0), bars).then(&Clip::moving(2, 3.0)).video()
    }

    /// If this fails, stored points no longer mean what new ones do: change the descriptor's tag.
    #[test]
    fn the_descriptor_is_pinned() {
        let codes = ContentHash::of(bytemuck::cast_slice(video().codes())).to_string();
        assert_eq!((TAG, &codes[..16]), ("structure/1", "1c7d28e9451dc451"));
    }

    #[test]
    fn a_track_lasts_as_long_as_its_bars() {
        let video = video();
        let footage = video.footage();
        assert_eq!(
            (footage.sample_count(), footage.picture_at(3).left, footage.picture_at(14).left),
            (18, 0.25, 0.0)
        );
        assert!(footage.track(1).samples.len().abs_diff(9) <= 1);
    }

    #[test]
    fn survives_serialisation_and_refuses_damage() {
        let video = video();
        let mut json = serde_json::to_value(&video).unwrap();
        assert_eq!(Video::deserialize(&json).unwrap().codes(), video.codes());
        json["thumbnails"].as_array_mut().unwrap().pop();
        assert!(Video::deserialize(&json).is_err());
    }

    #[test]
    fn damaged_thumbnails_never_panic() {
        let video = video();
        let damaged = (0..video.thumbnails.len()).filter(|at| *at < 24 || at % 97 == 0).flat_map(|at| {
            [0x01, 0x80].map(|bit| {
                let mut thumbnails = video.thumbnails.clone();
                thumbnails[at] ^= bit;
                Video::new(video.facts.clone(), thumbnails)
            })
        });
        let (read, refused): (Vec<_>, Vec<_>) = damaged.partition(Option::is_some);
        assert!(!refused.is_empty());
        assert!(read.iter().flatten().all(|damaged| damaged.compare(&video).score().is_finite()));
    }
}
