//! The exact scan of items that no segment covers.

use super::list::{ListBuf, entries};
use crate::points::{CodeList, Rows};

/// Items held in memory as one list. It gives the hits that a segment would if every cell were probed.
///
/// It takes as much memory as the points, so scan a whole store as a series of tails.
#[derive(Clone)]
pub(crate) struct Tail {
    dimension: usize,
    list: ListBuf,
}

impl Tail {
    /// An empty tail for codes of `dimension` numbers.
    pub(crate) fn new(dimension: usize) -> Tail {
        Tail { dimension: dimension.max(1), list: ListBuf::new(dimension) }
    }

    pub(crate) fn push(&mut self, item: u32, points: Rows<'_>) {
        entries(points, self.dimension).flatten().for_each(|code| self.list.push(item, code));
    }

    /// Calls `hit(probe, item, dot)` for each positive dot product of at least `min_dot`.
    /// `probes` are codes end to end.
    pub(crate) fn search(&self, probes: &[i8], min_dot: i32, hit: impl FnMut(u32, u32, i32)) {
        let probes = probes.chunks_exact(self.dimension);
        let all: Vec<u32> = (0..probes.len() as u32).collect();
        self.list.view().hits(&CodeList::new(self.dimension, probes), &all, min_dot, hit);
    }
}
