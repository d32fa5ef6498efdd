//! The timed sets that are worth aligning with a query, by the inverted file.

use super::Search;
use crate::db::Result;
use crate::db::content::ContentId;
use crate::db::finder::Finder;
use crate::index::{Effort, Votes};
use crate::points::{CODE_LEN, CodeList, PointSet, Sink};

/// The points of a query that ask.
const PROBES: usize = 96;

impl Search<'_> {
    /// Up to `count` indexed sets whose points come nearest to the query's, and all that are not indexed. Without an
    /// inverted file, or where a filter might leave none of the nearest, that is every set.
    pub(super) fn sharers(&self, query: &PointSet, count: usize) -> Result<Vec<ContentId>> {
        let (state, end) = (self.snapshot.index_state()?, self.snapshot.totals()?.next_content);
        let (model, indexed) = (self.snapshot.model(&state)?, ContentId(state.indexed()));
        let is_pruned = !self.exhaustive && self.recall < 1.0 && self.filters.is_empty();
        let reach = model.as_ref().and_then(|model| model.reach.as_ref()).filter(|_| is_pruned);
        let Some((reach, coder)) = reach.and_then(|reach| Some((reach, reach.coder()?))) else {
            return Ok((0..end).map(ContentId).collect());
        };

        let stage = self.stages.begin("scan lists", "pairs");
        let probes = coder.codes(query.rows().spread(PROBES));
        let codes = &CodeList::new(CODE_LEN, probes.iter().map(|probe| &probe[..]));
        let mut votes = EachMoment(Votes::new(probes.len(), Effort::search(count, self.recall)));
        let finder = Finder::new(self.snapshot, indexed, self.stages.clone())?;
        let pairs = finder.scan(codes.all(), reach.thorough_margin(self.recall), indexed, &mut votes)?;

        let (mut shortlist, mut sharers) = (votes.0.shortlist(), Vec::new());
        while sharers.len() < count
            && let Some(id) = shortlist.next().map(ContentId)
        {
            sharers.extend(self.snapshot.entry(id)?.is_live.then_some(id));
        }
        stage.end(pairs, sharers.len());
        sharers.sort_unstable();
        Ok(sharers.into_iter().chain((indexed.0..end).map(ContentId)).collect())
    }
}

/// Takes each probe for a moment of its own.
struct EachMoment(Votes);

impl Sink for EachMoment {
    fn floor(&self, probe: u32) -> i32 {
        self.0.floor(probe, 0)
    }

    fn hit(&mut self, probe: u32, item: u32, dot: i32) {
        self.0.add(item, probe, dot);
    }
}
