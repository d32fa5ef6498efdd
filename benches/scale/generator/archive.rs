//! Videos, their copies and their excerpts.

use std::ops::Range;

use simdb::{Content, ContentHash, Descriptor, PointSet, Space, Video, VideoFacts, internals};

use super::edit::Treatment;
use super::film::{Reel, SAMPLES_PER_SECOND};
use super::{Edit, Items, Random, Role, lineage, palette, scene};

/// With this spread the mean is 30 s.
const MEDIAN_S: f32 = 20.0;
const LENGTH_SPREAD: f32 = 0.9;
const MIN_S: f32 = 4.0;

/// Of its original, a planted excerpt has a share in this range, and at least [`MIN_EXCERPT_S`].
const EXCERPT_SHARES: (f32, f32) = (0.15, 0.6);
const MIN_EXCERPT_S: f32 = 3.0;

/// About a megabit a second.
const FILE_BYTES_PER_SAMPLE: u64 = 40_000;

/// A histogram takes 2,848 bytes, so these videos are short.
const HISTOGRAM_COUNTS: (f32, f32) = (10.0, 30.0);

/// Video-like items: 70% originals, 22% copies and 8% excerpts. Numbers beyond the count work too.
#[derive(Clone, Copy)]
pub struct Archive {
    seed: u64,
    item_count: usize,
}

/// An archive under `hsv712`, with the same groups and roles. Its videos have 10 to 30 frames.
#[derive(Clone, Copy)]
pub struct Colours(pub Archive);

impl Archive {
    pub fn new(seed: u64, item_count: usize) -> Archive {
        Archive { seed, item_count }
    }

    /// The number of the item's original, which is the first of its group.
    pub fn group(&self, item: usize) -> usize {
        lineage::group(self.seed, item)
    }

    pub fn role(&self, item: usize) -> Role {
        lineage::role(self.seed, item)
    }

    /// The part of its original that the item shows.
    pub fn span_s(&self, item: usize) -> Range<f32> {
        let mut random = Random::new("length", &[self.film_key(item)]);
        self.span_in(item, random.log_normal(MEDIAN_S, LENGTH_SPREAD).max(MIN_S))
    }

    pub fn video(&self, item: usize) -> Video {
        video(&self.reel(item, self.span_s(item)), [self.seed, item as u64])
    }

    /// The item as it would be if all films were as short as can be.
    pub fn short_video(&self, item: usize) -> Video {
        video(&self.reel(item, self.span_in(item, MIN_S)), [self.seed, item as u64])
    }

    /// A new copy of what the item shows, made from its original. Each `salt` gives another.
    pub fn copy_of(&self, item: usize, edit: Edit, salt: u64) -> Video {
        self.excerpt_of(item, f32::INFINITY, edit, salt)
    }

    /// Like [`Archive::copy_of`], of at most `seconds` from anywhere in the item.
    pub fn excerpt_of(&self, item: usize, seconds: f32, edit: Edit, salt: u64) -> Video {
        let reel = self.new_reel(item, self.span_s(item), seconds, edit, salt);
        video(&reel, [self.seed, reel.treatment.key])
    }

    /// An unedited video of this length that is in no archive, and shares no footage with one.
    pub fn stranger(&self, seconds: f32, salt: u64) -> Video {
        let key = Random::new("stranger", &[self.seed, salt]).key();
        video(&Reel::new(key, 0.0..seconds, Treatment::NONE), [key, seconds.to_bits().into()])
    }

    /// The item of [`Colours`].
    pub fn histograms(&self, item: usize) -> PointSet {
        palette::histograms(&self.reel(item, self.histograms_span_s(item)))
    }

    /// As [`Archive::copy_of`].
    pub fn histograms_copy_of(&self, item: usize, edit: Edit, salt: u64) -> PointSet {
        palette::histograms(&self.new_reel(item, self.histograms_span_s(item), f32::INFINITY, edit, salt))
    }

    /// As [`Archive::stranger`].
    pub fn histograms_stranger(&self, seconds: f32, salt: u64) -> PointSet {
        let key = Random::new("stranger", &[self.seed, salt]).key();
        palette::histograms(&Reel::new(key, 0.0..seconds, Treatment::NONE))
    }

    fn film_key(&self, item: usize) -> u64 {
        Random::new("film", &[self.seed, self.group(item) as u64]).key()
    }

    fn histograms_span_s(&self, item: usize) -> Range<f32> {
        let count =
            Random::new("length", &[self.film_key(item)]).between(HISTOGRAM_COUNTS.0, HISTOGRAM_COUNTS.1);
        self.span_in(item, count / SAMPLES_PER_SECOND)
    }

    fn span_in(&self, item: usize, film_s: f32) -> Range<f32> {
        let Role::Excerpt(_) = self.role(item) else { return 0.0..film_s };
        let random = &mut Random::new("excerpt", &[self.seed, item as u64]);
        let seconds = (film_s * random.between(EXCERPT_SHARES.0, EXCERPT_SHARES.1)).max(MIN_EXCERPT_S);
        part(0.0..film_s, seconds, random)
    }

    fn reel(&self, item: usize, span_s: Range<f32>) -> Reel {
        let treatment = match self.role(item) {
            Role::Original => Treatment::NONE,
            Role::Copy(edit) | Role::Excerpt(edit) => {
                Treatment::draw(edit, &mut Random::new("edit", &[self.seed, item as u64]))
            }
        };
        Reel::new(self.film_key(item), span_s, treatment)
    }

    fn new_reel(&self, item: usize, span_s: Range<f32>, seconds: f32, edit: Edit, salt: u64) -> Reel {
        let keys = [self.seed, item as u64, seconds.to_bits().into(), edit as u64, salt];
        let random = &mut Random::new("new copy", &keys);
        Reel::new(self.film_key(item), part(span_s, seconds, random), Treatment::draw(edit, random))
    }
}

fn part(span_s: Range<f32>, seconds: f32, random: &mut Random) -> Range<f32> {
    let seconds = seconds.min(span_s.end - span_s.start);
    let start_s = random.between(span_s.start, span_s.end - seconds);
    start_s..start_s + seconds
}

fn facts(identity: &[u8], sample_count: usize) -> VideoFacts {
    let mut facts = VideoFacts::new(ContentHash::of(identity), sample_count as f32 / SAMPLES_PER_SECOND);
    (facts.width, facts.height, facts.frame_rate) = (640, 360, 25.0);
    facts.size_bytes = sample_count as u64 * FILE_BYTES_PER_SAMPLE;
    facts
}

fn video(reel: &Reel, identity: [u64; 2]) -> Video {
    let facts = facts(bytemuck::bytes_of(&identity), reel.sample_count());
    internals::video_of_thumbnails(facts, scene::thumbnails(reel)).expect("a reel has a sample")
}

impl Colours {
    /// Histograms as a store of `hsv712` takes them from a decoder.
    pub fn video_of(histograms: PointSet) -> Video {
        let facts = facts(histograms.hash().to_string().as_bytes(), histograms.point_count());
        internals::video_of_histograms(facts, Descriptor::Hsv712, histograms).expect("quadrants add up to 1")
    }
}

impl Items for Archive {
    fn label(&self) -> String {
        format!("videos-{}", self.seed)
    }

    fn space(&self) -> Space {
        Space::video()
    }

    fn item_count(&self) -> usize {
        self.item_count
    }

    fn content(&self, item: usize) -> Content {
        self.video(item).into()
    }
}

impl Items for Colours {
    fn label(&self) -> String {
        format!("colours-{}", self.0.seed)
    }

    fn space(&self) -> Space {
        Descriptor::Hsv712.space()
    }

    fn item_count(&self) -> usize {
        self.0.item_count
    }

    fn content(&self, item: usize) -> Content {
        Colours::video_of(self.0.histograms(item)).into()
    }
}
