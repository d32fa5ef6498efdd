//! The lossy coding of a run of thumbnails: round, subtract neighbours, deflate.

use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params,
};
use miniz_oxide::inflate::decompress_slice_iter_to_slice;

use super::plane::{Plane, SIDE, Thumbnail};

const PIXELS: usize = SIDE * SIDE;

/// A filter is a set of these neighbours, each subtracted in turn.
const EARLIER: u8 = 1;
const ABOVE: u8 = 2;
const BEFORE: u8 = 4;

/// Coarser rounding than this would show in the fine detail that verdicts rest on.
const MAX_STEP: u8 = 8;

/// A pixel keeps its level until it is this many steps off, so that still ones do not flicker.
const STEADY_STEPS: f32 = 0.7;

/// A run of thumbnails whose grey levels are multiples of `step`.
pub(super) struct Coded {
    pub(super) step: u8,
    pub(super) bytes: Vec<u8>,
}

/// Codes at the finest step that is expected to fit the budget. Calm footage, where faint change is
/// all that tells one moment from another, is cheap to code and so keeps every level.
pub(super) fn encode(planes: &[Plane], budget_bytes_each: usize) -> Coded {
    let mut step = 1;
    let mut filtered = filter_all(planes, step);
    // Doubling the step saves at most a bit a pixel.
    loop {
        let bytes = deflate(&filtered);
        let excess_bytes = (bytes.len() / planes.len().max(1)).saturating_sub(budget_bytes_each);
        if excess_bytes == 0 || step == MAX_STEP {
            return Coded { step, bytes };
        }
        let doublings = excess_bytes * 8 / PIXELS;
        step = ((step + 1) << doublings.saturating_sub(1).min(2)).max(step << doublings.min(3)).min(MAX_STEP);
        filtered = filter_all(planes, step);
    }
}

/// `None` unless `bytes` holds exactly `count` thumbnails.
pub(super) fn decode(bytes: &[u8], step: u8, count: usize) -> Option<Vec<Thumbnail>> {
    let mut filtered = vec![0; count * (1 + PIXELS)];
    let len = decompress_slice_iter_to_slice(&mut filtered, [bytes].into_iter(), false, true).ok()?;
    if len != filtered.len() {
        return None;
    }
    let mut earlier = [0; PIXELS];
    let thumbnails = filtered.as_chunks::<{ 1 + PIXELS }>().0.iter().map(|[filter, residue @ ..]| {
        earlier = unfiltered(residue, *filter, &earlier);
        earlier.map(|level| level.saturating_mul(step))
    });
    Some(thumbnails.collect())
}

/// For each thumbnail, the filter that leaves least and then what it leaves.
fn filter_all(planes: &[Plane], step: u8) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(planes.len() * (1 + PIXELS));
    let mut earlier = [0; PIXELS];
    for plane in planes {
        let mut levels = [0; PIXELS];
        for ((level, grey), &earlier) in levels.iter_mut().zip(plane.0.as_flattened()).zip(&earlier) {
            let exact = grey / f32::from(step);
            *level =
                if (exact - f32::from(earlier)).abs() < STEADY_STEPS { earlier } else { (exact + 0.5) as u8 };
        }
        let size = |residue: Thumbnail| -> u32 {
            residue.iter().map(|&r| u32::from((r as i8).unsigned_abs())).sum()
        };
        let filters = 1..=EARLIER | ABOVE | BEFORE;
        let best = filters.min_by_key(|&filter| size(filtered(&levels, filter, &earlier))).unwrap_or(0);
        bytes.push(best);
        bytes.extend(filtered(&levels, best, &earlier));
        earlier = levels;
    }
    bytes
}

fn filtered(levels: &Thumbnail, filter: u8, earlier: &Thumbnail) -> Thumbnail {
    let subtract = |from: &mut [u8], values: &[u8]| {
        from.iter_mut().zip(values).for_each(|(a, &b)| *a = a.wrapping_sub(b));
    };
    let mut residue = *levels;
    if filter & EARLIER != 0 {
        subtract(&mut residue, earlier);
    }
    for (neighbour, distance) in [(ABOVE, SIDE), (BEFORE, 1)] {
        if filter & neighbour != 0 {
            let values = residue;
            subtract(&mut residue[distance..], &values);
        }
    }
    residue
}

fn unfiltered(residue: &Thumbnail, filter: u8, earlier: &Thumbnail) -> Thumbnail {
    let mut levels = *residue;
    for (neighbour, distance) in [(BEFORE, 1), (ABOVE, SIDE)] {
        if filter & neighbour != 0 {
            (distance..PIXELS).for_each(|at| levels[at] = levels[at].wrapping_add(levels[at - distance]));
        }
    }
    if filter & EARLIER != 0 {
        levels.iter_mut().zip(earlier).for_each(|(a, &b)| *a = a.wrapping_add(b));
    }
    levels
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    // Residues are noise between runs of zeros, so looking for longer repeats only costs time.
    let flags = create_comp_flags_from_zip_params(1, 0, CompressionStrategy::RLE as i32);
    let mut deflated = Vec::new();
    compress_to_output(&mut CompressorOxide::new(flags), bytes, TDEFLFlush::Finish, |piece| {
        deflated.extend_from_slice(piece);
        true
    });
    deflated
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::Random;

    fn noise(count: usize, levels: usize) -> Vec<Plane> {
        let mut random = Random::new(1);
        let mut plane =
            || Plane([(); SIDE].map(|()| [(); SIDE].map(|()| (255 - random.below(levels)) as f32)));
        (0..count).map(|_| plane()).collect()
    }

    #[test]
    fn every_filter_is_undone() {
        let [levels, earlier] = [7, 11].map(|factor| std::array::from_fn(|at| (at * at * factor / 5) as u8));
        for filter in 0..=EARLIER | ABOVE | BEFORE {
            assert_eq!(unfiltered(&filtered(&levels, filter, &earlier), filter, &earlier), levels);
        }
    }

    #[test]
    fn takes_a_step_that_fits_and_errs_by_less_than_one() {
        for (levels, budget, steps) in [(4, 480, 1..=1), (32, 480, 3..=8), (256, 100, 8..=8)] {
            let planes = noise(5, levels);
            let Coded { step, bytes } = encode(&planes, budget);
            assert!(steps.contains(&step) && (step == MAX_STEP || bytes.len() / 5 <= budget), "step {step}");
            for (plane, decoded) in planes.iter().zip(decode(&bytes, step, 5).unwrap()) {
                let mut errors =
                    plane.0.as_flattened().iter().zip(decoded).map(|(a, b)| (a - f32::from(b)).abs());
                assert!(errors.all(|error| error < STEADY_STEPS * f32::from(step)));
            }
        }
    }

    #[test]
    fn refuses_the_wrong_count_and_cut_off_bytes() {
        let Coded { step, bytes } = encode(&noise(3, 8), 480);
        assert!(decode(&bytes, step, 2).is_none() && decode(&bytes, step, 4).is_none());
        assert!(decode(&bytes[..bytes.len() / 2], step, 3).is_none());
    }
}
