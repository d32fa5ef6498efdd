//! Finds the clusters and lone items that a filter admits, whether those are most of them or a few.
//!
//! It reads the items that it is asked about while most pass. Once most fail, it has the register list all that would.

use super::roll::Roll;
use crate::db::content::ContentId;
use crate::db::graph::Rank;
use crate::db::{Filter, Result, Snapshot};

/// The contents that may fail before the register is asked, and so many more for each that passes.
const FIRST_MISSES: usize = 32;
const MISSES_PER_HIT: usize = 8;

/// Up to this many contents, looking up the cluster of each is quicker than trying the clusters in order.
const FEW_CONTENTS: usize = 4096;

pub(super) struct Sieve<'a> {
    snapshot: &'a Snapshot,
    roll: &'a Roll<'a>,
    filter: &'a Filter,
    misses_left: usize,
    /// All that pass, in order, once they are known.
    passing: Option<Vec<ContentId>>,
}

impl<'a> Sieve<'a> {
    pub(super) fn new(snapshot: &'a Snapshot, roll: &'a Roll<'a>, filter: &'a Filter) -> Sieve<'a> {
        Sieve { snapshot, roll, filter, misses_left: FIRST_MISSES, passing: None }
    }

    /// The heads of the first `count` clusters that pass, from `first` up to `last`.
    pub(super) fn heads(
        &mut self,
        first: Rank,
        last: Option<Rank>,
        count: usize,
    ) -> Result<Vec<(Rank, ContentId)>> {
        let (roll, mut heads) = (self.roll, Vec::new());
        let is_past = |rank: Rank| last.is_some_and(|last| rank > last);
        for ranked in roll.ranked_from(first) {
            let (rank, head) = ranked?;
            if heads.len() == count || is_past(rank) {
                break;
            }
            if let Some(few) = self.passing.as_ref().filter(|passing| passing.len() <= FEW_CONTENTS) {
                let rest = self.heads_of(few, rank)?.into_iter().take_while(|&(rank, _)| !is_past(rank));
                heads.extend(rest.take(count - heads.len()));
                break;
            }
            if self.has_passing_member(head)? {
                heads.push((rank, head));
            }
        }
        Ok(heads)
    }

    /// The first content from this one on that passes and is in no cluster.
    pub(super) fn next_lone(&mut self, mut id: ContentId) -> Result<Option<ContentId>> {
        let end = ContentId(self.snapshot.totals()?.next_content);
        loop {
            if let Some(passing) = &self.passing {
                id = passing.get(passing.partition_point(|&other| other < id)).copied().unwrap_or(end);
            }
            if id >= end {
                return Ok(None);
            }
            if self.passes(id)? && self.roll.head_of(id)?.is_none() && self.snapshot.entry(id)?.is_live {
                return Ok(Some(id));
            }
            id.0 += 1;
        }
    }

    /// The clusters of these contents in order, from `first` on.
    fn heads_of(&self, contents: &[ContentId], first: Rank) -> Result<Vec<(Rank, ContentId)>> {
        let mut heads = Vec::new();
        for &id in contents {
            if let Some((head, stakes)) = self.roll.head_of(id)? {
                heads.push((stakes.rank(first.by, self.snapshot.node(head)?.hash), head));
            }
        }
        heads.retain(|&(rank, _)| rank >= first);
        heads.sort_unstable();
        heads.dedup();
        Ok(heads)
    }

    fn has_passing_member(&mut self, head: ContentId) -> Result<bool> {
        let roll = self.roll;
        for member in roll.members(head) {
            if self.passes(member?)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn passes(&mut self, id: ContentId) -> Result<bool> {
        if let Some(passing) = &self.passing {
            return Ok(passing.binary_search(&id).is_ok());
        }
        let passes = self.snapshot.has_admitted_item(id, self.filter)?;
        match self.misses_left {
            _ if passes => self.misses_left += MISSES_PER_HIT,
            0 => self.passing = Some(self.snapshot.contents_where(self.filter)?),
            _ => self.misses_left -= 1,
        }
        Ok(passes)
    }
}
