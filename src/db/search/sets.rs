//! The search among point sets.

use super::{Hit, Search};
use crate::db::content::ContentId;
use crate::db::sets::{Reach, Wanted};
use crate::db::verdict::verdict_on;
use crate::db::{Error, Result, Verdict};
use crate::measure::Method;
use crate::picture::Radii;
use crate::points::{ContentHash, Rows};

impl Search<'_> {
    pub(super) fn sets(&self, method: &Method, rows: Rows<'_>, hash: ContentHash) -> Result<Vec<Hit>> {
        let (snapshot, profile) = (self.snapshot, &self.snapshot.shared.profile);
        if profile.is_blank(rows) {
            return Err(Error::BlankQuery);
        }
        let radii = profile.radii.filter(|_| *method == profile.method);
        let is_by_signatures = radii.is_some() && profile.is_by_signatures();
        let shelf = snapshot.shelf(method, rows)?;
        let query = shelf.comparer().prepare_rows(rows)?;
        let is_listed = |id: ContentId| match radii {
            Some(_) if self.lists_only_matches() => self.can_match(rows, hash, id),
            _ => Ok(profile.radii.is_none() || !profile.is_blank(snapshot.points_of(id.0)?)),
        };
        let wanted = Wanted {
            end: ContentId(snapshot.totals()?.next_content),
            hit_count: &|id| Ok(if is_listed(id)? { self.admitted(id)?.len() } else { 0 }),
            is_selective: !self.filters.is_empty(),
            top: self.top,
            within: self.farthest(radii, is_by_signatures),
        };
        let nearest = match self.exhaustive {
            true => shelf.nearest(snapshot, &query, &wanted, Reach::Exhaustive)?,
            false if is_by_signatures => snapshot.within_reach(rows, &wanted)?,
            false => shelf.nearest(snapshot, &query, &wanted, Reach::Exact)?,
        };
        let verdicts = snapshot.verdicts_of(hash)?;

        let mut hits = Vec::new();
        for (id, distance) in nearest {
            let test = if is_by_signatures {
                None
            } else {
                shelf.comparer().test(&query, &*shelf.get(snapshot, id)?)
            };
            let verdict = verdict_on(&verdicts, id);
            let is_match = match (verdict, radii, test) {
                (Some(verdict), ..) => verdict == Verdict::Same,
                _ if self.within.is_some() => true,
                (None, Some(radii), _) => distance <= radii.of_match && self.can_match(rows, hash, id)?,
                (None, None, Some(test)) if query.is_testable() && shelf.get(snapshot, id)?.is_testable() => {
                    !test.is_significant()
                }
                (None, None, Some(_)) => snapshot.record(id)?.hash == hash,
                (None, None, None) => distance <= 0.0,
            };
            if !is_match && radii.is_some() && self.lists_only_matches() {
                continue;
            }
            hits.extend(self.admitted(id)?.into_iter().map(|occurrence| Hit {
                name: occurrence.name,
                metadata: occurrence.metadata,
                score: score(distance),
                distance,
                is_match,
                common: false,
                comparison: None,
                test,
                verdict,
            }));
        }
        Ok(hits)
    }

    /// Under a colour descriptor's own method, as for other videos.
    fn lists_only_matches(&self) -> bool {
        !self.near_misses && self.within.is_none()
    }

    fn farthest(&self, radii: Option<Radii>, is_by_signatures: bool) -> f32 {
        self.within.unwrap_or(match radii {
            Some(radii) if !self.near_misses => radii.of_match,
            Some(radii) if is_by_signatures => radii.of_edge,
            _ => f32::INFINITY,
        })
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
