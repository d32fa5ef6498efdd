//! The `hsv712` histograms of a reel. A scene is a few colours, each with a spread, whose shares of each quadrant wander.

use std::array::from_fn;

use simdb::PointSet;

use super::Random;
use super::edit::Treatment;
use super::film::{Reel, SAMPLES_PER_SECOND, Setting, Stage, Wander};

const HUES: usize = 18;
/// Of saturation, and of value.
const STEPS: usize = 3;
const GREYS: usize = 16;
const COLOUR_BINS: usize = HUES * STEPS * STEPS;
const BINS: usize = COLOUR_BINS + GREYS;
const QUADRANT_PIXELS: f32 = 4096.0;

/// How common each hue is in real clips: skin and wood, then sky.
const HUE_WEIGHTS: [f32; HUES] =
    [3.0, 11.1, 8.6, 3.0, 2.5, 1.0, 1.3, 1.3, 1.0, 2.5, 5.1, 5.6, 1.8, 0.5, 0.4, 0.3, 0.8, 1.0];

const COLOURS: usize = 8;

/// The share of a scene's colours that all the film's scenes have.
const FILM_COLOUR_SHARE: f32 = 0.5;

/// Studios, lawns and night skies: this share of the films take their colours from a few that others have too, and
/// their scenes keep more closely to them.
const LOOKS: usize = 40;
const LOOK_SHARE: f32 = 0.13;
const LOOK_COLOUR_SHARE: f32 = 0.7;

/// The share of films that have no colour.
const GREY_FILM_SHARE: f32 = 0.05;

/// The share of scenes that lie on plain black, white or grey, as slides and night scenes do.
const BACKDROP_SHARE: f32 = 0.22;

/// The deviation of the logarithm of a colour's share: between colours, between quadrants and over time.
const COLOUR_SPREAD: f32 = 0.85;
const QUADRANT_SPREAD: f32 = 1.2;
const TIME_SPREAD: f32 = 0.39;

/// Shares also tremble from frame to frame, by this much at the usual pace and by that much at most.
const TREMBLE: f32 = 0.17;
const MAX_TREMBLE: f32 = 0.9;

/// Light changes by about this share.
const FLICKER: f32 = 0.03;

/// Coding moves the logarithm of a share by this much for each grey level of noise, and a crop for all of the frame.
const NOISE_SPREAD: f32 = 0.45;
const CROP_SPREAD: f32 = 1.5;

/// Coding also moves each colour's saturation and value by this much for each grey level of noise.
const NOISE_SHIFT: f32 = 0.02;

/// Most pixels lie within `reach` of `centre`, and all within twice that.
#[derive(Clone, Copy)]
struct Spread {
    centre: f32,
    reach: f32,
}

struct Colour {
    /// In bins. The others run from 0 to 1.
    hue: Spread,
    saturation: Spread,
    value: Spread,
    grey_share: f32,
    /// For each quadrant, with its slow and its quick changes.
    log_shares: [(f32, [Wander; 2]); 4],
}

struct Palette {
    pace: f32,
    colours: Vec<Colour>,
    light: Wander,
}

pub(super) fn histograms(reel: &Reel) -> PointSet {
    let (mut stage, mut numbers) = (Stage::EMPTY, Vec::with_capacity(reel.sample_count() * 4 * BINS));
    for time_s in reel.times_s() {
        let palette = stage.scene(reel.setting_at(time_s), |setting| Palette::new(setting, &reel.treatment));
        numbers.extend(palette.histogram(time_s, &reel.treatment).as_flattened());
    }
    let times_s = Vec::from_iter((0..reel.sample_count()).map(|sample| sample as f32 / SAMPLES_PER_SECOND));
    PointSet::from_flat(numbers, 4 * BINS).and_then(|set| set.with_times(times_s)).expect("shares are finite")
}

impl Palette {
    fn new(Setting { film_key, key, pace }: Setting, treatment: &Treatment) -> Palette {
        let (film, random) =
            (&mut Random::new("film colours", &[film_key]), &mut Random::new("colours", &[key]));
        let mut film_share = FILM_COLOUR_SHARE;
        if film.chance(LOOK_SHARE) {
            (*film, film_share) = (Random::new("look", &[film.early(LOOKS) as u64]), LOOK_COLOUR_SHARE);
        }
        let greyness = if film.chance(GREY_FILM_SHARE) { 2.0 } else { film.between(-0.1, 0.7) };
        let mut colours = Vec::from_iter((0..COLOURS).map(|_| {
            let of_film = Colour::new(greyness, film);
            if random.chance(film_share) { of_film } else { Colour::new(greyness, random) }
        }));
        if random.chance(BACKDROP_SHARE) {
            let centre = [0.02, 0.98, random.unit()][random.weighted(&[0.35, 0.25, 0.4])];
            colours[0].make_plain(centre, [random.between(2.5, 5.5); 4]);
        }
        let edit = &mut Random::new("colour edit", &[key, treatment.key]);
        let spread =
            NOISE_SPREAD * treatment.noise_levels + CROP_SPREAD * (1.0 - treatment.crop[0].len.abs());
        for (log_share, _) in colours.iter_mut().flat_map(|colour| &mut colour.log_shares) {
            *log_share += spread * edit.normal();
        }
        for colour in &mut colours {
            for Spread { centre, reach } in [&mut colour.saturation, &mut colour.value] {
                *centre += reach.min(NOISE_SHIFT) * treatment.noise_levels * edit.normal();
            }
        }
        Palette { pace, colours, light: Wander::new(0.1, random) }
    }

    fn histogram(&self, time_s: f32, treatment: &Treatment) -> [[f32; BINS]; 4] {
        let (own_s, tremble) = (time_s * self.pace, (TREMBLE * self.pace).min(MAX_TREMBLE));
        let mut quadrants = [[0.0; BINS]; 4];
        for colour in &self.colours {
            let bins = colour.bins(1.0 + FLICKER * self.light.at(own_s), treatment);
            for (quadrant, (log_share, [slow, quick])) in quadrants.iter_mut().zip(&colour.log_shares) {
                let share = (log_share + TIME_SPREAD * slow.at(own_s) + tremble * quick.at(time_s)).exp();
                quadrant.iter_mut().zip(bins).for_each(|(sum, bin)| *sum += share * bin);
            }
        }
        from_fn(|place| {
            let (x, y) =
                if treatment.is_transposed { (place / 2, place % 2) } else { (place % 2, place / 2) };
            let [x, y] = [(x, 0), (y, 1)].map(|(at, axis)| at ^ usize::from(treatment.crop[axis].len < 0.0));
            let mut shares = quadrants[2 * y + x];
            let cover = treatment.overlay.map_or(0.0, |overlay| overlay.share_of_quadrant(place));
            let scale = (1.0 - cover) / shares.iter().sum::<f32>();
            shares.iter_mut().for_each(|share| *share *= scale);
            shares[COLOUR_BINS - 1] += cover;
            shares.map(|share| (share * QUADRANT_PIXELS + 0.5) as i32 as f32 / QUADRANT_PIXELS)
        })
    }
}

impl Colour {
    fn new(greyness: f32, random: &mut Random) -> Colour {
        let (hue, log_share) = (random.weighted(&HUE_WEIGHTS) as f32, COLOUR_SPREAD * random.normal());
        Colour {
            hue: Spread { centre: hue + random.unit(), reach: random.log_normal(0.28, 0.4) },
            saturation: Spread {
                centre: 0.1 + 0.8 * random.unit().powi(2),
                reach: random.log_normal(0.07, 0.4),
            },
            value: Spread { centre: random.between(0.05, 0.95), reach: random.log_normal(0.066, 0.5) },
            grey_share: (greyness + 0.6 * random.normal()).clamp(0.0, 1.0),
            log_shares: from_fn(|_| {
                (
                    log_share + QUADRANT_SPREAD * random.normal(),
                    [0.15, 1.1].map(|rate| Wander::new(rate, random)),
                )
            }),
        }
    }

    fn make_plain(&mut self, value: f32, log_shares: [f32; 4]) {
        (self.value, self.grey_share) = (Spread { centre: value, reach: 0.015 }, 1.0);
        self.log_shares.iter_mut().zip(log_shares).for_each(|((share, _), plain)| *share = plain);
    }

    /// The share of its pixels in each bin.
    fn bins(&self, light: f32, treatment: &Treatment) -> [f32; BINS] {
        let value = Spread { centre: treatment.tone((self.value.centre * light).min(1.0)), ..self.value };
        let saturation = Spread { centre: self.saturation.centre * treatment.saturation, ..self.saturation };
        let (values, saturations) = (value.shares::<STEPS>(), saturation.shares::<STEPS>());
        let hues = Spread { centre: (1.0 + self.hue.centre.fract()) / 3.0, reach: self.hue.reach / 3.0 };
        let mut bins = [0.0; BINS];
        for (next, share) in hues.shares::<3>().into_iter().enumerate() {
            let first = (self.hue.centre as usize + HUES + next - 1) % HUES * STEPS * STEPS;
            for (at, bin) in bins[first..][..STEPS * STEPS].iter_mut().enumerate() {
                *bin = (1.0 - self.grey_share) * share * saturations[at / STEPS] * values[at % STEPS];
            }
        }
        bins[COLOUR_BINS..].copy_from_slice(&value.shares::<GREYS>().map(|share| share * self.grey_share));
        bins
    }
}

impl Spread {
    /// In `N` equal bins from 0 to 1, of which the outer ones take what lies beyond.
    fn shares<const N: usize>(self) -> [f32; N] {
        let below = |edge: usize| {
            let at = ((edge as f32 / N as f32 - self.centre) / (4.0 * self.reach) + 0.5).clamp(0.0, 1.0);
            at * at * (3.0 - 2.0 * at)
        };
        from_fn(|bin| {
            let (upper, lower) =
                (if bin + 1 == N { 1.0 } else { below(bin + 1) }, if bin == 0 { 0.0 } else { below(bin) });
            (upper - lower).max(0.0)
        })
    }
}
