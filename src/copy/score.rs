//! From evidence to a score, on one scale for all pairs of videos.
//!
//! Moving footage has to pass two tests: is it the same scene, and is it the same moment? Each gives
//! log-odds, with weights from a logistic fit to copies, unrelated look-alikes and other moments of
//! fixed views (docs/matching.md). Still footage has only its picture to go by.

use super::evidence::{BARE_CORNERS, Evidence};

/// Log-odds of this size give a score of 0.73, and a plain copy then has 0.99.
const ODDS_SCALE: f32 = 4.0;

/// Footage that changes by less than this many grey levels is still: compression alone does as much.
const STILL_LEVELS: f32 = 0.42;

/// Other text on one template leaves 3% of the picture in doubt or more, and a copy next to none.
const MAX_DOUBT: f32 = 0.02;

/// Fewer samples than this show too little change to go by.
pub(super) const MIN_SAMPLES: usize = 4;

/// What else is known about the stretch that the evidence comes from.
pub(super) struct Setting {
    /// How many of the grid's pixels one pixel of the coarser thumbnail covers.
    pub(super) grain: f32,
    pub(super) speed: f32,
    /// How many samples each video has that are not blank. The first has fewer.
    pub(super) lengths: [usize; 2],
    /// The larger of the two shares of a picture that were compared.
    pub(super) share: f32,
    /// The share of the second video's frame that was compared.
    pub(super) second_area: f32,
    /// How well the second video agrees with itself a sample later.
    pub(super) steadiness: f32,
}

/// From 0 to 1, and 0.5 where a copy is as likely as not.
pub(super) fn score(evidence: &Evidence, setting: &Setting) -> f32 {
    let moving =
        same_scene(evidence, setting).min(same_moment(evidence, setting)).min(same_strokes(evidence));
    let odds = moving.max(same_still(evidence, setting));
    1.0 / (1.0 + (-odds / ODDS_SCALE).exp())
}

/// Whether a stretch that lies on the line of a match, and next to it, belongs to it. It need not prove
/// itself, but must agree about as well, and its change must not speak against it.
pub(super) fn continues(evidence: &Evidence, matched_picture: f32) -> bool {
    // Title cards and credits flicker with compression, and differently in each copy.
    let is_calm =
        evidence.motion < STILL_LEVELS || (evidence.corners < BARE_CORNERS && evidence.picture > 0.93);
    let looks_alike = evidence.picture > matched_picture - 0.08 && evidence.doubt < MAX_DOUBT;
    let moves_alike =
        evidence.change > 0.28 && evidence.picture > 0.6 * matched_picture && same_strokes(evidence) > 0.0;
    (is_calm && looks_alike) || moves_alike
}

fn same_scene(evidence: &Evidence, setting: &Setting) -> f32 {
    /// No agreement of change makes up for less than this. The most heavily edited copies have 0.4.
    const MIN_PICTURE: f32 = 0.3;
    let change = fisher(evidence.change) * (evidence.count.clamp(2, 32) as f32 - 2.0).sqrt();
    let corners = (evidence.corners + 0.02).ln();
    // The first lines of any two rolls of credits come in alike.
    let brief_and_bare = if evidence.count < 12 && evidence.corners < BARE_CORNERS / 2.0 { 1.5 } else { 0.0 };
    let odds = 2.8 * change + 3.4 * fisher(evidence.picture) + 1.6 * corners
        - 4.0 * setting.grain.ln()
        - 5.5
        - brief_and_bare
        - luck(&setting.lengths);
    odds.min(100.0 * (evidence.picture - MIN_PICTURE))
}

/// Among the many lines through a fixed view, a short one, or one of odd speed, agrees by chance.
fn same_moment(evidence: &Evidence, setting: &Setting) -> f32 {
    let odd_speed = if (0.95..1.05).contains(&setting.speed) { 0.0 } else { 2.0 };
    // A slow line meets fewer moments of the second video than it has samples.
    let moments = evidence.count as f32 * setting.speed.min(1.0);
    6.7 * fisher(0.9 * evidence.change) * moments.min(30.0).sqrt()
        - 11.5
        - odd_speed
        - luck(&setting.lengths[..1])
}

/// Lines of text lie, appear and scroll in the same places whatever they say. So a picture must agree
/// along its lines as well as across them. And where a bare one changes in few places, and differs, its
/// change must agree as closely as a clean copy's does.
fn same_strokes(evidence: &Evidence) -> f32 {
    const SPARSE: f32 = 0.135;
    let differs = evidence.doubt > MAX_DOUBT || evidence.picture < 0.8;
    let sparse =
        if differs && evidence.spread < SPARSE { 80.0 * (evidence.change - 0.82) } else { f32::INFINITY };
    sparse.min(60.0 * (evidence.balance - 0.63))
}

fn same_still(evidence: &Evidence, setting: &Setting) -> f32 {
    /// A rich picture has room for a logo. In a bare one, a difference of that size is its whole text.
    const RICH_NEEDS: f32 = 0.88;
    const BARE_NEEDS: f32 = 0.98;
    /// A picture that agrees this well is in doubt only for its sharp edges.
    const BEYOND_DOUBT: f32 = 0.992;
    /// Footage that needs more allowance than this differs everywhere, which is no cause for doubt.
    const FAST_ALLOWANCE: f32 = 0.06;
    /// Stripes and gradients can be stretched to fit each other.
    const MIN_CORNERS: f32 = 0.02;
    /// Different videos often share a still panel, such as a channel's logo box.
    const MIN_SHARE: f32 = 0.6;
    /// Among all the details of a video, some plain shape fits one picture by chance.
    const DETAIL_AREA: f32 = 0.5;
    const DETAIL_LUCK: f32 = 6.0;
    let is_picture = setting.lengths[0] < MIN_SAMPLES;
    if !is_picture && evidence.count < MIN_SAMPLES {
        return f32::NEG_INFINITY;
    }
    // A sample of fast footage is a blend, which no single picture from it quite equals.
    let allowance = if is_picture { (0.5 * (1.0 - setting.steadiness)).min(0.2) } else { 0.0 };
    let bareness = (3.0 * (BARE_CORNERS - evidence.corners) / BARE_CORNERS).clamp(0.0, 1.0);
    let needed = RICH_NEEDS + (BARE_NEEDS - RICH_NEEDS) * bareness - allowance;
    let stillness = if is_picture { f32::INFINITY } else { 50.0 * (STILL_LEVELS - evidence.motion) };
    let undoubted = (800.0 * (MAX_DOUBT - evidence.doubt)).max(1500.0 * (evidence.picture - BEYOND_DOUBT));
    let tests = [
        (evidence.picture - needed) * 12.0 / (1.0 - needed),
        stillness,
        200.0 * (evidence.corners - MIN_CORNERS),
        if allowance > FAST_ALLOWANCE { f32::INFINITY } else { undoubted },
        50.0 * (setting.share - MIN_SHARE),
    ];
    let luck = if is_picture && setting.second_area < DETAIL_AREA { DETAIL_LUCK } else { 0.0 };
    tests.into_iter().fold(f32::INFINITY, f32::min) - luck
}

/// What the best stretch of long videos gains by chance, over that of the short clips that the weights
/// were fitted to. False matches get e times rarer with each half unit of log-odds.
fn luck(lengths: &[usize]) -> f32 {
    const FITTED_SAMPLES: f32 = 60.0;
    0.5 * lengths.iter().map(|&samples| (samples as f32 / FITTED_SAMPLES).ln()).sum::<f32>().max(0.0)
}

/// Stretches a correlation so that its steps near 1 count for more.
fn fisher(correlation: f32) -> f32 {
    correlation.clamp(-0.3, 0.985).atanh()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::copy::comparison::MATCH_SCORE;

    #[test]
    fn a_picture_of_a_detail_must_agree_more_closely_than_one_of_the_frame() {
        let matches = |picture, second_area| {
            let setting = Setting {
                grain: 1.0,
                speed: 1.0,
                lengths: [1, 30],
                share: 1.0,
                second_area,
                steadiness: 1.0,
            };
            score(&Evidence::of_one_picture(picture), &setting) >= MATCH_SCORE
        };
        assert_eq!([matches(0.92, 1.0), matches(0.92, 0.3), matches(0.96, 0.3)], [true, false, true]);
    }
}
