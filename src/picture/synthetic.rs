//! Seeded footage for tests, made without a decoder.

use std::sync::Arc;

use super::affine::Region;
use super::builder::{FRAMES_PER_SECOND, VideoBuilder};
use super::sample::FRAME_SIDE;
use super::video::{Video, VideoFacts};
use crate::points::ContentHash;

/// A grey level for each place (0 to 1 on both axes) and time.
#[derive(Clone)]
pub(crate) struct Clip {
    seconds: f32,
    grey: Arc<dyn Fn(f32, f32, f32) -> f32 + Send + Sync>,
}

impl Clip {
    pub(crate) fn new(seconds: f32, grey: impl Fn(f32, f32, f32) -> f32 + Send + Sync + 'static) -> Clip {
        Clip { seconds, grey: Arc::new(grey) }
    }

    /// Clouds that keep changing, and never repeat or resemble another seed's.
    pub(crate) fn moving(seed: u32, seconds: f32) -> Clip {
        Clip::new(seconds, move |x, y, t| {
            128.0 + 70.0 * noise(seed, x * 6.0, y * 6.0, t * 0.6) + 40.0 * noise(!seed, x * 13.0, y * 13.0, t)
        })
    }

    pub(crate) fn still(seed: u32, seconds: f32) -> Clip {
        Clip { seconds, ..Clip::moving(seed, seconds).edited(|grey, x, y, _| grey(x, y, 0.0)) }
    }

    pub(crate) fn black(seconds: f32) -> Clip {
        Clip::new(seconds, |_, _, _| 0.0)
    }

    /// Any edit that keeps the length, given this clip's grey levels.
    pub(crate) fn edited(
        &self,
        edit: impl Fn(&dyn Fn(f32, f32, f32) -> f32, f32, f32, f32) -> f32 + Send + Sync + 'static,
    ) -> Clip {
        let grey = Arc::clone(&self.grey);
        Clip::new(self.seconds, move |x, y, t| edit(&*grey, x, y, t))
    }

    pub(crate) fn excerpt(&self, start_s: f32, seconds: f32) -> Clip {
        Clip { seconds, ..self.edited(move |grey, x, y, t| grey(x, y, start_s + t)) }
    }

    pub(crate) fn faster(&self, speed: f32) -> Clip {
        Clip { seconds: self.seconds / speed, ..self.edited(move |grey, x, y, t| grey(x, y, t * speed)) }
    }

    pub(crate) fn then(&self, next: &Clip) -> Clip {
        let (cut_s, after) = (self.seconds, Arc::clone(&next.grey));
        let joined =
            self.edited(move |grey, x, y, t| if t < cut_s { grey(x, y, t) } else { after(x, y, t - cut_s) });
        Clip { seconds: cut_s + next.seconds, ..joined }
    }

    pub(crate) fn seconds(&self) -> f32 {
        self.seconds
    }

    /// This clip with `share` of another blended in.
    pub(crate) fn mixed(&self, other: &Clip, share: f32) -> Clip {
        let other = Arc::clone(&other.grey);
        self.edited(move |grey, x, y, t| grey(x, y, t) * (1.0 - share) + other(x, y, t) * share)
    }

    pub(crate) fn mirrored(&self) -> Clip {
        self.edited(|grey, x, y, t| grey(1.0 - x, y, t))
    }

    /// A plain copy with other bytes: each number gives other faint noise.
    pub(crate) fn copy(&self, number: u32) -> Clip {
        self.edited(move |grey, x, y, t| {
            grey(x, y, t) + 2.0 * lattice(number, (x * 128.0) as i32, (y * 128.0) as i32, (t * 6.0) as i32)
        })
    }

    pub(crate) fn cropped(&self, region: Region) -> Clip {
        self.edited(move |grey, x, y, t| {
            let [x, y] = region.map().apply(x, y);
            grey(x, y, t)
        })
    }

    /// This clip, shrunk into a region of `backdrop`.
    pub(crate) fn inside(&self, backdrop: &Clip, region: Region) -> Clip {
        let (backdrop, inward) = (Arc::clone(&backdrop.grey), region.map().inverse());
        self.edited(move |grey, x, y, t| match inward.apply(x, y) {
            [u @ 0.0..1.0, v @ 0.0..1.0] => grey(u, v, t),
            _ => backdrop(x, y, t),
        })
    }

    /// The hash is that of the frames, so equal clips are one content.
    pub(crate) fn video(&self) -> Video {
        let (mut builder, mut hasher) = (VideoBuilder::new(), blake3::Hasher::new());
        let place = |pixel: usize| (pixel as f32 + 0.5) / FRAME_SIDE as f32;
        for number in 0..(self.seconds * FRAMES_PER_SECOND as f32).round().max(1.0) as usize {
            let time = number as f32 / FRAMES_PER_SECOND as f32;
            let frame = std::array::from_fn(|at| {
                (self.grey)(place(at % FRAME_SIDE), place(at / FRAME_SIDE), time) as u8
            });
            hasher.update(&frame);
            builder.push(&frame);
        }
        let facts = VideoFacts {
            hash: ContentHash::of(hasher.finalize().as_bytes()),
            size_bytes: (self.seconds * 100_000.0) as u64,
            width: 640,
            height: 480,
            seconds: self.seconds,
            frame_rate: 25.0,
            codec: "h264".into(),
            has_sound: false,
            partial: false,
        };
        builder.finish(facts).unwrap()
    }
}

/// Smooth noise from -1 to 1, with features about one unit apart.
fn noise(seed: u32, x: f32, y: f32, t: f32) -> f32 {
    let split = |at: f32| {
        let cell = (at + 64.0) as i32;
        let part = at + 64.0 - cell as f32;
        (cell, part * part * (3.0 - 2.0 * part))
    };
    let ((x, across), (y, down), (t, on)) = (split(x), split(y), split(t));
    let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
    let line = |y, t| mix(lattice(seed, x, y, t), lattice(seed, x + 1, y, t), across);
    let sheet = |t| mix(line(y, t), line(y + 1, t), down);
    mix(sheet(t), sheet(t + 1), on)
}

fn lattice(seed: u32, x: i32, y: i32, t: i32) -> f32 {
    let key = u64::from(seed) << 32 ^ (t as u64) << 16 ^ (y as u64) << 8 ^ x as u64;
    let mixed = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as i32 as f32 / i32::MAX as f32
}
