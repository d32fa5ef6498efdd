//! Colour histograms of a frame, all in whole numbers until the last division.
//!
//! Any change to the numbers that this file gives needs a new [`VERSION`].

use super::sample::FRAME_SIDE;
use crate::points::{QUADRANTS, is_solid};

/// Ends the tag of each colour descriptor.
pub(super) const VERSION: u32 = 1;

const HUES: usize = 18;
/// Of saturation, and of value.
const STEPS: usize = 3;
const GREYS: usize = 16;
const COLOUR_BINS: usize = HUES * STEPS * STEPS;
const HSV_BINS: usize = COLOUR_BINS + GREYS;

/// A pixel whose channels lie closer than this is grey: compression alone would change its hue.
const MIN_CHROMA: usize = 16;

const PIXELS: usize = FRAME_SIDE * FRAME_SIDE;

/// The planes of red, green and blue.
pub(super) type ColourFrame = [[u8; PIXELS]; 3];

/// How pixels fall into bins.
#[derive(Clone, Copy)]
pub(super) enum Palette {
    /// A histogram for each quadrant, in reading order.
    Hsv,
    /// One histogram, of the highest bits of red, green and blue.
    Rgb { bits: [u8; 3] },
}

impl Palette {
    /// Each bin's share of its histogram's pixels.
    pub(super) fn describe(self, [reds, greens, blues]: &ColourFrame) -> Vec<f32> {
        let mut counts = vec![0_u16; self.dimension()];
        for at in 0..PIXELS {
            let pixel = [reds[at], greens[at], blues[at]].map(usize::from);
            counts[match self {
                Palette::Hsv => quadrant(at) * HSV_BINS + hsv_bin(pixel),
                Palette::Rgb { bits } => rgb_bin(pixel, bits),
            }] += 1;
        }
        counts.into_iter().map(|count| f32::from(count) / (PIXELS / self.histograms()) as f32).collect()
    }

    /// Whether each histogram has one colour only. That is so in countless unrelated frames.
    pub(super) fn is_solid(self, point: &[f32]) -> bool {
        point.chunks(self.bins()).all(is_solid)
    }

    pub(super) fn dimension(self) -> usize {
        self.histograms() * self.bins()
    }

    fn histograms(self) -> usize {
        if matches!(self, Palette::Hsv) { QUADRANTS } else { 1 }
    }

    fn bins(self) -> usize {
        match self {
            Palette::Hsv => HSV_BINS,
            Palette::Rgb { bits } => 1 << bits.iter().sum::<u8>(),
        }
    }
}

fn quadrant(at: usize) -> usize {
    2 * usize::from(at >= PIXELS / 2) + usize::from(at % FRAME_SIDE >= FRAME_SIDE / 2)
}

fn rgb_bin(pixel: [usize; 3], bits: [u8; 3]) -> usize {
    pixel.into_iter().zip(bits).fold(0, |bin, (level, bits)| bin << bits | level >> (8 - bits))
}

fn hsv_bin([red, green, blue]: [usize; 3]) -> usize {
    let value = red.max(green).max(blue);
    let chroma = value - red.min(green).min(blue);
    if chroma < MIN_CHROMA {
        return COLOUR_BINS + value * GREYS / 256;
    }
    // In sixths of the circle, times the chroma.
    let angle = match value {
        _ if value == red => 6 * chroma + green - blue,
        _ if value == green => 2 * chroma + blue - red,
        _ => 4 * chroma + red - green,
    };
    // Rounded, so that the pure colours lie in the middle of a bin and not on an edge.
    let hue = (angle * HUES + 3 * chroma) / (6 * chroma) % HUES;
    (hue * STEPS + chroma * STEPS / (value + 1)) * STEPS + value * STEPS / 256
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;
    use crate::{ContentHash, Descriptor};

    #[test]
    fn colours_fall_into_their_bins() {
        let hues = [[255, 0, 9], [255, 255, 0], [0, 255, 0], [0, 255, 255], [0, 0, 255], [255, 0, 255]];
        assert_eq!(hues.map(hsv_bin), [0, 3, 6, 9, 12, 15].map(|hue| hue * 9 + 8));
        assert_eq!([[60, 0, 0], [255, 200, 200], [128, 64, 64]].map(hsv_bin), [6, 2, 4]);
        assert_eq!([[0, 0, 0], [120, 130, 125], [255; 3]].map(hsv_bin), [162, 170, 177]);
        assert_eq!(rgb_bin([255, 64, 127], [2, 2, 1]), 0b11010);
    }

    #[test]
    fn quadrants_come_in_reading_order() {
        let frame = [from_fn(|at| (at / FRAME_SIDE / 64 * 128 + at % FRAME_SIDE / 64 * 64) as u8); 3];
        let point = Palette::Hsv.describe(&frame);
        assert_eq!([0, 1, 2, 3].map(|n| point[n * HSV_BINS + COLOUR_BINS + 4 * n]), [1.0; 4]);
    }

    /// If this fails, stored points no longer mean what new ones do: raise the version.
    #[test]
    fn the_descriptors_are_pinned() {
        let frame = [3, 7, 11].map(|step| from_fn(|at| (at * step / 5 + at / FRAME_SIDE * step) as u8));
        let pin = |descriptor: &Descriptor| {
            let point = descriptor.palette()?.describe(&frame);
            let hash = ContentHash::of(bytemuck::cast_slice(&point)).to_string();
            Some(format!("{} {} {}", descriptor.space(), descriptor.frames_per_second(), &hash[..8]))
        };
        assert_eq!(
            Vec::from_iter(Descriptor::ALL.iter().filter_map(pin)),
            [
                "hsv712/1 (712 x f32, l1-no-dominant) 3 63d27aef",
                "rgb8/1 (8 x f32, l2) 25 0ac78df2",
                "rgb16/1 (16 x f32, l2) 25 6aacbf59",
                "rgb32/1 (32 x f32, l2) 25 74f8055e",
                "rgb64/1 (64 x f32, l2) 25 950d98a5"
            ]
        );
    }
}
