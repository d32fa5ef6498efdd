//! Where in the kept file to look for each moment of the copy.

use crate::copy::{Comparison, Segment, Transform};

/// How far from its predicted time a moment is looked for. A segment's ends are known to a third of a
/// second each, and sound can be a few tenths off its picture.
pub(super) const REACH_S: f64 = 0.8;

/// How long before its start a segment may already apply.
const EARLY_S: f64 = 2.0;

/// The segments of a match, taken in the copy's order. Each one reaches on until it fails, so the
/// moments that no segment covers are looked for too.
#[derive(Clone)]
pub(super) struct Route {
    current: Segment,
    /// The next one last.
    ahead: Vec<Segment>,
}

impl Route {
    /// `comparison` must be a match.
    pub(super) fn new(comparison: &Comparison) -> Route {
        let mut ahead = comparison.segments().to_vec();
        ahead.sort_by(|a, b| b.query.start_s.total_cmp(&a.query.start_s));
        Route { current: ahead.pop().expect("a match has a segment"), ahead }
    }

    pub(super) fn transform(&self) -> Transform {
        self.current.transform
    }

    /// The time in the kept file for a time in the copy.
    pub(super) fn kept_s(&self, copy_s: f64) -> f64 {
        let Segment { query, item, .. } = self.current;
        let within_s = copy_s.clamp(query.start_s.into(), query.end_s.into());
        let share = (within_s - f64::from(query.start_s)) / f64::from(query.seconds()).max(f64::EPSILON);
        // The speed of a short segment is too rough to carry beyond it.
        f64::from(item.start_s) + share * f64::from(item.seconds()) + (copy_s - within_s)
    }

    /// Moves on to the next segment, if that may apply at this time.
    pub(super) fn advance(&mut self, copy_s: f64) -> bool {
        let next = self.ahead.pop_if(|next| f64::from(next.query.start_s) - EARLY_S <= copy_s);
        next.map(|next| self.current = next).is_some()
    }
}
