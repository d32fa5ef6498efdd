//! The points that a query asks with: its samples, seen through many views.

use std::sync::Arc;

use super::footage::{Footage, Track};
use super::structure::structure;
use super::view::{FRAMINGS, MILD_FRAMINGS, Orientation, View};
use super::window::Surround;

/// The framings take turns, so each is tried on one sample in this many. That is still at least once
/// in the shortest excerpt.
const FRAMING_TURNS: usize = 4;

/// Probes come in blocks of this many samples, which bounds their memory to a few megabytes.
const BLOCK_SAMPLES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Views {
    /// The stored points, which cost nothing and find most copies.
    Plain,
    /// Leaves out pictures that are both turned and cropped hard, which are three quarters of all views.
    Likely,
    All,
}

/// Points with what each stands for, in order of time.
#[derive(Clone, Default)]
pub(crate) struct Probes {
    pub(crate) codes: Vec<i8>,
    /// The number of the sample.
    pub(crate) moments: Vec<u32>,
    pub(crate) tracks: Vec<u32>,
    pub(crate) views: Vec<View>,
}

impl Footage<'_> {
    pub(crate) fn probes(&self, views: Views) -> impl Iterator<Item = Arc<Probes>> + '_ {
        self.probes_where(views, |_| true)
    }

    pub(crate) fn probes_where(
        &self,
        views: Views,
        is_wanted: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = Arc<Probes>> {
        (0..self.sample_count()).step_by(BLOCK_SAMPLES).map(move |first| {
            let samples = first..self.sample_count().min(first + BLOCK_SAMPLES);
            let wanted: Vec<usize> = samples.filter(|&it| !self.is_blank_at(it) && is_wanted(it)).collect();
            let make = || Arc::new(self.probes_at(&wanted, views));
            // A short query shows all its views to each candidate that it does not match.
            let is_kept = views == Views::All && wanted.len() == self.shown_count();
            if is_kept { Arc::clone(self.all_probes.get_or_init(make)) } else { make() }
        })
    }

    fn probes_at(&self, samples: &[usize], views: Views) -> Probes {
        let mut probes = Probes::default();
        for &sample in samples {
            for track in self.tracks_at(sample) {
                let mut push = |view: View, code: &[i8]| {
                    probes.codes.extend_from_slice(code);
                    probes.moments.push(sample as u32);
                    probes.tracks.push(track.number);
                    probes.views.push(view);
                };
                match views {
                    Views::Plain => push(View::PLAIN, self.code(track, sample)),
                    Views::Likely | Views::All => self.look_at(track, sample, views, push),
                }
            }
        }
        probes
    }

    /// Gives the views whose turn it is.
    fn look_at(&self, track: &Track, sample: usize, views: Views, mut give: impl FnMut(View, &[i8])) {
        let Some(structure) = structure(&self.thumbnail(track, sample)) else { return };
        // A picture or a GIF is too short for every framing to get its turn.
        let turns = (self.sample_count() / 2).clamp(1, FRAMING_TURNS);
        let is_picture =
            track.surround == Surround::Plain && track.region.area() < 2.0 * self.picture_at(sample).area();
        let count = if is_picture { FRAMINGS.len() } else { MILD_FRAMINGS };
        let whole = (!sample.is_multiple_of(turns)).then_some(0);
        for framing in whole.into_iter().chain((sample % turns..count).step_by(turns)) {
            let code = FRAMINGS[framing].basis.code(&structure);
            let turned =
                (views == Views::All || framing < MILD_FRAMINGS) && framing % turns == sample % turns;
            Orientation::each(&code, turned, |orientation, code| {
                give(View { framing: framing as u8, orientation }, code)
            });
        }
    }
}
