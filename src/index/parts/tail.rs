//! The exact scan of items that no segment covers.

use std::ops::Range;

use super::entries::listed_codes;
use super::lists::Labelled;
use crate::points::{CutCode, Rows, Sheaf, Sink, Sweep};

/// Consecutive items, held in memory as one list. It gives the hits that a segment would if every cell were visited.
#[derive(Clone)]
pub(crate) struct Tail {
    first_item: u32,
    /// The first row of each item; then the count of all.
    starts: Vec<usize>,
    sheaves: Vec<Sheaf>,
}

impl Tail {
    pub(crate) fn starting_at(first_item: u32) -> Tail {
        Tail { first_item, starts: vec![0], sheaves: Vec::new() }
    }

    pub(crate) fn items(&self) -> Range<u32> {
        self.first_item..self.first_item + self.starts.len() as u32 - 1
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.starts[self.items().len()]
    }

    pub(crate) fn push(&mut self, points: Rows<'_>) {
        let (label, mut row) = (self.items().len() as u32, self.entry_count());
        for code in listed_codes(points) {
            Sheaf::put(&mut self.sheaves, row, &CutCode::new(code, label));
            row += 1;
        }
        self.starts.push(row);
    }

    /// Gives the sink the hits among the items before `end`. Returns the number of pairs that were compared.
    pub(crate) fn search(&self, probes: Sweep<'_>, end: u32, sink: &mut impl Sink) -> usize {
        let items = self.first_item..end.clamp(self.first_item, self.items().end);
        let rows = self.starts[items.len()];
        probes.hits(&self.sheaves, 0..rows, &mut Labelled { items, has_strays: false, sink });
        rows * probes.chosen.len()
    }
}
