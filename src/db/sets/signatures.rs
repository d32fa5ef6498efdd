//! Ranked signatures under the store's own seeds, and the search through their index.

use std::ops::Range;
use std::sync::Mutex;

use super::{Reach, Wanted};
use crate::db::content::ContentId;
use crate::db::{Name, Result, Snapshot};
use crate::index::{ColourQuery, Stages};
use crate::measure::{Measure, Method, Ranked};
use crate::points::{ContentHash, Rows};
use crate::signature::{HSV_RADIUS, Seeds};
use crate::store::held;

/// The edges that are lost are long ones, and hardly change a cluster's density.
const EDGE_RECALL: f32 = 0.99;

/// How far a search of the index goes.
#[derive(Clone, Copy)]
pub(in crate::db) struct Sifting {
    /// The contents before this.
    pub(in crate::db) end: ContentId,
    pub(in crate::db) reach: f32,
    pub(in crate::db) recall: f32,
    /// It stops when segments have given so many, the likeliest first.
    pub(in crate::db) most: usize,
}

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
    pub(in crate::db) fn with_own_seeds(&self, method: &Method) -> Result<Option<Method>> {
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
        let mut cached = held(&self.shared.seeds.0);
        if cached.as_ref().is_none_or(|(known, _)| *known != origin) {
            let seeds = match self.model(&state)? {
                Some(model) => model.seeds().cloned(),
                None => {
                    let sets = young.map(|number| self.points_of(number)).collect::<Result<Vec<_>>>()?;
                    Seeds::learn(self.space().metric, HSV_RADIUS, &sets).map(|(seeds, _)| seeds)
                }
            };
            *cached = Some((origin, seeds.map(|seeds| Method::custom(Ranked(seeds)))));
        }
        Ok(cached.as_ref().and_then(|(_, method)| method.clone()))
    }

    /// The nearest of the live contents that are wanted. In a crowd of more, some that are about as near.
    pub(super) fn signature_edges(&self, query: Rows<'_>, wanted: &Wanted) -> Result<Vec<(ContentId, f32)>> {
        let sifting =
            Sifting { end: wanted.end, reach: wanted.within, recall: EDGE_RECALL, most: wanted.top };
        let (are_all_live, stages) = (self.are_all_live()?, Stages::default());
        let is_live = |id| Ok(are_all_live || self.entry(id)?.is_live);
        let mut near = match self.within_reach(query, sifting, is_live, &stages)? {
            Some(near) => near,
            None => {
                let shelf = self.shelf(&Measure::RankedSignature.into(), query)?;
                shelf.nearest(self, &*shelf.get(self, wanted.end)?, wanted, Reach::Exhaustive, &stages)?
            }
        };
        near.truncate(wanted.top);
        Ok(near)
    }

    /// The wanted contents within reach by their ranked distance, nearest first. None is blank.
    /// `None` while the store has no index.
    pub(in crate::db) fn within_reach(
        &self,
        query: Rows<'_>,
        Sifting { end, reach, recall, most }: Sifting,
        is_wanted: impl Fn(ContentId) -> Result<bool>,
        stages: &Stages,
    ) -> Result<Option<Vec<(ContentId, f32)>>> {
        let state = self.index_state()?;
        let Some(model) = self.model(&state)? else { return Ok(None) };
        let Some(signed) = ColourQuery::new(&model, query, reach, recall, stages.clone()) else {
            return Ok(None);
        };
        let is_wanted = |number| Ok(number < end.0 && is_wanted(ContentId(number))?);
        let earlier = state.segments.iter().filter(|segment| segment.contents.start < end.0);
        let mut segments: Vec<_> = earlier.map(|it| (it.contents.clone(), self.blocks_of(it))).collect();
        let mut found = signed.search(&mut segments, most, is_wanted)?;

        let (newest, known) = (state.indexed()..end.0, found.len());
        if !newest.is_empty() {
            let stage = stages.begin("compare newest", "items");
            for (number, distance) in self.newest_within_reach(&signed, &state, newest.clone())? {
                found.extend(is_wanted(number)?.then_some((number, distance)));
            }
            stage.end(newest.len(), found.len() - known);
        }
        found.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        Ok(Some(found.into_iter().map(|(number, distance)| (ContentId(number), distance)).collect()))
    }
}

#[cfg(feature = "internals")]
impl Snapshot {
    pub(crate) fn model_seeds(&self) -> Result<Option<Seeds>> {
        Ok(self.model(&self.index_state()?)?.and_then(|model| model.seeds().cloned()))
    }

    pub(crate) fn live_rows(&self) -> Result<Vec<(ContentHash, Rows<'_>)>> {
        let live = self.view.scan(crate::db::tables::HASHES, &())?;
        live.into_iter().map(|(hash, id)| Ok((hash, self.points_of(id.0)?))).collect()
    }
}
