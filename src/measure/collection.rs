//! The sets that a measure takes its scale, seeds or weights from.

use std::cell::OnceCell;

use crate::points::{Floats, Metric};

/// A sample of the sets that will be compared. It is read only if a measure asks for it.
pub(super) struct Collection<'a> {
    metric: Metric,
    dimension: usize,
    read: &'a dyn Fn() -> Vec<Floats>,
    sets: OnceCell<Vec<Floats>>,
}

impl<'a> Collection<'a> {
    pub(super) fn new(metric: Metric, dimension: usize, read: &'a dyn Fn() -> Vec<Floats>) -> Collection<'a> {
        Collection { metric, dimension, read, sets: OnceCell::new() }
    }

    /// The distance between two points.
    pub(super) fn metric(&self) -> Metric {
        self.metric
    }

    pub(super) fn dimension(&self) -> usize {
        self.dimension
    }

    /// At least one set, in an order that depends on their contents alone. They are normalised and sampled.
    pub(super) fn sets(&self) -> &[Floats] {
        self.sets.get_or_init(self.read)
    }

    /// Whether the measure depends on the sets.
    pub(super) fn was_read(&self) -> bool {
        self.sets.get().is_some()
    }
}
