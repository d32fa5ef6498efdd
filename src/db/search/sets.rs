//! The search among point sets.

use super::{Hit, Query, Search};
use crate::db::content::ContentId;
use crate::db::sets::{Reach, Wanted};
use crate::db::verdict::verdict_on;
use crate::db::{Error, Result, Verdict};
use crate::measure::{Method, Test};
use crate::points::{ContentHash, Rows};

impl Search<'_> {
    /// The nearest sets of all stores, best first.
    pub(super) fn sets(&self, method: &Method, rows: Rows<'_>, hash: ContentHash) -> Result<Vec<Hit>> {
        // Signatures compare only under the same seeds, so the first store that has any lends them to the others.
        let mut lent = None;
        for (number, store) in self.stores.iter().enumerate().filter(|_| self.stores.len() > 1) {
            if let Some(seeded) = store.with_own_seeds(method)? {
                lent = Some((number, seeded));
                break;
            }
        }
        self.across(|leg, store| {
            let borrowed = lent.as_ref().filter(|(lender, _)| *lender != store);
            leg.own_sets(method, borrowed.map(|(_, seeded)| seeded), rows, hash)
        })
    }

    /// Those of the store at hand. `borrowed` is the method with another store's seeds, which its index does not know.
    fn own_sets(
        &self,
        method: &Method,
        borrowed: Option<&Method>,
        rows: Rows<'_>,
        hash: ContentHash,
    ) -> Result<Vec<Hit>> {
        let (snapshot, profile) = (self.snapshot, &self.snapshot.shared.profile);
        if profile.is_blank(rows) {
            return Err(Error::BlankQuery);
        }
        let scope = profile.scope(method, self.near_misses, self.within);
        if scope.is_by_signatures
            && !self.exhaustive
            && borrowed.is_none()
            && let Some(hits) = self.signatures(&scope, rows, hash)?
        {
            return Ok(hits);
        }
        let preparing = self.stages.begin("prepare query", "points");
        let shelf = snapshot.shelf_among(&self.stores, borrowed.unwrap_or(method), rows)?;
        let query = shelf.comparer().prepare_rows(rows)?;
        preparing.end(rows.len(), rows.len());
        let verdicts = self.verdicts_of(hash)?;
        let is_listed = |id: ContentId| match scope.lists_only_matches {
            true if verdict_on(&verdicts, id) == Some(Verdict::Different) => Ok(false),
            true => self.can_match(rows, hash, id),
            false => Ok(!profile.has_histograms() || !profile.is_blank(snapshot.points_of(id.0)?)),
        };
        // Committed content that lives has a name, so most need not be read until they are hits.
        let are_all_admitted = self.filters.is_empty() && !snapshot.is_draft && snapshot.are_all_live()?;
        let own =
            if let Query::Item(name) = &self.query { Some(snapshot.named(name)?.content) } else { None };
        let hit_count = |id| match is_listed(id)? {
            true if are_all_admitted && Some(id) != own => Ok(1),
            true => Ok(self.admitted(id)?.len()),
            false => Ok(0),
        };
        let wanted = Wanted {
            end: ContentId(snapshot.totals()?.next_content),
            hit_count: &hit_count,
            is_selective: !self.filters.is_empty(),
            top: self.top,
            within: scope.farthest,
            cancellation: &self.cancellation,
        };
        let reach = if self.exhaustive || scope.is_by_signatures {
            Reach::Exhaustive
        } else {
            Reach::Pruned { recall: self.recall }
        };
        let nearest = shelf.nearest(snapshot, &query, &wanted, reach, &self.stages)?;

        let _scattered = snapshot.scattered_if_short()?;
        let (reading, examined) = (self.stages.begin("read hits", "sets"), nearest.len());
        let mut hits = Vec::new();
        for (id, distance) in nearest {
            // Sketches are only ever measured.
            let may_test = !scope.is_by_signatures && query.sketch().is_none();
            let test =
                if may_test { shelf.comparer().test(&query, &*shelf.get(snapshot, id)?) } else { None };
            let verdict = verdict_on(&verdicts, id);
            let is_match = match (verdict, scope.match_radius, test) {
                (Some(verdict), ..) => verdict == Verdict::Same,
                _ if self.within.is_some() => true,
                (None, Some(radius), _) => distance <= radius && self.can_match(rows, hash, id)?,
                (None, None, Some(test)) if query.is_testable() && shelf.get(snapshot, id)?.is_testable() => {
                    !test.is_significant()
                }
                (None, None, Some(_)) => snapshot.record(id)?.hash == hash,
                (None, None, None) => distance <= 0.0,
            };
            if !is_match && scope.lists_only_matches {
                continue;
            }
            hits.extend(self.set_hits(id, distance, is_match, test, verdict)?);
        }
        reading.end(examined, hits.len());
        Ok(hits)
    }

    /// A hit for each occurrence of a content that the search admits.
    pub(super) fn set_hits(
        &self,
        id: ContentId,
        distance: f32,
        is_match: bool,
        test: Option<Test>,
        verdict: Option<Verdict>,
    ) -> Result<impl Iterator<Item = Hit>> {
        Ok(self.admitted(id)?.into_iter().map(move |occurrence| Hit {
            name: occurrence.name,
            store: 0,
            metadata: occurrence.metadata,
            score: score(distance),
            distance,
            is_match,
            is_common: false,
            comparison: None,
            test,
            verdict,
        }))
    }

    /// Whether the distance between the query's histograms and an item's is evidence, or they are one file.
    fn can_match(&self, query: Rows<'_>, hash: ContentHash, id: ContentId) -> Result<bool> {
        let (profile, item) = (&self.snapshot.shared.profile, self.snapshot.record(id)?);
        Ok(item.hash == hash || (profile.is_telling(query) && profile.is_telling(self.snapshot.rows(&item)?)))
    }
}

fn score(distance: f32) -> f32 {
    (1.0 + distance.max(0.0)).recip()
}
