//! The search among videos.

use std::collections::btree_map::Entry;
use std::mem;

use rayon::prelude::*;

use super::{Hit, Search};
use crate::align::Spans;
use crate::copy::{Comparison, compare, is_only_common};
use crate::db::candidates::Compared;
use crate::db::content::ContentId;
use crate::db::finder::Finder;
use crate::db::tables::HASHES;
use crate::db::verdict::verdict_on;
use crate::db::{Error, Result, Snapshot, Verdict};
use crate::index::Effort;
use crate::picture::Footage;

/// Scales the score of shared pictures that are no match, so that they rank under every match.
const OVERRULED_SCORE: f32 = 0.4;

impl Search<'_> {
    /// The hits of all stores, best first.
    pub(super) fn videos(&self, query: &Footage) -> Result<Vec<Hit>> {
        if query.is_blank() {
            return Err(Error::BlankQuery);
        }
        let legs = (0..self.stores.len()).map(|store| self.leg(store).comparisons(query));
        let mut compared = legs.collect::<Result<Vec<_>>>()?;
        let query_common = self.common_in(query, &compared)?;
        self.across(|leg, store| {
            let (verdicts, mut hits) = (leg.verdicts_of(query.hash())?, Vec::new());
            for (id, comparison) in mem::take(&mut compared[store]) {
                let verdict = verdict_on(&verdicts, id);
                let common = verdict.is_none()
                    && is_only_common(&comparison, &query_common, &leg.snapshot.common_of(id)?);
                hits.extend(leg.hits_of(id, comparison, verdict, common)?);
            }
            Ok(hits)
        })
    }

    /// With the videos of the store at hand that may be hits.
    fn comparisons(&self, query: &Footage) -> Result<Compared> {
        let verdicts = self.verdicts_of(query.hash())?;
        let mut compared = self.compare_candidates(query, verdicts.is_empty() && self.within.is_none())?;
        // The index cannot tell the very same file from a close copy.
        let identical = self.snapshot.view.get(HASHES, &query.hash())?;
        let marked =
            verdicts.iter().filter(|(_, verdict)| *verdict == Verdict::Same).map(|(node, _)| node.id);
        for id in marked.chain(identical) {
            if let Entry::Vacant(unknown) = compared.entry(id)
                && (Some(id) != identical || !self.admitted(id)?.is_empty())
            {
                unknown.insert(compare(query, &self.snapshot.footage(id)?));
            }
        }
        Ok(compared)
    }

    /// The hits that one comparison gives, if it is to be listed.
    pub(super) fn hits_of(
        &self,
        id: ContentId,
        comparison: Comparison,
        verdict: Option<Verdict>,
        common: bool,
    ) -> Result<Vec<Hit>> {
        let (score, is_match) = match verdict {
            Some(Verdict::Same) => (1.0, true),
            None if !common => (comparison.score(), comparison.is_match()),
            _ => (comparison.score() * OVERRULED_SCORE, false),
        };
        let distance = 1.0 - score;
        let is_listed = is_match || self.near_misses || (common && self.common);
        if !self.within.map_or(is_listed, |within| distance <= within) || score == 0.0 {
            return Ok(Vec::new());
        }
        let hits = self.admitted(id)?.into_iter().map(|occurrence| Hit {
            name: occurrence.name,
            store: 0,
            metadata: occurrence.metadata,
            score,
            distance,
            is_match,
            common,
            comparison: Some(comparison.clone()),
            test: None,
            verdict,
        });
        Ok(hits.collect())
    }

    /// With `may_end_early`, every copy will be listed, so enough plain ones end the search.
    fn compare_candidates(&self, query: &Footage, may_end_early: bool) -> Result<Compared> {
        let end = ContentId(self.snapshot.totals()?.next_content);
        let is_wanted = |id| Ok(!self.admitted(id)?.is_empty());
        if !self.exhaustive && self.recall < 1.0 {
            let (effort, mut compared) = (Effort::search(self.top, self.recall), Compared::new());
            let mut effort = if self.filters.is_empty() { effort } else { effort.selective() };
            effort.shortcut = effort.shortcut.filter(|_| may_end_early);
            Finder::new(self.snapshot, end, self.stages.clone())?.compare(
                query,
                end,
                effort,
                is_wanted,
                &mut compared,
            )?;
            return Ok(compared);
        }
        let compare_with = |id| {
            let footage = if is_wanted(id)? { Some(self.snapshot.footage(id)?) } else { None };
            Ok(footage.map(|item| (id, compare(query, &item))).filter(|(_, found)| found.score() > 0.0))
        };
        let stage = self.stages.begin("compare", "items");
        let all = (0..end.0).into_par_iter().filter_map(|number| compare_with(ContentId(number)).transpose());
        let compared: Compared = all.collect::<Result<_>>()?;
        stage.end(end.0 as usize, compared.len());
        Ok(compared)
    }

    /// The query's common stretches: those that its matches show, and those known if it is stored.
    fn common_in(&self, query: &Footage, compared: &[Compared]) -> Result<Spans> {
        let (mut matches, mut known) = (Vec::new(), Spans::default());
        for (number, (store, compared)) in self.stores.iter().zip(compared).enumerate() {
            for (id, comparison) in compared.iter().filter(|(_, comparison)| comparison.is_match()) {
                matches.push(((store.node(*id)?, number), comparison.clone()));
            }
            if let Some(id) = store.view.get(HASHES, &query.hash())? {
                known = known.union(&store.common_of(id)?);
            }
        }
        Ok(Snapshot::common_from(&self.stores, &matches)?.union(&known))
    }
}
