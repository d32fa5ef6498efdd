//! The search among plain point sets.

use rayon::prelude::*;

use super::{Hit, Search};
use crate::db::Result;
use crate::db::content::ContentId;
use crate::measure::Comparer;
use crate::points::Rows;

impl Search<'_> {
    /// Measures the distance to every set.
    pub(super) fn sets(&self, query: Rows<'_>) -> Result<Vec<Hit>> {
        let comparer = Comparer::fit(&self.method, self.snapshot.space(), &[query])?;
        let query = comparer.prepare_rows(query)?;
        let hits_of = |number| -> Result<Vec<Hit>> {
            let occurrences = self.admitted(ContentId(number))?;
            if occurrences.is_empty() {
                return Ok(Vec::new());
            }
            let item = comparer.prepare_rows(self.snapshot.points_of(number)?)?;
            let distance = comparer.distance(&query, &item) as f32;
            let listed =
                occurrences.into_iter().filter(|_| self.within.is_none_or(|within| distance <= within));
            let hits = listed.map(|occurrence| Hit {
                name: occurrence.name,
                metadata: occurrence.metadata,
                score: (1.0 + distance).recip(),
                distance,
                is_match: distance <= self.within.unwrap_or(0.0),
                common: false,
                comparison: None,
                verdict: None,
            });
            Ok(hits.collect())
        };
        // Cutting back as the hits come in keeps the memory to the top, whatever the size of the store.
        let keep_best = |mut hits: Vec<Hit>, more: Vec<Hit>| {
            hits.extend(more);
            Ok(if hits.len() / 2 > self.top { self.best_of(hits) } else { hits })
        };
        (0..self.snapshot.totals()?.next_content).into_par_iter().map(hits_of).try_reduce(Vec::new, keep_best)
    }
}
