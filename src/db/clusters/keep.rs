//! The choice of the copy to keep.

use std::fmt;

use super::origin::Age;
use super::standing::Standing;
use crate::picture::VideoFacts;
use crate::points::named_choice;

/// Copies count as equally complete within this time, or this share of the longest: encoders and the
/// sampling shift the ends a little.
const COMPLETE_SLACK_S: f64 = 0.7;
const COMPLETE_SLACK_SHARE: f64 = 0.01;

/// Copies count as equal in pixels and in borders within this share: where a picture lies in its frame is
/// known to a few hundredths on each side.
const AREA_SLACK_SHARE: f64 = 0.15;

/// A copy with more pixels than another of the same codec, and less than this share of its bit rate, was
/// enlarged or starved. Its pixels are worth no more than the other's.
const STARVED_SHARE: f64 = 0.5;

/// With this many bits a second for each pixel, a copy is not starved, and a richer one is merely wasteful. At 25 frames
/// a second it is 0.05 bits a pixel, which is usual for H.264 on the web.
const AMPLE_BITS_PER_PIXEL_S: f64 = 1.25;

named_choice! {
    /// Which copy of a cluster to keep.
    #[derive(Default)]
    pub enum Keep as "rule for the copy to keep" {
        /// The most complete, and of those the best.
        #[default]
        Best = "best",
        /// The one that [`Cluster::earliest`](super::Cluster::earliest) gives, of those that are still there.
        Earliest = "earliest",
    }
}

/// What set the copy to keep apart from the next best. It displays as a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeepReason {
    /// The others' files are gone, offline or changed, or only refer to the bytes, as a revisit record does.
    StillThere,
    /// The others are retired.
    NotRetired,
    /// A person chose it.
    Chosen,
    /// It lies under a protected path.
    Protected,
    /// It has the earliest date, or the oldest file.
    Earliest,
    /// It has the most footage, or the most points.
    MostComplete,
    /// It does not show the picture amid other footage.
    NotInset,
    /// It shows the whole picture.
    NotCropped,
    /// The others are GIFs, which have few colours and no sound.
    NotGif,
    /// Its picture has the most pixels, not counting bars or a backdrop.
    Resolution,
    /// The copies with more pixels have far too few bytes to fill them.
    NotStarved,
    /// It has no bars or backdrop around the picture.
    NotFramed,
    /// Its file is not cut off or damaged.
    Undamaged,
    /// It has a soundtrack.
    Sound,
    /// It adds no common footage, such as an intro.
    NoExtras,
    /// Unlike the others, it is not mirrored, turned or at another speed against most copies.
    Unaltered,
    /// It has the most bytes a second.
    BitRate,
    /// Nothing did, so it is the first by name.
    FirstByName,
}

impl fmt::Display for KeepReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            KeepReason::StillThere => "still on disk",
            KeepReason::NotRetired => "not retired",
            KeepReason::Chosen => "your choice",
            KeepReason::Protected => "protected",
            KeepReason::Earliest => "earliest",
            KeepReason::MostComplete => "most complete",
            KeepReason::NotInset => "not an inset",
            KeepReason::NotGif => "not a GIF",
            KeepReason::NoExtras => "no added intro or advert",
            KeepReason::Unaltered => "not mirrored, turned or retimed",
            KeepReason::NotCropped => "not cropped",
            KeepReason::NotFramed => "no borders",
            KeepReason::Resolution => "highest resolution",
            KeepReason::NotStarved => "larger ones are overcompressed",
            KeepReason::Undamaged => "not damaged",
            KeepReason::Sound => "has sound",
            KeepReason::BitRate => "highest bit rate",
            KeepReason::FirstByName => "first of equals",
        })
    }
}

/// What speaks for keeping one copy.
#[derive(Clone)]
pub(super) struct Merits<'a> {
    pub(super) is_available: bool,
    /// The rank in time of a person's choice of this content, and whether it was by this very name.
    pub(super) choice: Option<(u64, bool)>,
    pub(super) is_protected: bool,
    pub(super) age: Age,
    pub(super) standing: &'a Standing,
    pub(super) point_count: usize,
    pub(super) facts: Option<&'a VideoFacts>,
}

impl Merits<'_> {
    fn pixels(&self) -> f64 {
        let frame = self.facts.map_or(0.0, |facts| f64::from(facts.width) * f64::from(facts.height));
        frame * f64::from(self.standing.picture_share)
    }

    /// Blank time costs no bytes, and a copy that plays faster is no better for it.
    fn bytes_per_second(&self) -> f64 {
        self.facts.map_or(0, |facts| facts.size_bytes) as f64
            / f64::from(self.standing.footage_s + self.standing.extra_s).max(COMPLETE_SLACK_S)
    }

    fn codec(&self) -> Option<&str> {
        self.facts.map(|facts| facts.codec.as_str())
    }

    fn real_pixels(&self, rivals: &[&Merits]) -> f64 {
        if 8.0 * self.bytes_per_second() >= AMPLE_BITS_PER_PIXEL_S * self.pixels() {
            return self.pixels();
        }
        let richer = rivals.iter().filter(|rival| {
            rival.codec() == self.codec()
                && self.bytes_per_second() < STARVED_SHARE * rival.bytes_per_second()
        });
        richer.map(|rival| rival.pixels()).fold(self.pixels(), f64::min)
    }
}

/// The place of the copy to keep among `copies`, which are in the order of their names.
pub(super) fn choose(copies: &[Merits], keep: Keep) -> (usize, KeepReason) {
    let mut field = Field { left: copies.iter().enumerate().collect(), reason: KeepReason::FirstByName };
    field.prefer(KeepReason::StillThere, |copy| copy.is_available);
    field.prefer(KeepReason::NotRetired, |copy| !copy.standing.is_retired);
    field.prefer(KeepReason::Chosen, |copy| copy.choice);
    field.prefer(KeepReason::Protected, |copy| copy.is_protected);
    let age = |copy: &Merits| copy.age;
    if keep == Keep::Earliest {
        field.prefer(KeepReason::Earliest, age);
    }
    field.prefer(KeepReason::MostComplete, |copy| copy.facts.is_none().then_some(copy.point_count));
    let slack_s = |longest_s: f64| COMPLETE_SLACK_S.max(longest_s * COMPLETE_SLACK_SHARE);
    field.prefer_about(KeepReason::MostComplete, |copy| copy.standing.footage_s.into(), slack_s);
    field.prefer(KeepReason::NotInset, |copy| !copy.standing.is_inset);
    field.prefer(KeepReason::NotCropped, |copy| !copy.standing.is_cropped);
    field.prefer(KeepReason::NotGif, |copy| copy.codec() != Some("gif"));
    let area_slack = |most: f64| most * AREA_SLACK_SHARE;
    let rivals = richest(field.left.iter().map(|&(_, copy)| copy).collect());
    let most_pixels = field.best(|copy| copy.pixels());
    field.prefer_about(KeepReason::Resolution, |copy| copy.real_pixels(&rivals), area_slack);
    if field.best(|copy| copy.pixels()) < most_pixels - area_slack(most_pixels) {
        field.reason = KeepReason::NotStarved;
    }
    field.prefer_about(KeepReason::NotFramed, |copy| copy.standing.picture_share.into(), area_slack);
    field.prefer(KeepReason::Undamaged, |copy| copy.facts.is_none_or(|facts| !facts.partial));
    field.prefer(KeepReason::Sound, |copy| copy.facts.is_some_and(|facts| facts.has_sound));
    field.prefer(KeepReason::NoExtras, |copy| f64::from(copy.standing.extra_s) <= COMPLETE_SLACK_S);
    field.prefer(KeepReason::Unaltered, |copy| !copy.standing.is_altered);
    // If each is altered against the others, nothing in the pictures says which is the original.
    if field.left.iter().all(|(_, copy)| copy.standing.is_altered) {
        field.prefer(KeepReason::Earliest, age);
    }
    field.prefer(KeepReason::BitRate, |copy| copy.bytes_per_second() as u64);
    (field.left.first().map_or(0, |&(place, _)| place), field.reason)
}

/// Those with a higher bit rate than any of their codec that has fewer pixels. No others can show up a starved
/// copy, and of thousands they are a few.
fn richest<'a>(mut copies: Vec<&'a Merits<'a>>) -> Vec<&'a Merits<'a>> {
    copies.sort_by(|a, b| a.codec().cmp(&b.codec()).then(a.pixels().total_cmp(&b.pixels())));
    copies.dedup_by(|next, kept| {
        next.codec() == kept.codec() && next.bytes_per_second() <= kept.bytes_per_second()
    });
    copies
}

/// The copies that are still in the running, and the last test that put some out.
struct Field<'a> {
    left: Vec<(usize, &'a Merits<'a>)>,
    reason: KeepReason,
}

impl Field<'_> {
    fn prefer<T: Ord>(&mut self, reason: KeepReason, merit: impl Fn(&Merits) -> T) {
        let best = self.left.iter().map(|(_, copy)| merit(copy)).max();
        self.retain(reason, |copy| Some(merit(copy)) == best);
    }

    fn prefer_about(
        &mut self,
        reason: KeepReason,
        merit: impl Fn(&Merits) -> f64,
        slack: impl Fn(f64) -> f64,
    ) {
        let best = self.best(&merit);
        self.retain(reason, |copy| merit(copy) >= best - slack(best));
    }

    fn best(&self, merit: impl Fn(&Merits) -> f64) -> f64 {
        self.left.iter().map(|(_, copy)| merit(copy)).fold(0.0, f64::max)
    }

    fn retain(&mut self, reason: KeepReason, is_good: impl Fn(&Merits) -> bool) {
        let count = self.left.len();
        self.left.retain(|(_, copy)| is_good(copy));
        if self.left.len() < count {
            self.reason = reason;
        }
    }
}
