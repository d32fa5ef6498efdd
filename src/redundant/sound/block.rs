//! Whether a short stretch of sound is the same as another.

use super::spectrum::Spectrum;

/// A band below this, 70 dB under full scale, is silent.
const SILENCE: f32 = 3e-4;

/// A codec may put noise this far under the loudest band into any other: 36 dB.
const MASKED_SHARE: f32 = 0.016;

/// A codec may make a band this much louder: 3 dB.
const HEADROOM: f32 = 1.4;

/// Kept sound that is more than 40 dB quieter does not stand in for the copy's.
const MAX_GAIN: f32 = 100.0;

/// The share of the copy's sound that may rise above the kept sound. Codecs at ordinary rates stay well
/// under it, and two unrelated hisses, the hardest to tell apart, reach twice as much.
const MAX_ADDED_SHARE: f32 = 0.015;

/// The share of the kept sound that the copy may lack. With more it is another mix, such as the music
/// without the voice, or a quiet sound that only hides under a loud one.
const MAX_LOST_SHARE: f32 = 0.08;

/// The bands up to 3.3 kHz. A copy may lack the others, as any low sample rate does.
const LOW_BANDS: usize = 50;

/// Whether `copy` is silent, or is `kept` at some volume. `kept` has one more spectrum at each end, since
/// the two are lined up only to the nearest.
pub(super) fn is_same(copy: &[Spectrum], kept: &[Spectrum]) -> bool {
    let gain = gain(copy, &kept[1..]);
    let (mut added, mut lost, mut total) = (0.0, 0.0, 0.0);
    for (copy, around) in copy.iter().zip(kept.windows(3)) {
        let loudest = copy.iter().copied().fold(0.0, f32::max);
        if loudest <= SILENCE {
            continue;
        }
        let floor = SILENCE.max(loudest * MASKED_SHARE);
        for (band, &amplitude) in copy.iter().enumerate() {
            let [before, at, after] = [0, 1, 2].map(|n| gain * around[n][band]);
            let [early, late] = [before, after].map(|next| at.midpoint(next));
            added += (amplitude - HEADROOM * at.max(early).max(late) - floor).max(0.0);
            if band < LOW_BANDS {
                lost += (at.min(early).min(late) - HEADROOM * amplitude - floor).max(0.0);
            }
            total += amplitude;
        }
    }
    added <= MAX_ADDED_SHARE * total && lost <= MAX_LOST_SHARE * total
}

/// The median ratio where the kept sound is loud, so that something added does not pass for volume.
fn gain(copy: &[Spectrum], kept: &[Spectrum]) -> f32 {
    let bands = copy.as_flattened().iter().zip(kept.as_flattened()).filter(|(_, kept)| **kept > 0.0);
    // Where the copy is silent or filtered, the ratio says nothing of its volume.
    let mut ratios: Vec<(f32, f32)> = bands.map(|(copy, kept)| (copy / kept, (copy * kept).sqrt())).collect();
    ratios.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut rest = ratios.iter().map(|(_, weight)| weight).sum::<f32>() / 2.0;
    let median = ratios.iter().find(|(_, weight)| {
        rest -= weight;
        rest <= 0.0
    });
    median.map_or(0.0, |(ratio, _)| ratio.min(MAX_GAIN))
}
