//! Stored sets as one method has prepared them, kept from query to query.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::trees::Survey;
use crate::db::content::ContentId;
use crate::db::tables::HASHES;
use crate::db::{Result, Snapshot};
use crate::measure::{Comparer, Method, Prepared, SAMPLE_SETS};
use crate::points::Rows;

/// The summaries that a shelf keeps. Any more are made afresh for each comparison.
const MAX_SHELF_BYTES: usize = 256 << 20;
/// The methods whose shelves an open store keeps.
const MAX_SHELVES: usize = 3;
/// Room is made for this many contents at a time.
const PAGE_LEN: usize = 1024;

type Page = [OnceLock<Prepared>; PAGE_LEN];

/// The shelves that were used last, the latest at the end.
#[derive(Default)]
pub(in crate::db) struct Shelves(Mutex<Vec<Shelf>>);

/// One method's view of one snapshot. Clones share what they have prepared.
#[derive(Clone)]
pub(in crate::db) struct Shelf {
    pub(super) fitted: Arc<Fitted>,
    pages: Arc<[Arc<Page>]>,
    /// The contents before this are committed, so their numbers mean the same in every snapshot.
    pub(super) end: u32,
    /// With the generation, the count of all contents and of live ones tell which are live.
    census: (u32, u64),
}

pub(super) struct Fitted {
    pub(super) method: Method,
    pub(super) comparer: Comparer,
    generation: u32,
    /// The sets that the method has learned from.
    sample: Vec<ContentId>,
    held_bytes: AtomicUsize,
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
        let number = id.0 as usize;
        let slot = (id.0 < self.end).then(|| &self.pages[number / PAGE_LEN][number % PAGE_LEN]);
        if let Some(prepared) = slot.and_then(OnceLock::get) {
            return Ok(Held::Kept(prepared));
        }
        let rows = snapshot.points_of(id.0)?;
        let prepared = self.comparer().prepare_rows(rows)?;
        let (held_bytes, size_bytes) = (&self.fitted.held_bytes, self.comparer().size_bytes(&prepared, rows));
        Ok(match slot.filter(|_| held_bytes.load(Relaxed) + size_bytes <= MAX_SHELF_BYTES) {
            Some(slot) => Held::Kept(slot.get_or_init(|| {
                held_bytes.fetch_add(size_bytes, Relaxed);
                prepared
            })),
            None => Held::Passing(prepared),
        })
    }
}

impl Snapshot {
    /// The shelf of a method. `example` is any set of the store's space, for an empty store to learn from.
    pub(in crate::db) fn shelf(&self, method: &Method, example: Rows<'_>) -> Result<Shelf> {
        let seeded = self.with_own_seeds(method)?;
        let method = seeded.as_ref().unwrap_or(method);
        let (totals, generation) = (self.totals()?, self.view.generation());
        let census = (totals.next_content, totals.contents);
        let end = if self.is_draft { self.committed()?.totals()?.next_content } else { totals.next_content };
        let is_own = |shelf: &Shelf| shelf.fitted.generation == generation && shelf.fitted.method == *method;
        let shelves = || self.shared.shelves.0.lock().unwrap_or_else(PoisonError::into_inner);

        let mut known = shelves().iter().find(|shelf| is_own(shelf)).cloned();
        if let Some(shelf) = known.as_ref().filter(|shelf| shelf.comparer().is_fitted())
            && (self.is_draft || shelf.census != census)
            && shelf.fitted.sample != self.sample()?
        {
            known = None;
        }
        let (fitted, mut pages) = match known {
            Some(shelf) => (shelf.fitted, shelf.pages),
            None => (Arc::new(self.fit(method, example)?), Arc::default()),
        };
        let page_count = (end as usize).div_ceil(PAGE_LEN);
        if pages.len() < page_count {
            let blank = std::iter::repeat_with(|| Arc::new([const { OnceLock::new() }; PAGE_LEN]));
            pages = pages.iter().cloned().chain(blank).take(page_count).collect();
        }

        let shelf = Shelf { fitted, pages, end, census };
        // What a method learns from a batch's own sets may never be committed.
        if !(shelf.comparer().is_fitted() && (self.is_draft || shelf.fitted.sample.is_empty())) {
            let mut shelves = shelves();
            shelves.retain(|other| !is_own(other));
            let surplus = (shelves.len() + 1).saturating_sub(MAX_SHELVES);
            shelves.drain(..surplus);
            shelves.push(shelf.clone());
        }
        Ok(shelf)
    }

    fn fit(&self, method: &Method, example: Rows<'_>) -> Result<Fitted> {
        // Most methods learn nothing, and the store need not be read for them.
        let mut comparer = Comparer::fit(method, self.space(), &[example])?;
        let sample = if comparer.is_fitted() { self.sample()? } else { Vec::new() };
        if !sample.is_empty() {
            let sets = sample.iter().map(|id| self.points_of(id.0)).collect::<Result<Vec<_>>>()?;
            comparer = Comparer::fit(method, self.space(), &sets)?;
        }
        let (method, generation) = (method.clone(), self.view.generation());
        Ok(Fitted { method, comparer, generation, sample, held_bytes: 0.into(), survey: Survey::default() })
    }

    /// The live contents with the least hashes: a fair sample, and the same in whatever order they came.
    pub(in crate::db) fn sample(&self) -> Result<Vec<ContentId>> {
        let mut sample = Vec::new();
        for first_byte in 0..=u8::MAX {
            if sample.len() < SAMPLE_SETS {
                sample.extend(self.view.scan(HASHES, &[first_byte])?.into_iter().map(|(_, id)| id));
            }
        }
        sample.truncate(SAMPLE_SETS);
        Ok(sample)
    }
}
