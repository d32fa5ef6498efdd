//! The search of a store of `hsv712` through its index.

use super::{Hit, Search};
use crate::db::sets::Sifting;
use crate::db::verdict::verdict_on;
use crate::db::{Result, Verdict, content::ContentId, profile::Scope};
use crate::points::{ContentHash, Rows};

impl Search<'_> {
    /// `None` while the store has no index.
    pub(super) fn signatures(
        &self,
        scope: &Scope,
        rows: Rows<'_>,
        hash: ContentHash,
    ) -> Result<Option<Vec<Hit>>> {
        let snapshot = self.snapshot;
        let end = ContentId(snapshot.totals()?.next_content);
        let sifting = Sifting { end, reach: scope.farthest, recall: self.recall, most: usize::MAX };
        let Some(near) = snapshot.within_reach(rows, sifting, |_| Ok(true), &self.stages)? else {
            return Ok(None);
        };

        let (reading, mut examined) = (self.stages.begin("read hits", "sets"), 0);
        let (verdicts, mut hits) = (self.verdicts_of(hash)?, Vec::<Hit>::new());
        for (id, distance) in near {
            if hits.len() >= self.top && hits.last().is_none_or(|last| last.distance < distance) {
                break;
            }
            let verdict = verdict_on(&verdicts, id);
            let is_near =
                self.within.is_some() || scope.match_radius.is_some_and(|radius| distance <= radius);
            let is_match = verdict.map_or(is_near, |verdict| verdict == Verdict::Same);
            if is_match || !scope.lists_only_matches {
                hits.extend(self.set_hits(id, distance, is_match, None, verdict)?);
            }
            examined += 1;
        }
        reading.end(examined, hits.len());
        Ok(Some(hits))
    }
}
