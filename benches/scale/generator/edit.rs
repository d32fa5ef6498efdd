//! What is done to a copy.

use simdb::internals::SIDE;

use super::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Noise, blur and a shift of up to one sample in time. Often also gamma, brightness, a logo or caption, or a
    /// crop of up to 10%.
    Mild,
    /// The same without that crop, and one of: a crop of 15 to 30%, centred or anywhere; a mirror; a quarter turn;
    /// a speed of 0.8 or of 1.25 to 1.5.
    Hard,
}

/// A part of the frame along one axis, in frame widths. A negative length mirrors it.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) start: f32,
    pub(super) len: f32,
}

/// A box that lies over the picture, in pixels of a thumbnail.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Overlay {
    pub(super) columns: (usize, usize),
    pub(super) rows: (usize, usize),
}

impl Overlay {
    /// Quadrants are in reading order.
    pub(super) fn share_of_quadrant(self, quadrant: usize) -> f32 {
        const HALF: usize = SIDE / 2;
        let within = |(start, end): (usize, usize), half: usize| {
            end.min((half + 1) * HALF).saturating_sub(start.max(half * HALF)) as f32 / HALF as f32
        };
        within(self.columns, quadrant % 2) * within(self.rows, quadrant / 2)
    }
}

const LOGO: Overlay = Overlay { columns: (1, 6), rows: (1, 6) };
const CAPTION: Overlay = Overlay { columns: (0, SIDE), rows: (25, 31) };

/// One draw of an [`Edit`].
#[derive(Clone, Copy)]
pub(super) struct Treatment {
    /// Across and down.
    pub(super) crop: [Extent; 2],
    pub(super) is_transposed: bool,
    pub(super) speed: f32,
    pub(super) delay_s: f32,
    /// In frame widths.
    pub(super) blur: f32,
    pub(super) noise_levels: f32,
    /// Middle greys rise by half this share of themselves.
    pub(super) gamma: f32,
    pub(super) gain: f32,
    pub(super) saturation: f32,
    pub(super) overlay: Option<Overlay>,
    /// For the noise.
    pub(super) key: u64,
}

impl Treatment {
    pub(super) const NONE: Treatment = Treatment {
        crop: [Extent { start: 0.0, len: 1.0 }; 2],
        is_transposed: false,
        speed: 1.0,
        delay_s: 0.0,
        blur: 0.0,
        noise_levels: 0.15,
        gamma: 0.0,
        gain: 1.0,
        saturation: 1.0,
        overlay: None,
        key: 0,
    };

    pub(super) fn draw(edit: Edit, random: &mut Random) -> Treatment {
        let mut sometimes = |share: f32, reach: f32| {
            if random.chance(share) { random.between(-reach, reach) } else { 0.0 }
        };
        let mut treatment = Treatment {
            gamma: sometimes(0.3, 0.4),
            gain: 1.0 + sometimes(0.4, 0.2),
            saturation: 1.0 + sometimes(0.3, 0.2),
            delay_s: sometimes(0.5, 1.0 / 3.0).abs(),
            blur: random.between(0.0, 0.02),
            noise_levels: random.between(0.3, 1.2),
            overlay: [None, Some(LOGO), Some(CAPTION)][random.weighted(&[0.75, 0.15, 0.1])],
            key: random.key(),
            ..Treatment::NONE
        };
        match (edit, random.below(5)) {
            (Edit::Mild, 0) => treatment.crop = crop(random.between(0.0, 0.1), 0.25, random),
            (Edit::Mild, _) => {}
            (Edit::Hard, 0) => treatment.crop = crop(random.between(0.15, 0.3), 0.0, random),
            (Edit::Hard, 1) => treatment.crop = crop(random.between(0.15, 0.3), 1.0, random),
            (Edit::Hard, side @ (2 | 3)) => {
                treatment.crop[side - 2] = Extent { start: 1.0, len: -1.0 };
                treatment.is_transposed = side == 3;
            }
            (Edit::Hard, _) => {
                treatment.speed = if random.chance(0.25) { 0.8 } else { random.between(1.25, 1.5) };
            }
        }
        treatment
    }

    /// Of a grey level from 0 to 1.
    #[inline(always)]
    pub(super) fn tone(&self, level: f32) -> f32 {
        (self.gain * level * (1.0 + self.gamma * (1.0 - level))).min(1.0)
    }
}

/// Takes `share` off each axis. At a `freedom` of 0 what is left is centred, and at 1 it lies anywhere.
fn crop(share: f32, freedom: f32, random: &mut Random) -> [Extent; 2] {
    [(); 2].map(|()| Extent { start: share * (0.5 + freedom * random.between(-0.5, 0.5)), len: 1.0 - share })
}
