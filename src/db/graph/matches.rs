//! The stored comparisons of videos that share footage.

use super::{Disturbance, Node};
use crate::copy::Comparison;
use crate::db::content::ContentId;
use crate::db::tables::{COMMON, HASHES, LINKS, MATCHES, REMATCH, WITNESSES};
use crate::db::{Error, Name, Result, Snapshot};
use crate::index::{CROWD_LINKS, LINKS_PER_ITEM};
use crate::points::ContentHash;

impl Snapshot {
    /// What two stored videos share: their stored match if they have one, and otherwise a fresh comparison.
    pub fn compare(&self, query: impl Into<Name>, item: impl Into<Name>) -> Result<Comparison> {
        self.match_or_compare(self.named(&query.into())?.content, self.named(&item.into())?.content)
    }

    /// Like [`Snapshot::compare`], by their hashes.
    pub(crate) fn comparison(&self, query: ContentHash, item: ContentHash) -> Result<Comparison> {
        let id = |hash| self.view.get(HASHES, &hash)?.ok_or(Error::UnknownContent(hash));
        self.match_or_compare(id(query)?, id(item)?)
    }

    fn match_or_compare(&self, query: ContentId, item: ContentId) -> Result<Comparison> {
        match self.stored_match(query, item)? {
            Some(stored) => Ok(stored),
            None => self.compare_afresh(query, self, item),
        }
    }

    pub(in crate::db) fn stored_match(
        &self,
        query: ContentId,
        item: ContentId,
    ) -> Result<Option<Comparison>> {
        let stored = self.view.get(MATCHES, &(query.max(item), query.min(item)))?.flatten();
        Ok(if query > item { stored } else { stored.map(Comparison::flipped) })
    }

    pub(super) fn are_matched(&self, a: ContentId, b: ContentId) -> Result<bool> {
        Ok(self.view.get(MATCHES, &(a.max(b), a.min(b)))?.is_some())
    }

    /// A video's matches, with it as the query. In a crowd they can be thousands.
    pub(in crate::db) fn matches_of(&self, id: ContentId) -> Result<Vec<(Node, Comparison)>> {
        let mut matches = Vec::new();
        for ((_, other), stored) in self.view.scan(MATCHES, &id)? {
            let comparison = if stored.is_some() { stored } else { self.stored_match(id, other)? };
            matches.extend(Some(self.node(other)?).zip(comparison));
        }
        Ok(matches)
    }

    /// Those that its own insertion found, which are few.
    pub(in crate::db) fn earlier_matches_of(&self, id: ContentId) -> Result<Vec<(ContentId, Comparison)>> {
        let earlier = self
            .view
            .stream(MATCHES, &id)
            .map_while(|entry| entry.map(|((_, other), stored)| Some(other).zip(stored)).transpose());
        Ok(earlier.collect::<std::result::Result<_, _>>()?)
    }

    /// Whether its insertion may have stopped looking because it had enough matches.
    pub(super) fn is_in_a_crowd(&self, id: ContentId) -> Result<bool> {
        let matches = self.earlier_matches_of(id)?;
        Ok(matches.len() >= LINKS_PER_ITEM || has_enough_copies(&matches))
    }

    /// Stores a video's matches with earlier ones, in which it is the query. Some may be stored already.
    pub(in crate::db) fn connect(
        &mut self,
        id: ContentId,
        matches: Vec<(Node, Comparison)>,
        disturbance: &mut Disturbance,
    ) -> Result<()> {
        let mut new = Vec::new();
        for (earlier, comparison) in matches {
            if !self.are_matched(id, earlier.id)? {
                self.view.put(MATCHES, &(id, earlier.id), &Some(comparison.clone()))?;
                self.view.put(MATCHES, &(earlier.id, id), &None)?;
                new.push((earlier, comparison));
            }
        }
        self.hear_of(self.node(id)?, &new, disturbance)?;
        new.iter().try_for_each(|(earlier, found)| self.relink([id, earlier.id], Some(found), disturbance))
    }

    /// Takes content that is about to die out of the graph.
    pub(in crate::db) fn disconnect(&mut self, id: ContentId, disturbance: &mut Disturbance) -> Result<()> {
        if !self.keeps_matches() {
            return Ok(());
        }
        for ((_, other), _) in self.view.scan(MATCHES, &id)? {
            let hung_on_it = other > id && self.is_in_a_crowd(other)?;
            self.view.remove(MATCHES, &(id, other));
            self.view.remove(MATCHES, &(other, id));
            if hung_on_it {
                let left = self.earlier_matches_of(other)?;
                // One more video with the same intro would tell it nothing.
                let was_spare = left.len() >= LINKS_PER_ITEM && self.view.get(LINKS, &(id, other))?.is_none();
                if !was_spare && !has_enough_copies(&left) {
                    self.view.put(REMATCH, &other, &())?;
                }
            }
            if self.witnesses_of(other)?.iter().any(|witness| witness.node == id) {
                disturbance.bereft.insert(other);
            }
            self.relink([id, other], None, disturbance)?;
        }
        disturbance.judged.extend(self.verdicts_of(self.node(id)?.hash)?.iter().map(|(other, _)| other.id));
        self.view.remove(COMMON, &id);
        self.view.remove(WITNESSES, &id);
        self.view.remove(REMATCH, &id);
        if self.holds_video() { self.unseat(id, disturbance) } else { Ok(()) }
    }
}

fn has_enough_copies(matches: &[(ContentId, Comparison)]) -> bool {
    matches.iter().filter(|(_, comparison)| comparison.is_whole_copy()).count() >= CROWD_LINKS
}
