//! The contents that no segment covers, made ready to be scanned.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::db::{Result, Snapshot};
use crate::index::Tail;
use crate::store::held;

/// A tail takes contents until it has this many entries: more than an open block's, and few enough for the cache.
const TAIL_ENTRIES: usize = 16_384;

/// The tail that was made last, with its generation. Within one, content that is committed never changes.
#[derive(Default)]
pub(super) struct TailCache(Mutex<Option<(u32, Arc<Tail>)>>);

impl Snapshot {
    /// A tail of the first of these contents. It may go on past them.
    pub(in crate::db) fn first_tail(&self, contents: Range<u32>) -> Result<Arc<Tail>> {
        let cache = || held(&self.shared.index.tail.0);
        let generation = self.view.generation();
        let cached =
            cache().clone().filter(|(own, tail)| (*own, tail.items().start) == (generation, contents.start));
        let mut tail = cached.map_or_else(|| Tail::starting_at(contents.start).into(), |(_, tail)| tail);
        if tail.items().end < contents.end && tail.entry_count() < TAIL_ENTRIES {
            self.fill(Arc::make_mut(&mut tail), contents.end)?;
            // A writer's own content may never be committed.
            if !self.is_draft {
                *cache() = Some((generation, tail.clone()));
            }
        }
        Ok(tail)
    }

    /// Adds contents before `end` until the tail is full.
    pub(in crate::db) fn fill(&self, tail: &mut Tail, end: u32) -> Result<()> {
        while tail.items().end < end && tail.entry_count() < TAIL_ENTRIES {
            tail.push(self.points_of(tail.items().end)?);
        }
        Ok(())
    }
}
