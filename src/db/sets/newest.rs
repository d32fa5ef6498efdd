//! The signatures of the contents that no segment covers yet, kept from query to query.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use crate::db::segments::IndexState;
use crate::db::{Result, Snapshot};
use crate::index::{ColourQuery, SignedColours};
use crate::store::held;

/// Sixteen open blocks, and about 70 MB. More wait only when maintenance is deferred, and are signed for each query.
const MAX_KEPT: usize = 4096;

/// `None` stands for a blank content.
type Slots = Arc<[OnceLock<Option<Box<SignedColours>>>]>;

/// The generation of some slots, their model's number and their first content.
type Origin = (u32, Option<u32>, u32);

/// The slots that were used last.
#[derive(Default)]
pub(in crate::db) struct NewestCache(Mutex<Option<(Origin, Slots)>>);

impl Snapshot {
    /// Those of `numbers`, which follow the segments, that are within the query's reach.
    pub(super) fn newest_within_reach(
        &self,
        query: &ColourQuery,
        state: &IndexState,
        numbers: Range<u32>,
    ) -> Result<Vec<(u32, f32)>> {
        let end = self.committed_end()?;
        let (slots, mut found) = (self.newest_slots(state), Vec::new());
        let sign = |number| self.points_of(number).map(|set| query.sign(set).map(Box::new));
        for (place, number) in numbers.enumerate() {
            let passing;
            let signed = match slots.get(place).filter(|_| number < end) {
                Some(slot) => match slot.get() {
                    Some(kept) => kept,
                    None => sign(number).map(|signed| slot.get_or_init(|| signed))?,
                },
                None => {
                    passing = sign(number)?;
                    &passing
                }
            };
            found.extend(signed.as_ref().and_then(|signed| query.distance(signed)).map(|it| (number, it)));
        }
        Ok(found)
    }

    fn newest_slots(&self, state: &IndexState) -> Slots {
        let origin = (self.view.generation(), state.model, state.indexed());
        let mut cached = held(&self.shared.newest.0);
        cached.take_if(|(known, _)| *known != origin);
        cached.get_or_insert_with(|| (origin, (0..MAX_KEPT).map(|_| OnceLock::new()).collect())).1.clone()
    }
}
