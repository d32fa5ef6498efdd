//! Stored sets as one method has prepared them, kept from query to query.

use std::sync::{Arc, Mutex};

use super::Sample;
use super::rack::Rack;
use super::trees::Survey;
use crate::db::content::ContentId;
use crate::db::records::POINTS;
use crate::db::{Result, Snapshot};
use crate::measure::{Comparer, Method, Prepared};
use crate::points::{ContentHash, Rows};
use crate::store::held;

/// The summaries that all shelves of an open store keep together. Any more are made afresh for each comparison.
const MAX_SHELVES_BYTES: usize = 256 << 20;
/// The methods whose shelves an open store keeps.
const MAX_SHELVES: usize = 3;
/// A search through the stored trees compares few sets, so it keeps only the latest summaries: this many bytes, or
/// this part of the points' size. Those of long sets are dear to make, and small beside their points.
const MIN_LATEST_BYTES: usize = 32 << 20;
const LATEST_PART: u64 = 32;

/// The shelves that were used last, the latest at the end.
#[derive(Default)]
pub(in crate::db) struct Shelves(Mutex<Vec<Shelf>>);

/// One method's view of one snapshot. Clones share what they have prepared.
#[derive(Clone)]
pub(in crate::db) struct Shelf {
    pub(super) fitted: Arc<Fitted>,
    rack: Arc<Rack>,
    /// The rack takes no more once it holds this.
    room_bytes: usize,
    /// The contents before this are committed, so their numbers mean the same in every snapshot.
    pub(super) end: u32,
    /// With the generation, the count of all contents and of live ones tell which are live. `None` if the method
    /// was fitted to other stores too.
    census: Option<(u32, u64)>,
}

pub(super) struct Fitted {
    pub(super) method: Method,
    pub(super) comparer: Comparer,
    generation: u32,
    /// The sets that the method has learned from.
    sample: Vec<ContentHash>,
    pub(super) survey: Survey,
}

/// A summary that is on the shelf, or that there was no room for.
pub(in crate::db) enum Held<'a> {
    Kept(&'a Prepared),
    Passing(Prepared),
}

impl std::ops::Deref for Held<'_> {
    type Target = Prepared;

    fn deref(&self) -> &Prepared {
        match self {
            Held::Kept(prepared) => prepared,
            Held::Passing(prepared) => prepared,
        }
    }
}

impl Shelf {
    pub(in crate::db) fn comparer(&self) -> &Comparer {
        &self.fitted.comparer
    }

    pub(in crate::db) fn get(&self, snapshot: &Snapshot, id: ContentId) -> Result<Held<'_>> {
        let is_committed = id.0 < self.end;
        if let Some(prepared) = self.rack.get(id.0).filter(|_| is_committed) {
            return Ok(Held::Kept(prepared));
        }
        let rows = snapshot.points_of(id.0)?;
        let prepared = self.comparer().prepare_rows(rows)?;
        let size_bytes = self.comparer().size_bytes(&prepared, rows);
        Ok(if is_committed && self.rack.held_bytes() < self.room_bytes {
            Held::Kept(self.rack.put(id.0, prepared, size_bytes))
        } else {
            Held::Passing(prepared)
        })
    }

    /// This shelf for a search through the stored trees. A scan gains nothing by forgetting, but such a search does:
    /// the newest sets, which it always compares, must find room.
    pub(super) fn of_latest(&self, snapshot: &Snapshot) -> Shelf {
        let part_bytes = usize::try_from(snapshot.view.len_bytes(POINTS) / LATEST_PART).unwrap_or(usize::MAX);
        let room_bytes = part_bytes.clamp(MIN_LATEST_BYTES, MAX_SHELVES_BYTES / 2);
        if self.rack.held_bytes() >= room_bytes {
            self.rack.retire();
        }
        Shelf { room_bytes, ..self.clone() }
    }

    fn held_bytes(&self) -> usize {
        self.rack.held_bytes() + self.fitted.survey.chart_bytes()
    }
}

impl Snapshot {
    /// The shelf of a method. `example` is any set of the store's space, for an empty store to learn from.
    pub(in crate::db) fn shelf(&self, method: &Method, example: Rows<'_>) -> Result<Shelf> {
        self.shelf_among(&[self], method, example)
    }

    /// The shelf of a method that learns from all of `stores`, of which this is one.
    pub(in crate::db) fn shelf_among(
        &self,
        stores: &[&Snapshot],
        method: &Method,
        example: Rows<'_>,
    ) -> Result<Shelf> {
        let seeded = self.with_own_seeds(method)?;
        let method = seeded.as_ref().unwrap_or(method);
        let (totals, generation) = (self.totals()?, self.view.generation());
        let census = (stores.len() == 1).then_some((totals.next_content, totals.contents));
        let end = self.committed_end()?;
        let is_own = |shelf: &Shelf| shelf.fitted.generation == generation && shelf.fitted.method == *method;
        let shelves = || held(&self.shared.shelves.0);

        let mut known = shelves().iter().find(|shelf| is_own(shelf)).cloned();
        if let Some(shelf) = known.as_ref().filter(|shelf| shelf.comparer().is_fitted())
            && (self.is_draft || census.is_none() || shelf.census != census)
            && shelf.fitted.sample != Sample::of(stores)?.hashes()
        {
            known = None;
        }
        let (fitted, rack) = match known {
            Some(shelf) if shelf.rack.is_retired() => (shelf.fitted, Arc::default()),
            Some(shelf) => (shelf.fitted, shelf.rack),
            None => (Arc::new(self.fit(stores, method, example)?), Arc::default()),
        };
        // What a method learns from a batch's own sets may never be committed.
        let is_passing = fitted.comparer.is_fitted() && (self.is_draft || fitted.sample.is_empty());

        let mut shelves = shelves();
        let held_bytes = |shelves: &[Shelf]| shelves.iter().map(Shelf::held_bytes).sum::<usize>();
        if !is_passing {
            shelves.retain(|other| !is_own(other));
            while shelves.len() >= MAX_SHELVES || held_bytes(&shelves) > MAX_SHELVES_BYTES / 2 {
                shelves.remove(0);
            }
        }
        let room_bytes = MAX_SHELVES_BYTES.saturating_sub(held_bytes(&shelves));
        let shelf = Shelf { fitted, rack, room_bytes, end, census };
        shelves.extend((!is_passing).then(|| shelf.clone()));
        Ok(shelf)
    }

    fn fit(&self, stores: &[&Snapshot], method: &Method, example: Rows<'_>) -> Result<Fitted> {
        // Most methods learn nothing, and the store need not be read for them.
        let mut comparer = Comparer::fit(method, self.space(), &[example])?;
        let sample = Sample::of(if comparer.is_fitted() { stores } else { &[] })?;
        let sets = sample.rows()?;
        if !sets.is_empty() {
            comparer = Comparer::fit(method, self.space(), &sets)?;
        }
        let (method, generation) = (method.clone(), self.view.generation());
        Ok(Fitted { method, comparer, generation, sample: sample.hashes(), survey: Survey::default() })
    }
}
