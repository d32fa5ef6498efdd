//! Whether any small patch of the copy has detail that the kept picture lacks there.

use super::image::Image;

/// Detail is what lies between blurs of these radii. Anything finer differs with the scaler.
const FINE_RADIUS: f32 = 1.8;
const COARSE_RADIUS: f32 = 5.0;

/// Patches are two of these wide, about a letter, and start at each.
const PATCH_STEP: usize = 4;

/// A codec may get this share of a patch's detail wrong, on top of its noise.
const DISTORTION_SHARE: f32 = 0.35;

/// The kept patch may be this many times fainter than the copy's.
const MAX_GAIN: f32 = 3.0;

/// The grey levels by which a patch may be off beyond that: a little on a clean slide, where one changed
/// digit gives 2, and more in grainy footage, in proportion to how far all its patches are off.
const CLEAN_LEVELS: f32 = 1.5;
const NOISE_FACTOR: f32 = 4.0;
const MAX_LEVELS: f32 = 6.0;

/// Detail that only `kept` has costs nothing where `copy` is flat.
pub(super) fn is_kept(copy: &Image, kept: &Image) -> bool {
    let [copy, kept] = [copy, kept].map(|image| {
        image.blurred(FINE_RADIUS).zip(&image.blurred(COARSE_RADIUS), |fine, coarse| fine - coarse)
    });
    let [own, shared, theirs] = [(&copy, &copy), (&copy, &kept), (&kept, &kept)]
        .map(|(a, b)| a.zip(b, |a, b| a * b).shrunk(PATCH_STEP).blurred(1.5).pixels);
    let (mut worst, mut total, count) = (0.0_f32, 0.0, own.len() as f32);
    for ((own, shared), theirs) in own.into_iter().zip(shared).zip(theirs) {
        let gain = (shared / theirs.max(f32::EPSILON)).clamp(0.0, MAX_GAIN);
        let unexplained = (own - 2.0 * gain * shared + gain * gain * theirs).max(0.0).sqrt();
        worst = worst.max(unexplained - DISTORTION_SHARE * own.sqrt());
        total += unexplained;
    }
    worst <= (CLEAN_LEVELS + NOISE_FACTOR * total / count).min(MAX_LEVELS)
}
