//! The choice of the copy to keep.

use std::fmt;

use crate::picture::VideoFacts;

/// Copies count as equally complete within this time, or this share of the longest: encoders and the
/// sampling shift the ends a little.
const COMPLETE_SLACK_S: f64 = 0.7;
const COMPLETE_SLACK_SHARE: f64 = 0.01;

/// Copies count as equally sharp within this share of the pixels, as 1920×1080 and 1920×1088 are.
const RESOLUTION_SLACK_SHARE: f64 = 0.02;

/// Which copy of a cluster to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    /// The most complete, and of those the best.
    #[default]
    Best,
    /// The file that was last changed longest ago.
    Earliest,
}

/// What set the copy to keep apart from the next best. It displays as a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeepReason {
    /// The others' files are gone or have changed.
    StillThere,
    /// The others are retired.
    NotRetired,
    /// A person chose it.
    Chosen,
    /// It lies under a protected path.
    Protected,
    /// Its file is the oldest.
    Earliest,
    /// It has the most footage.
    MostComplete,
    /// It shows the whole picture.
    NotCropped,
    /// It has no bars or backdrop around the picture.
    NotFramed,
    /// It has the most pixels.
    Resolution,
    /// Its file is not cut off or damaged.
    Undamaged,
    /// It has a soundtrack.
    Sound,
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
            KeepReason::NotCropped => "not cropped",
            KeepReason::NotFramed => "no borders",
            KeepReason::Resolution => "highest resolution",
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
    pub(super) is_retired: bool,
    /// The rank in time of a person's choice of this content, and whether it was by this very name.
    pub(super) choice: Option<(u64, bool)>,
    pub(super) is_protected: bool,
    pub(super) modified_ns: Option<i64>,
    /// At the speed of the cluster's longest video.
    pub(super) footage_s: f32,
    pub(super) is_cropped: bool,
    pub(super) is_framed: bool,
    pub(super) facts: &'a VideoFacts,
}

/// The place of the copy to keep among `copies`, which are in the order of their names.
pub(super) fn choose(copies: &[Merits], keep: Keep) -> (usize, KeepReason) {
    let mut field = Field { left: copies.iter().enumerate().collect(), reason: KeepReason::FirstByName };
    field.prefer(KeepReason::StillThere, |copy| copy.is_available);
    field.prefer(KeepReason::NotRetired, |copy| !copy.is_retired);
    field.prefer(KeepReason::Chosen, |copy| copy.choice);
    field.prefer(KeepReason::Protected, |copy| copy.is_protected);
    if keep == Keep::Earliest {
        field.prefer(KeepReason::Earliest, |copy| copy.modified_ns.map(std::cmp::Reverse));
    }
    let slack_s = |longest_s: f64| COMPLETE_SLACK_S.max(longest_s * COMPLETE_SLACK_SHARE);
    field.prefer_about(KeepReason::MostComplete, |copy| copy.footage_s.into(), slack_s);
    field.prefer(KeepReason::NotCropped, |copy| !copy.is_cropped);
    field.prefer(KeepReason::NotFramed, |copy| !copy.is_framed);
    let pixels = |copy: &Merits| f64::from(copy.facts.width) * f64::from(copy.facts.height);
    field.prefer_about(KeepReason::Resolution, pixels, |most| most * RESOLUTION_SLACK_SHARE);
    field.prefer(KeepReason::Undamaged, |copy| !copy.facts.partial);
    field.prefer(KeepReason::Sound, |copy| copy.facts.has_sound);
    field.prefer(KeepReason::BitRate, |copy| {
        (copy.facts.size_bytes as f64 / f64::from(copy.facts.seconds)) as u64
    });
    (field.left.first().map_or(0, |&(place, _)| place), field.reason)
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
        let best = self.left.iter().map(|(_, copy)| merit(copy)).fold(0.0, f64::max);
        self.retain(reason, |copy| merit(copy) >= best - slack(best));
    }

    fn retain(&mut self, reason: KeepReason, is_good: impl Fn(&Merits) -> bool) {
        let count = self.left.len();
        self.left.retain(|(_, copy)| is_good(copy));
        if self.left.len() < count {
            self.reason = reason;
        }
    }
}
