//! From a video to the stored videos that are worth comparing with it.

use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::Range;
use std::sync::Arc;

use super::content::ContentId;
use super::segments::IndexState;
use super::{Result, Snapshot};
use crate::copy::{Comparison, compare};
use crate::index::{Effort, MIN_VOTE_DOT, Model, PartQuery, Shortlist, Tail, Votes, WholeQuery};
use crate::picture::{CODE_LEN, Footage, Views};
use crate::points::Rows;

/// Unindexed points are scanned this many at a time, which stay in the processor's cache.
const TAIL_POINTS: usize = 8192;

/// The shorter of two whole copies has at least this share of the other's length, unless it was retimed.
const AS_LONG_SHARE: f32 = 0.85;

/// One query's comparisons, by the item.
pub(super) type Compared = BTreeMap<ContentId, Comparison>;

/// A snapshot's index, ready for any number of queries.
pub(super) struct Finder<'a> {
    snapshot: &'a Snapshot,
    state: IndexState,
    model: Option<Arc<Model>>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(snapshot: &'a Snapshot) -> Result<Finder<'a>> {
        let state = snapshot.index_state()?;
        Ok(Finder { snapshot, model: snapshot.model(&state)?, state })
    }

    /// Compares the query with the likeliest of the contents before `end` that `is_wanted` accepts, and
    /// adds the results to `compared`. Those that it has already are not compared again.
    pub(super) fn compare(
        &self,
        query: &Footage,
        end: ContentId,
        effort: Effort,
        is_wanted: impl Fn(ContentId) -> Result<bool>,
        compared: &mut Compared,
    ) -> Result<()> {
        let shortlist = self.votes(query, end, effort)?.shortlist();
        let is_wanted = |id| Ok(id < end && is_wanted(id)?);
        if self.verify(query, shortlist.clone(), is_wanted, compared)? >= effort.quota {
            // Compilations and excerpts get the votes that whole copies do, and may have used up the quota.
            let own_s = query.spans().seconds();
            let is_as_long = |id| {
                let other_s = self.snapshot.entry(id)?.footage_s;
                Ok(own_s.min(other_s) >= AS_LONG_SHARE * own_s.max(other_s) && is_wanted(id)?)
            };
            self.verify(query, shortlist, is_as_long, compared)?;
        }
        Ok(())
    }

    /// Gives the number of matches.
    fn verify(
        &self,
        query: &Footage,
        mut shortlist: Shortlist,
        is_wanted: impl Fn(ContentId) -> Result<bool>,
        compared: &mut Compared,
    ) -> Result<usize> {
        let mut match_count = 0;
        while let Some(id) = shortlist.next().map(ContentId) {
            if is_wanted(id)? {
                let comparison = match compared.entry(id) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(unknown) => unknown.insert(compare(query, &self.snapshot.footage(id)?)),
                };
                shortlist.report(comparison.is_match());
                match_count += usize::from(comparison.is_match());
            }
        }
        Ok(match_count)
    }

    fn votes(&self, query: &Footage, end: ContentId, effort: Effort) -> Result<Votes> {
        let mut votes = Votes::new(query.sample_count(), effort);
        let model_and_rows = self.model.as_deref().zip(Rows::from_codes(query.codes(), CODE_LEN));
        if let Some(whole) = model_and_rows.and_then(|(model, rows)| WholeQuery::new(model, rows)) {
            for segment in &self.state.segments {
                let points = |number| self.snapshot.points_of(number).map(Some);
                let found =
                    whole.search(segment.contents.clone(), self.snapshot.blocks_of(segment), points)?;
                found.into_iter().for_each(|(number, distance)| votes.add_whole(number, distance));
            }
        }
        for probes in query.probes(if effort.is_thorough { Views::All } else { Views::Likely }) {
            let mut vote = |probe: u32, number, dot| {
                votes.add(number, probes.moments[probe as usize], probes.worth(probe as usize, dot))
            };
            if let Some(cells) = self.model.as_ref().and_then(|model| model.cells.as_ref()) {
                let parts = PartQuery::new(cells, &probes.codes);
                for segment in &self.state.segments {
                    let blocks = self.snapshot.blocks_of(segment);
                    parts.search(segment.contents.clone(), MIN_VOTE_DOT, blocks, &mut vote)?;
                }
            }
            let mut unindexed = self.state.indexed()..end.0;
            while !unindexed.is_empty() {
                self.next_tail(&mut unindexed)?.search(&probes.codes, MIN_VOTE_DOT, &mut vote);
            }
        }
        Ok(votes)
    }

    /// Takes contents off the front of `numbers`.
    fn next_tail(&self, numbers: &mut Range<u32>) -> Result<Tail> {
        let (mut tail, mut point_count) = (Tail::new(CODE_LEN), 0);
        while point_count < TAIL_POINTS
            && let Some(number) = numbers.next()
        {
            let points = self.snapshot.points_of(number)?;
            tail.push(number, points);
            point_count += points.len();
        }
        Ok(tail)
    }
}
