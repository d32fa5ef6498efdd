//! The search among point sets.

use super::{Hit, Search};
use crate::db::content::ContentId;
use crate::db::sets::{Reach, Wanted};
use crate::db::{Result, Verdict};
use crate::measure::Method;
use crate::points::{ContentHash, Rows};

/// Under a statistical test, two sets match unless it rejects at this level.
const TEST_LEVEL: f64 = 0.05;

impl Search<'_> {
    pub(super) fn sets(&self, method: &Method, rows: Rows<'_>, hash: ContentHash) -> Result<Vec<Hit>> {
        let (snapshot, profile) = (self.snapshot, &self.snapshot.shared.profile);
        let shelf = snapshot.shelf(method, rows)?;
        let query = shelf.comparer().prepare_rows(rows)?;
        let wanted = Wanted {
            end: ContentId(snapshot.totals()?.next_content),
            hit_count: &|id| Ok(self.admitted(id)?.len()),
            is_selective: !self.filters.is_empty(),
            top: self.top,
            within: self.within.unwrap_or(f32::INFINITY),
        };
        let reach = if self.exhaustive { Reach::Exhaustive } else { Reach::Exact };
        let match_distance = if *method == profile.method { profile.match_distance } else { 0.0 };
        let verdicts = snapshot.verdicts_of(hash)?;

        let mut hits = Vec::new();
        for (id, distance) in shelf.nearest(snapshot, &query, &wanted, reach)? {
            let test = shelf.comparer().test(&query, &*shelf.get(snapshot, id)?);
            let verdict = verdicts.iter().find(|(node, _)| node.id == id).map(|&(_, verdict)| verdict);
            let is_match = match (verdict, test) {
                (Some(verdict), _) => verdict == Verdict::Same,
                _ if self.within.is_some() => true,
                (None, Some(test)) => test.p_value >= TEST_LEVEL,
                (None, None) => distance <= match_distance,
            };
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
}

fn score(distance: f32) -> f32 {
    (1.0 + distance.max(0.0)).recip()
}
