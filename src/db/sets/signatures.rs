//! Ranked signatures under the store's own seeds, and the search through their index.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::Wanted;
use crate::db::content::ContentId;
use crate::db::{Error, Name, Result, Snapshot};
use crate::index::WholeQuery;
use crate::measure::{Measure, Method, Ranked};
use crate::points::{ContentHash, Rows};
use crate::signature::{HSV_RADIUS, Seeds};

/// An item's ranked signature. Only those of one snapshot are sure to have the same seeds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankedSignature {
    /// For each of 100 seeds, the number of the item's nearest point.
    pub rows: Vec<u32>,
    /// For each seed, its place by how safely a copy would choose the same point: 0 is the safest.
    pub ranks: Vec<u8>,
}

/// What seeds were learned from.
#[derive(PartialEq)]
enum Origin {
    Model { generation: u32, number: u32 },
    Contents(Vec<ContentHash>),
}

/// The measure with the seeds that were used last. Its clones are equal, and so share a shelf.
#[derive(Default)]
pub(in crate::db) struct SeedCache(Mutex<Option<(Origin, Option<Method>)>>);

impl Snapshot {
    /// The signature by which [`Measure::RankedSignature`] knows an item in this store. A blank item has none.
    pub fn signature(&self, name: impl Into<Name>) -> Result<Option<RankedSignature>> {
        let id = self.named(&name.into())?.content;
        let rows = self.points_of(id.0)?;
        if rows.iter().all(|point| self.space().metric.is_blank(point)) {
            return Ok(None);
        }
        let shelf = self.shelf(&Measure::RankedSignature.into(), rows)?;
        let prepared = shelf.get(self, id)?;
        Ok(prepared
            .signature()
            .map(|it| RankedSignature { rows: it.rows().into(), ranks: it.ranks().into() }))
    }

    /// The contents that a store searched by signatures takes its seeds from until it has a model: its open block.
    /// Each new one changes the seeds, and so all of their edges.
    pub(in crate::db) fn seed_contents(&self) -> Result<Option<Range<u32>>> {
        let state = self.index_state()?;
        if state.model.is_some() || !self.shared.profile.is_by_signatures() {
            return Ok(None);
        }
        Ok(Some(state.block_start..self.open_block(self.totals()?.next_content)?.end))
    }

    /// The ranked signature with the store's own seeds, if `method` is that measure as it comes and there are any.
    pub(super) fn with_own_seeds(&self, method: &Method) -> Result<Option<Method>> {
        if *method != Measure::RankedSignature.into() {
            return Ok(None);
        }
        let (state, young) = (self.index_state()?, self.seed_contents()?.unwrap_or_default());
        let origin = match state.model {
            Some(number) => Origin::Model { generation: self.view.generation(), number },
            None => {
                let hashes = young.clone().map(|number| Ok(self.record(ContentId(number))?.hash));
                Origin::Contents(hashes.collect::<Result<_>>()?)
            }
        };
        let mut cached = self.shared.seeds.0.lock().unwrap_or_else(PoisonError::into_inner);
        if cached.as_ref().is_none_or(|(known, _)| *known != origin) {
            let seeds = match self.model(&state)? {
                Some(model) => model.scheme.as_ref().map(|scheme| scheme.seeds.clone()),
                None => {
                    let sets = young.map(|number| self.points_of(number)).collect::<Result<Vec<_>>>()?;
                    Seeds::learn(self.space().metric, HSV_RADIUS, &sets).map(|(seeds, _)| seeds)
                }
            };
            *cached = Some((origin, seeds.map(|seeds| Method::custom(Ranked(seeds)))));
        }
        Ok(cached.as_ref().and_then(|(_, method)| method.clone()))
    }

    /// The wanted contents within reach by their ranked distance, nearest first, and not cut to the top.
    /// Of those that segments cover, T** loses about one in a hundred of the farthest.
    pub(in crate::db) fn within_reach(
        &self,
        query: Rows<'_>,
        wanted: &Wanted,
    ) -> Result<Vec<(ContentId, f32)>> {
        let (state, mut found) = (self.index_state()?, Vec::new());
        let is_wanted =
            |number| Ok::<_, Error>(number < wanted.end.0 && (wanted.hit_count)(ContentId(number))? > 0);
        let model = self.model(&state)?;
        if let Some(whole) = model.as_ref().and_then(|model| WholeQuery::sifting(model, query, wanted.within))
        {
            for segment in state.segments.iter().filter(|segment| segment.contents.start < wanted.end.0) {
                let points = |number| is_wanted(number)?.then(|| self.points_of(number)).transpose();
                found.extend(whole.search(segment.contents.clone(), self.blocks_of(segment), points)?);
            }
        }
        if state.indexed() < wanted.end.0 {
            let shelf = self.shelf(&Measure::RankedSignature.into(), query)?;
            let query = shelf.comparer().prepare_rows(query)?;
            for number in state.indexed()..wanted.end.0 {
                let distance =
                    shelf.comparer().distance(&query, &*shelf.get(self, ContentId(number))?) as f32;
                if distance <= wanted.within && is_wanted(number)? {
                    found.push((number, distance));
                }
            }
        }
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        Ok(found.into_iter().map(|(number, distance)| (ContentId(number), distance)).collect())
    }
}
