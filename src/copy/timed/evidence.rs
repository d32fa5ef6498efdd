//! The evidence that two runs of points are side by side by no chance.

use super::trace::square;
use super::{Background, moves};
use crate::points::Floats;

/// The evidence of a match, as minus the logarithm of a chance: a search tries some billions of lines.
pub(super) const MATCH_EVIDENCE: f32 = 25.0;
/// What it counts for when one trace follows the other for the width of the gap between them, or more.
const EVIDENCE_PER_TURN: f32 = 1.5;
/// With their means taken away, copies correlate at least this well. Other moments of one scene do not.
const MIN_CORRELATION: f64 = 0.3;
/// A crop or a frame turns a model's vectors, which lowers that, while their moves still agree with this much evidence.
/// Chance gives it one time in twenty, and then only to stretches that are near already.
const MIN_MOVES_EVIDENCE: f32 = 3.0;
/// Stretches within this share of the usual squared distance match even if nothing in them moves.
const STILL_SHARE: f32 = 0.02;

/// How unlikely it is that the runs are this near at all, and that they then keep together as they do.
/// They have as many points each.
pub(super) fn evidence(runs: &[Floats; 2], background: Background) -> f32 {
    let (means, count) = (runs.each_ref().map(Floats::mean), runs[0].point_count());
    let (mut aa, mut bb, mut ab) = (0.0, 0.0, 0.0);
    for row in 0..count {
        let centred = |side: usize| {
            runs[side].point(row).iter().zip(&means[side]).map(|(&it, mean)| f64::from(it) - mean)
        };
        for (a, b) in centred(0).zip(centred(1)) {
            (aa, bb, ab) = (aa + a * a, bb + b * b, ab + a * b);
        }
    }
    // An edit shifts all of a copy's points alike, so the gap that counts for motion is without that shift.
    let gap = (((aa + bb - 2.0 * ab) / count as f64) as f32).max(background.same());
    let shift: f64 = means[0].iter().zip(&means[1]).map(|(a, b)| (a - b) * (a - b)).sum();
    let apart = gap + shift as f32;

    // Two pairs fit any line of the right speed and shift.
    let of_turns =
        EVIDENCE_PER_TURN * turns(&runs[0], gap).min(turns(&runs[1], gap)).saturating_sub(2) as f32;
    // Each trace holds so many times fewer still runs than points, that could meet by chance.
    let of_length = 2.0 * (count as f32).ln();
    // The three tell of one thing, so only the greatest counts.
    let of_moves = moves::evidence(runs);
    let evidence = background.surprise(apart) + of_length.max(of_turns).max(of_moves);
    let is_one_moment = (count > 2 && ab > MIN_CORRELATION * (aa * bb).sqrt())
        || of_moves >= MIN_MOVES_EVIDENCE
        || apart <= STILL_SHARE * background.usual;
    // Mere likeness stays far from a match, but keeps its order for a list of near misses.
    if is_one_moment { evidence } else { MATCH_EVIDENCE / 2.0 * evidence / (evidence + MATCH_EVIDENCE) }
}

/// How often the run gets twice the root of `gap` away, both from where it last did and from where it was then
/// heading. A smooth curve that merely goes on is no news.
fn turns(run: &Floats, gap: f32) -> usize {
    let (mut before, mut last, mut count) = (0, 0, 0);
    for (row, point) in run.points().enumerate() {
        let ahead = (row - last) as f32 / (last - before).max(1) as f32;
        let heading =
            run.point(before).iter().zip(run.point(last)).map(|(from, to)| to + (to - from) * ahead);
        if square(run.point(last), point).min(square(&Vec::from_iter(heading), point)) > 4.0 * gap {
            (before, last, count) = (last, row, count + 1);
        }
    }
    count
}
