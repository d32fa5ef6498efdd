//! Summaries by content id, in memory that grows with what is kept and not with the store.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::measure::Prepared;

/// The bits of an id that each level takes, from the root down. The last pages are small, since a search in a
/// large store may keep one summary in each.
const LEVEL_BITS: [u32; 4] = [9, 9, 9, 5];

/// What a summary's boxes and the allocator add to its own size.
const OVERHEAD_BYTES: usize = 64;

type Page<T> = OnceLock<Slots<T>>;
type Slots<T> = Box<[OnceLock<T>]>;

/// It only grows, so reading takes no lock. To forget is to start another.
#[derive(Default)]
pub(super) struct Rack {
    root: Page<Slots<Slots<Slots<Prepared>>>>,
    held_bytes: AtomicUsize,
    is_retired: AtomicBool,
}

impl Rack {
    pub(super) fn get(&self, number: u32) -> Option<&Prepared> {
        let [a, b, c, d] = path(number);
        self.root.get()?[a].get()?[b].get()?[c].get()?[d].get()
    }

    pub(super) fn put(&self, number: u32, prepared: Prepared, size_bytes: usize) -> &Prepared {
        let [a, b, c, d] = path(number);
        let page = self.open(&self.open(&self.root, 0)[a], 1);
        self.open(&self.open(&page[b], 2)[c], 3)[d].get_or_init(|| {
            self.held_bytes.fetch_add(size_bytes + OVERHEAD_BYTES, Relaxed);
            prepared
        })
    }

    pub(super) fn held_bytes(&self) -> usize {
        self.held_bytes.load(Relaxed)
    }

    /// Asks later searches to start another rack. This one goes with the last search that uses it.
    pub(super) fn retire(&self) {
        self.is_retired.store(true, Relaxed);
    }

    pub(super) fn is_retired(&self) -> bool {
        self.is_retired.load(Relaxed)
    }

    fn open<'a, T>(&self, page: &'a Page<T>, level: usize) -> &'a [OnceLock<T>] {
        page.get_or_init(|| {
            let len = 1 << LEVEL_BITS[level];
            self.held_bytes.fetch_add(len * size_of::<OnceLock<T>>(), Relaxed);
            (0..len).map(|_| OnceLock::new()).collect()
        })
    }
}

fn path(number: u32) -> [usize; 4] {
    let mut bits_left = u32::BITS;
    LEVEL_BITS.map(|bits| {
        bits_left -= bits;
        (number >> bits_left) as usize & ((1 << bits) - 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Comparer, Measure, PointSet};

    #[test]
    fn ids_that_differ_in_any_bit_have_their_own_slots_and_take_little_room() {
        let sets = Vec::from_iter((0..32).map(|bit| PointSet::from_rows(&[[bit as f32]]).unwrap()));
        let (comparer, rack) = (Comparer::new(Measure::Sliced, &sets).unwrap(), Rack::default());
        let summary = |bit: usize| comparer.prepare(&sets[bit]).unwrap();
        (0..32).for_each(|bit| _ = rack.put(1 << bit, summary(bit), 0));
        assert!((0..32).all(|bit| comparer.distance(rack.get(1 << bit).unwrap(), &summary(bit)) == 0.0));
        assert!(rack.get(0).is_none() && rack.get(u32::MAX).is_none() && rack.held_bytes() < 1 << 20);
    }
}
