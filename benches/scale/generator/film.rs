//! The shots of an original, and the moments at which a copy shows them.

use std::ops::Range;

use super::Random;
use super::edit::Treatment;

pub const SAMPLES_PER_SECOND: f32 = 3.0;

/// The rest are one shot, or a few long ones.
const EDITED_SHARE: f32 = 0.22;
const EDITED_SHOT_S: f32 = 2.8;
const UNEDITED_SHOT_S: f32 = 45.0;
const SHOT_SPREAD: f32 = 0.7;

/// The share of cuts that go back to an earlier scene, as in a dialogue.
const RETURN_SHARE: f32 = 0.25;

/// How fast things move, as a multiple of the usual, differs this much between films and between their scenes.
const FILM_PACE_SPREAD: f32 = 0.9;
const SCENE_PACE_SPREAD: f32 = 0.4;

/// Slides, screens and empty streets move this much more slowly.
const STILL_SHARE: f32 = 0.12;
const STILL_PACE: f32 = 0.08;

/// What a scene is made from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Setting {
    pub(super) film_key: u64,
    pub(super) key: u64,
    pub(super) pace: f32,
}

struct Shot {
    start_s: f32,
    setting: Setting,
}

/// A stretch of a film, as one copy has it.
pub(super) struct Reel {
    shots: Vec<Shot>,
    span_s: Range<f32>,
    pub(super) treatment: Treatment,
}

impl Reel {
    pub(super) fn new(film_key: u64, span_s: Range<f32>, treatment: Treatment) -> Reel {
        let mut random = Random::new("shots", &[film_key]);
        let shot_s = if random.chance(EDITED_SHARE) { EDITED_SHOT_S } else { UNEDITED_SHOT_S };
        let usual_pace = if random.chance(STILL_SHARE) { STILL_PACE } else { 1.0 };
        let film_pace = random.log_normal(usual_pace, FILM_PACE_SPREAD);
        let (mut shots, mut start_s) = (Vec::<Shot>::new(), 0.0);
        while start_s < span_s.end {
            let setting = if shots.len() > 1 && random.chance(RETURN_SHARE) {
                shots[(shots.len() - 2).saturating_sub(random.early(4))].setting
            } else {
                Setting { film_key, key: random.key(), pace: random.log_normal(film_pace, SCENE_PACE_SPREAD) }
            };
            shots.push(Shot { start_s, setting });
            start_s += random.log_normal(shot_s, SHOT_SPREAD);
        }
        Reel { shots, span_s, treatment }
    }

    pub(super) fn sample_count(&self) -> usize {
        let seconds = (self.span_s.end - self.span_s.start) / self.treatment.speed;
        ((seconds * SAMPLES_PER_SECOND).round() as usize).max(1)
    }

    /// The film's own time at each sample.
    pub(super) fn times_s(&self) -> impl Iterator<Item = f32> {
        let (start_s, speed) = (self.span_s.start + self.treatment.delay_s, self.treatment.speed);
        (0..self.sample_count()).map(move |sample| start_s + sample as f32 * speed / SAMPLES_PER_SECOND)
    }

    pub(super) fn setting_at(&self, time_s: f32) -> Setting {
        self.shots[self.shots.partition_point(|shot| shot.start_s <= time_s).saturating_sub(1)].setting
    }
}

/// The scene that was last asked for, since making one costs as much as several frames.
pub(super) struct Stage<S>(Option<(Setting, S)>);

impl<S> Stage<S> {
    pub(super) const EMPTY: Stage<S> = Stage(None);

    pub(super) fn scene(&mut self, setting: Setting, make: impl FnOnce(Setting) -> S) -> &S {
        self.0.take_if(|(known, _)| *known != setting);
        &self.0.get_or_insert_with(|| (setting, make(setting))).1
    }
}

/// A smooth path about 0 that never repeats, with a deviation of about 1.
pub(super) struct Wander {
    cycles_per_s: [f32; 2],
    phases: [f32; 2],
}

impl Wander {
    pub(super) fn new(cycles_per_s: f32, random: &mut Random) -> Wander {
        Wander {
            cycles_per_s: [0.5, 1.5].map(|factor| cycles_per_s * factor * random.between(0.6, 1.4)),
            phases: [random.unit(), random.unit()],
        }
    }

    #[inline(always)]
    pub(super) fn at(&self, time_s: f32) -> f32 {
        let wave = |at: usize| sine(self.cycles_per_s[at] * time_s + self.phases[at]);
        1.3 * wave(0) + 0.55 * wave(1)
    }
}

/// sin 2πx to within 0.02, in steps that vectorise.
#[inline(always)]
pub(super) fn sine(turns: f32) -> f32 {
    // Adding and taking away 1.5 × 2²³ rounds to a whole number.
    const ROUNDER: f32 = 12_582_912.0;
    let half_turns = 2.0 * (turns - ((turns + ROUNDER) - ROUNDER));
    let square = half_turns * half_turns;
    half_turns * (1.0 - square) * (3.06 - 1.6 * square)
}
