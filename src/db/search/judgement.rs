//! From comparisons to hits, in the light of verdicts and common footage.

use std::mem;

use super::{Hit, Search};
use crate::align::Spans;
use crate::copy::{Comparison, is_only_common};
use crate::db::candidates::Compared;
use crate::db::content::ContentId;
use crate::db::tables::HASHES;
use crate::db::verdict::verdict_on;
use crate::db::{Result, Snapshot, Verdict};
use crate::points::ContentHash;

/// Scales the score of shared pictures that are no match, so that they rank under every match.
const OVERRULED_SCORE: f32 = 0.4;

impl Search<'_> {
    /// The hits of all stores, best first, among what `compare` finds in each.
    pub(super) fn judge(
        &self,
        query: ContentHash,
        compare: impl Fn(&Search) -> Result<Compared>,
    ) -> Result<Vec<Hit>> {
        let legs = (0..self.stores.len()).map(|store| compare(&self.leg(store)));
        let mut compared = legs.collect::<Result<Vec<_>>>()?;
        let query_common = self.common_in(query, &compared)?;
        self.across(|leg, store| {
            let (verdicts, mut hits) = (leg.verdicts_of(query)?, Vec::new());
            for (id, comparison) in mem::take(&mut compared[store]) {
                let verdict = verdict_on(&verdicts, id);
                let is_common = verdict.is_none()
                    && is_only_common(&comparison, &query_common, &leg.snapshot.common_of(id)?);
                hits.extend(leg.hits_of(id, comparison, verdict, is_common)?);
            }
            Ok(hits)
        })
    }

    /// The hits that one comparison gives, if it is to be listed.
    fn hits_of(
        &self,
        id: ContentId,
        comparison: Comparison,
        verdict: Option<Verdict>,
        is_common: bool,
    ) -> Result<Vec<Hit>> {
        let (score, is_match) = match verdict {
            Some(Verdict::Same) => (1.0, true),
            None if !is_common => (comparison.score(), comparison.is_match()),
            _ => (comparison.score() * OVERRULED_SCORE, false),
        };
        let distance = 1.0 - score;
        let is_listed = is_match || self.near_misses || (is_common && self.common);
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
            is_common,
            comparison: Some(comparison.clone()),
            test: None,
            verdict,
        });
        Ok(hits.collect())
    }

    /// The query's common stretches: those that its matches show, and those known if it is stored.
    fn common_in(&self, query: ContentHash, compared: &[Compared]) -> Result<Spans> {
        if !self.snapshot.keeps_matches() {
            return Ok(Spans::default());
        }
        let (mut matches, mut known) = (Vec::new(), Spans::default());
        for (number, (store, compared)) in self.stores.iter().zip(compared).enumerate() {
            for (id, comparison) in compared.iter().filter(|(_, comparison)| comparison.is_match()) {
                matches.push(((store.node(*id)?, number), comparison.clone()));
            }
            if let Some(id) = store.view.get(HASHES, &query)? {
                known = known.union(&store.common_of(id)?);
            }
        }
        Ok(Snapshot::common_from(&self.stores, &matches)?.union(&known))
    }
}
