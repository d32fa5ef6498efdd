//! Points of two traces that run side by side, and the evidence that this is no chance.

use super::trace::square;
use super::{Background, Trace};
use crate::align::Span;
use crate::copy::{Segment, Transform};

/// The evidence of a match, as minus the logarithm of a chance: a search tries some billions of lines.
const MATCH_EVIDENCE: f32 = 25.0;
/// What it counts for when one trace follows the other for the width of the gap between them, or more.
const EVIDENCE_PER_TURN: f32 = 1.5;
/// With their means taken away, copies correlate at least this well. Other moments of one scene do not.
const MIN_CORRELATION: f64 = 0.3;
/// Stretches within this share of the usual squared distance match even if nothing in them moves.
const STILL_SHARE: f32 = 0.02;
/// Two stretches are one if the second starts within this many steps of where the first would be.
const JOINING_STEPS: f32 = 3.0;

pub(super) struct Stretch {
    /// Rows of both traces, in order. There is at least one pair.
    pairs: Vec<[usize; 2]>,
    step_s: f32,
    evidence: f32,
}

impl Stretch {
    pub(super) fn new(
        pairs: Vec<[usize; 2]>,
        traces: [&Trace; 2],
        background: Background,
        step_s: f32,
    ) -> Stretch {
        Stretch { evidence: evidence(&pairs, traces, background), pairs, step_s }
    }

    pub(super) fn evidence(&self) -> f32 {
        self.evidence
    }

    /// Whether it could be a piece of a match.
    pub(super) fn is_promising(&self) -> bool {
        self.evidence >= MATCH_EVIDENCE / 2.0
    }

    pub(super) fn start(&self) -> usize {
        self.pairs[0][0]
    }

    /// Takes on `next` if that carries on where this ends, and they are better evidence together.
    pub(super) fn absorb(&mut self, next: &Stretch, traces: [&Trace; 2], background: Background) -> bool {
        let (last, first) = (self.pairs[self.pairs.len() - 1], next.pairs[0]);
        let gaps_s = [0, 1].map(|side| traces[side].times_s[first[side]] - traces[side].times_s[last[side]]);
        if gaps_s.iter().any(|gap_s| (gap_s - self.step_s).abs() > JOINING_STEPS * self.step_s) {
            return false;
        }
        // A long stretch is judged by its end, so that joining takes no longer as it grows.
        let tail = &self.pairs[self.pairs.len().saturating_sub(2 * next.pairs.len().max(32))..];
        let [before, together] =
            [tail, &[tail, &next.pairs].concat()].map(|it| evidence(it, traces, background));
        let is_one = together >= before.max(next.evidence) || before.min(next.evidence) >= MATCH_EVIDENCE;
        if is_one {
            self.evidence = (self.evidence + together - before).max(self.evidence).max(next.evidence);
            self.pairs.extend(&next.pairs);
        }
        is_one
    }

    pub(super) fn segment(&self, query: &Trace, item: &Trace) -> Segment {
        let ends = |trace: &Trace, side: usize| {
            [self.pairs[0], self.pairs[self.pairs.len() - 1]].map(|pair| trace.times_s[pair[side]])
        };
        let span = |trace: &Trace, [first, last]: [f32; 2]| Span {
            start_s: first.min(last),
            end_s: (first.max(last) + self.step_s).min(trace.span().end_s),
        };
        let (in_query, in_item) = (ends(query, 0), ends(item, 1));
        let (query_s, item_s) = (in_query[1] - in_query[0], in_item[1] - in_item[0]);
        let speed = if (query_s - item_s).abs() > self.step_s && query_s * item_s > 0.0 {
            item_s / query_s
        } else {
            1.0
        };
        let whole = [0.0, 0.0, 1.0, 1.0];
        Segment {
            query: span(query, in_query),
            item: span(item, in_item),
            score: self.evidence / (self.evidence + MATCH_EVIDENCE),
            transform: Transform {
                mirrored: false,
                degrees: 0.0,
                speed,
                query_region: whole,
                item_region: whole,
            },
        }
    }
}

/// How unlikely it is that the traces are this near at all, and that they then move together as they do.
fn evidence(pairs: &[[usize; 2]], traces: [&Trace; 2], background: Background) -> f32 {
    let point = |side: usize, pair: &[usize; 2]| traces[side].cloud.points().point(pair[side]);
    let count = pairs.len() as f64;
    let means = [0, 1].map(|side| {
        let mut mean = vec![0.0; point(side, &pairs[0]).len()];
        for pair in pairs {
            mean.iter_mut()
                .zip(point(side, pair))
                .for_each(|(mean, &number)| *mean += f64::from(number) / count);
        }
        mean
    });
    let (mut aa, mut bb, mut ab) = (0.0, 0.0, 0.0);
    for pair in pairs {
        let centred =
            |side: usize| point(side, pair).iter().zip(&means[side]).map(|(&it, mean)| f64::from(it) - mean);
        for (a, b) in centred(0).zip(centred(1)) {
            (aa, bb, ab) = (aa + a * a, bb + b * b, ab + a * b);
        }
    }
    // An edit shifts all of a copy's points alike, so the gap that counts for motion is without that shift.
    let gap = (((aa + bb - 2.0 * ab) / count) as f32).max(background.same());
    let shift: f64 = means[0].iter().zip(&means[1]).map(|(a, b)| (a - b) * (a - b)).sum();
    let apart = gap + shift as f32;

    let turns = |side: usize| {
        let mut anchor = point(side, &pairs[0]);
        let moved = pairs.iter().filter(|pair| {
            (square(anchor, point(side, pair)) > 4.0 * gap).then(|| anchor = point(side, pair)).is_some()
        });
        moved.count()
    };
    // Two pairs fit any line of the right speed and shift.
    let evidence =
        background.surprise(apart) + EVIDENCE_PER_TURN * turns(0).min(turns(1)).saturating_sub(2) as f32;
    let is_one_moment = (pairs.len() > 2 && ab > MIN_CORRELATION * (aa * bb).sqrt())
        || apart <= STILL_SHARE * background.usual;
    if is_one_moment { evidence } else { evidence.min(MATCH_EVIDENCE / 3.0) }
}
