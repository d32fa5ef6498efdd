//! Points of two traces that run side by side.

use super::evidence::{MATCH_EVIDENCE, evidence};
use super::{Background, Trace};
use crate::align::Span;
use crate::copy::{Segment, Transform};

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
        Stretch { evidence: evidence_of(&pairs, traces, background), pairs, step_s }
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
            [tail, &[tail, &next.pairs].concat()].map(|it| evidence_of(it, traces, background));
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

fn evidence_of(pairs: &[[usize; 2]], traces: [&Trace; 2], background: Background) -> f32 {
    let run = |side: usize| traces[side].cloud.points().select(pairs.iter().map(|pair| pair[side]));
    evidence(&[run(0), run(1)], background)
}
