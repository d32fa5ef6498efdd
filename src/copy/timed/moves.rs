//! The evidence that lies in two traces making the same moves.

use super::trace::square;
use crate::points::Floats;

/// Real moves are alike by chance more often than their spread suggests, so no more directions are credited.
const MAX_DIRECTIONS: f32 = 16.0;
/// Moves that agree better than this count no more, since rounded numbers can agree exactly by chance.
const MAX_AGREEMENT: f32 = 0.98;
/// A stretch is cut into at most this many moves, which bounds the cost.
const MAX_MOVES: usize = 64;
/// With fewer moves, nothing shows how alike they are among themselves.
const MIN_MOVES: usize = 2;

/// Minus the logarithm of the chance that unrelated traces move as much alike as these runs of points do.
///
/// Noise hides short moves, so longer ones are tried too.
pub(super) fn evidence(runs: &[Floats; 2]) -> f32 {
    let count = runs[0].point_count();
    let strides = std::iter::successors(Some(count.div_ceil(MAX_MOVES)), |stride| Some(2 * stride));
    let pair = |row: usize| runs.each_ref().map(|run| run.point(row));
    let of_stride = |stride: usize| {
        let moves =
            (stride..count).step_by(stride).filter_map(|to| Move::between(pair(to - stride), pair(to)));
        evidence_of(&Vec::from_iter(moves))
    };
    strides.take_while(|stride| MIN_MOVES * stride < count).map(of_stride).fold(0.0, f32::max)
}

/// What both traces do from one pair of points to another.
struct Move {
    /// Each of length 1.
    directions: [Vec<f32>; 2],
    /// 1 for equal moves, 0 for ones at right angles or of very unlike lengths, and −1 for opposite ones.
    agreement: f32,
}

impl Move {
    /// `None` if either trace stays where it is.
    fn between(from: [&[f32]; 2], to: [&[f32]; 2]) -> Option<Move> {
        let [a, b] = [0, 1].map(|side| square(from[side], to[side]).sqrt());
        if !(a.is_normal() && b.is_normal()) {
            return None;
        }
        let directions = [(0, a), (1, b)].map(|(side, length)| {
            Vec::from_iter(from[side].iter().zip(to[side]).map(|(from, to)| (to - from) / length))
        });
        let agreement = cosine(&directions[0], &directions[1]) * 2.0 / (a / b + b / a);
        Some(Move { directions, agreement: agreement.clamp(-MAX_AGREEMENT, MAX_AGREEMENT) })
    }
}

/// Among unrelated moves in d directions, (1 − d) ln(1 − agreement²) is about the square of a standard score.
/// The scores are added up, with Bartlett's correction for moves that follow from each other.
fn evidence_of(moves: &[Move]) -> f32 {
    let score = |it: &Move| (-(-it.agreement.powi(2)).ln_1p()).sqrt().copysign(it.agreement);
    let (sum, count): (f32, _) = (moves.iter().map(score).sum(), moves.len() as f32);
    if moves.len() < MIN_MOVES || sum <= 0.0 {
        return 0.0;
    }
    let (mut variance, mut squared_cosines) = (count, [0.0f32; 2]);
    for lag in 1..moves.len() {
        let [a, b] = [0, 1].map(|side| {
            let pairs = moves.iter().zip(&moves[lag..]);
            let cosines = pairs.map(|(a, b)| cosine(&a.directions[side], &b.directions[side]));
            cosines.inspect(|cosine| squared_cosines[side] += cosine * cosine).sum::<f32>()
        });
        variance += 2.0 * (a * b).max(0.0) / (moves.len() - lag) as f32;
    }
    // Random vectors in d directions have a mean squared cosine of 1/d.
    let directions = count * (count - 1.0) / 2.0 / squared_cosines[0].max(squared_cosines[1]);
    let most = MAX_DIRECTIONS.min(moves[0].directions[0].len() as f32);
    (directions.clamp(1.0, most) - 1.0) * sum * sum / variance / 2.0
}

/// Of two vectors of length 1.
fn cosine(a: &[f32], b: &[f32]) -> f32 {
    1.0 - square(a, b) / 2.0
}
