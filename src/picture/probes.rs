//! The points that a query asks with: its samples, seen through many views.

use std::ops::Range;

use super::descriptor::structure;
use super::footage::Footage;
use super::view::{FRAMINGS, MILD_FRAMINGS, Orientation, View};
use super::window::Surround;
use crate::points::{dot_of_cosine, is_blank};

/// The framings take turns, so each is tried on one sample in this many. That is still at least once
/// in the shortest excerpt.
const TURNS: usize = 4;

/// Probes come in blocks of this many samples, which bounds their memory to a few megabytes.
const BLOCK_SAMPLES: usize = 512;

/// Points with what each stands for, in order of time within each track.
#[derive(Clone, Default)]
pub(crate) struct Probes {
    pub(crate) codes: Vec<i8>,
    /// The number of the sample.
    pub(crate) moments: Vec<u32>,
    pub(crate) tracks: Vec<u32>,
    pub(crate) views: Vec<View>,
}

impl Probes {
    /// What a probe's dot product with a stored point is worth, allowing for how likely its view is.
    pub(crate) fn worth(&self, probe: usize, dot: i32) -> i32 {
        dot + dot_of_cosine(self.views[probe].head_start())
    }
}

impl Footage<'_> {
    pub(crate) fn probes(&self) -> impl Iterator<Item = Probes> + '_ {
        let block = |first: usize| self.probes_in(first..self.sample_count().min(first + BLOCK_SAMPLES));
        (0..self.sample_count()).step_by(BLOCK_SAMPLES).map(block)
    }

    fn probes_in(&self, samples: Range<usize>) -> Probes {
        // A picture or a GIF is too short for every framing to get its turn.
        let turns = (self.sample_count() / 2).clamp(1, TURNS);
        let mut probes = Probes::default();
        for sample in samples.filter(|&sample| !self.is_blank_at(sample)) {
            for track in self.tracks_at(sample) {
                let Some(structure) = structure(&self.thumbnail(track, sample)) else { continue };
                let count = if track.surround == Surround::Plain { FRAMINGS.len() } else { MILD_FRAMINGS };
                for framing in (0..count).filter(|framing| *framing == 0 || framing % turns == sample % turns)
                {
                    let code = FRAMINGS[framing].basis.code(&structure);
                    if is_blank(&code) {
                        continue;
                    }
                    for orientation in
                        Orientation::all(framing < MILD_FRAMINGS && framing % turns == sample % turns)
                    {
                        probes.codes.extend(orientation.apply(&code));
                        probes.moments.push(sample as u32);
                        probes.tracks.push(track.number);
                        probes.views.push(View { framing: framing as u8, orientation });
                    }
                }
            }
        }
        probes
    }
}
