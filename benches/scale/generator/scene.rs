//! The thumbnails of a reel. A scene is a background under a moving camera, a composition that other scenes share,
//! and a subject that moves in front.

use std::array::from_fn;
use std::sync::LazyLock;

use simdb::internals::{Grid, SIDE, vectorized};

use super::Random;
use super::edit::{Extent, Overlay, Treatment};
use super::field::{Field, Sight, fill};
use super::film::{Reel, SAMPLES_PER_SECOND, Setting, Stage, Wander};

/// A face, a road, a title card: layouts that unrelated scenes share. The early ones are the common ones.
const COMPOSITIONS: usize = 60;
const COMPOSED_SHARE: f32 = 0.5;
/// Of a composed scene's variance.
const MAX_COMPOSITION_SHARE: f32 = 0.8;
/// Two faces differ in what is finer than this, in cycles for each frame width.
const COMPOSITION_CYCLES: f32 = 3.8;
/// How far a scene moves and scales its composition, in frame widths.
const COMPOSITION_PLAY: f32 = 0.025;

/// The share of scenes whose camera moves, and then its usual pan and sway in frame widths.
const MOVING_CAMERA_SHARE: f32 = 0.55;
const PAN_PER_S: f32 = 0.011;
const SWAY: f32 = 0.02;

/// The subject's usual half-width, how far it roams and how fast it changes, in frame widths.
const SUBJECT_REACH: f32 = 0.3;
const SUBJECT_ROAM: f32 = 0.05;
const CHURN_PER_S: f32 = 0.017;
const GESTURE: f32 = 0.025;

/// A sample is the mean of three frames this far apart, with the middle one counted twice.
const FRAME_S: f32 = 0.5 / SAMPLES_PER_SECOND;

/// Each thumbnail takes its noise from somewhere in here.
static NOISE: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let mut random = Random::new("noise", &[]);
    (0..8 * SIDE * SIDE).map(|_| random.normal()).collect()
});

struct Motion {
    pan_per_s: f32,
    sway: f32,
    path: Wander,
}

struct Scene {
    pace: f32,
    /// Things stop and start.
    clock: Wander,
    background: Field,
    camera: [Motion; 2],
    /// With its weight, and where it lies.
    composition: Option<(Field, f32, [Extent; 2])>,
    subject: Field,
    subject_centre: [f32; 2],
    subject_reach: f32,
    roam: [Motion; 2],
    churn: Motion,
    /// From 0 to 1.
    brightness: f32,
    contrast: f32,
}

pub(super) fn thumbnails(reel: &Reel) -> impl Iterator<Item = Grid> {
    let (mut stage, mut random) = (Stage::EMPTY, Random::new("noise", &[reel.treatment.key]));
    reel.times_s().map(move |time_s| {
        let mut picture_of = |setting| stage.scene(setting, Scene::new).picture(time_s, &reel.treatment);
        let [before, now, after] = [-FRAME_S, 0.0, FRAME_S].map(|by_s| reel.setting_at(time_s + by_s));
        let mut picture = picture_of(before);
        if after != before {
            let (later, share) = (picture_of(after), if now == after { 0.75 } else { 0.25 });
            picture = from_fn(|y| from_fn(|x| picture[y][x] + share * (later[y][x] - picture[y][x])));
        }
        finish(&mut picture, &reel.treatment, &mut random);
        picture
    })
}

/// From a picture of the scene to grey levels of the copy.
fn finish(picture: &mut Grid, treatment: &Treatment, random: &mut Random) {
    if treatment.is_transposed {
        *picture = from_fn(|y| from_fn(|x| picture[x][y]));
    }
    if let Some(Overlay { columns, rows }) = treatment.overlay {
        for (x, y) in (rows.0..rows.1).flat_map(|y| (columns.0..columns.1).map(move |x| (x, y))) {
            let is_lettering = y > rows.0 && y + 1 < rows.1;
            picture[y][x] = if is_lettering { 0.4 + 0.1 * NOISE[y * SIDE + x] } else { 0.15 };
        }
    }
    let (noise, treatment) = (&NOISE[random.below(NOISE.len() - SIDE * SIDE)..], *treatment);
    vectorized(
        #[inline(always)]
        || {
            for (pixel, noise) in picture.as_flattened_mut().iter_mut().zip(noise) {
                *pixel = (255.0 * treatment.tone(*pixel) + treatment.noise_levels * noise).clamp(0.0, 255.0);
            }
        },
    );
}

impl Motion {
    fn new(pan_per_s: f32, sway: f32, random: &mut Random) -> Motion {
        let (pan_per_s, sway) = (pan_per_s * random.normal(), random.log_normal(sway, 0.5));
        Motion { pan_per_s, sway, path: Wander::new(0.28, random) }
    }

    fn swayed(&self, time_s: f32) -> f32 {
        self.sway * self.path.at(time_s)
    }

    fn at(&self, time_s: f32) -> f32 {
        self.pan_per_s * time_s + self.swayed(time_s)
    }
}

impl Scene {
    fn new(Setting { key, pace, .. }: Setting) -> Scene {
        let random = &mut Random::new("scene", &[key]);
        let camera = if random.chance(MOVING_CAMERA_SHARE) { random.log_normal(1.0, 0.7) } else { 0.0 };
        let composition = random.chance(COMPOSED_SHARE).then(|| {
            let shared = &mut Random::new("composition", &[random.early(COMPOSITIONS) as u64]);
            let field = Field::new([shared.between(0.6, 1.0), shared.between(0.0, 0.8)], shared);
            let place = [(); 2].map(|()| {
                let len = 1.0 + 2.0 * COMPOSITION_PLAY * random.normal();
                Extent { start: (1.0 - len) / 2.0 + COMPOSITION_PLAY * random.normal(), len }
            });
            let share = MAX_COMPOSITION_SHARE * random.unit().sqrt();
            (field.with_other_detail(COMPOSITION_CYCLES, random), (share / (1.0 - share)).sqrt(), place)
        });
        Scene {
            pace,
            clock: Wander::new(0.15, random),
            background: Field::new([random.between(0.0, 0.5), 0.0], random),
            camera: [1.0, 0.6]
                .map(|axis| Motion::new(axis * camera * PAN_PER_S, axis * camera * SWAY, random)),
            composition,
            subject: Field::new([0.0; 2], random),
            subject_centre: [(); 2].map(|()| 0.5 + 0.15 * random.normal()),
            subject_reach: random.log_normal(SUBJECT_REACH, 0.45),
            roam: [(); 2].map(|()| Motion::new(0.0, SUBJECT_ROAM, random)),
            churn: Motion::new(CHURN_PER_S, GESTURE, random),
            brightness: (0.45 + 0.16 * random.normal()).clamp(0.08, 0.92),
            contrast: random.log_normal(0.2, 0.4),
        }
    }

    /// Grey levels from 0 to 1.
    fn picture(&self, time_s: f32, treatment: &Treatment) -> Grid {
        let own_time = |time_s: f32| self.pace * (time_s + 0.7 * self.clock.at(time_s));
        let (now, next) = (own_time(time_s), own_time(time_s + FRAME_S * treatment.speed));
        let sights = |offset: &dyn Fn(usize, f32) -> f32| {
            from_fn(|axis| {
                let (Extent { start, len }, moved) = (treatment.crop[axis], offset(axis, now));
                let step = offset(axis, next) - moved;
                Sight { extent: Extent { start: start + moved, len }, blur: treatment.blur, step }
            })
        };
        let back = self.background.picture(sights(&|axis, time_s| self.camera[axis].at(time_s)), 0.0);
        let (shared, weight) = self.composition.as_ref().map_or((back, 0.0), |(field, weight, place)| {
            let mut sights = sights(&|axis, time_s| self.camera[axis].swayed(time_s));
            for (Sight { extent, .. }, place) in sights.iter_mut().zip(place) {
                *extent =
                    Extent { start: place.start + extent.start * place.len, len: extent.len * place.len };
            }
            (field.picture(sights, 0.0), *weight)
        });
        let sights = sights(&|axis, time_s| self.camera[axis].swayed(time_s) + self.roam[axis].at(time_s));
        let mut picture = self.subject.picture(sights, self.churn.at(now));
        let [across, down] = [0, 1].map(|axis| self.subject_cover(axis, sights[axis].extent));
        let (brightness, contrast) = (self.brightness, self.contrast / (1.0 + weight * weight).sqrt());
        vectorized(
            #[inline(always)]
            || {
                for (y, row) in picture.iter_mut().enumerate() {
                    let front = *row;
                    fill(row, |x| {
                        let own = back[y][x] + across[x] * down[y] * (front[x] - back[y][x]);
                        (brightness + contrast * (own + weight * shared[y][x])).clamp(0.0, 1.0)
                    });
                }
            },
        );
        picture
    }

    /// How much of each pixel along an axis the subject covers.
    fn subject_cover(&self, axis: usize, Extent { start, len }: Extent) -> [f32; SIDE] {
        from_fn(|pixel| {
            let away = (start + len * (pixel as f32 + 0.5) / SIDE as f32 - self.subject_centre[axis]).abs();
            (3.0 * (1.0 - away / self.subject_reach)).clamp(0.0, 1.0)
        })
    }
}
