//! Each video's common footage, judged as its matches come in.
//!
//! A new match is tried only with the few witnesses that are kept, so an intro that thousands share costs each
//! of them the same.

use std::collections::BTreeMap;

use super::{Disturbance, Node};
use crate::align::Spans;
use crate::copy::{Comparison, Witness, find_common};
use crate::db::content::ContentId;
use crate::db::tables::{COMMON, WITNESSES};
use crate::db::{Result, Snapshot};

/// The most comparisons that are made afresh for one judgement. One is usually enough.
const MAX_FRESH_COMPARISONS: usize = 8;

/// The comparisons that a judgement has made afresh, by their query and item.
type Fresh = BTreeMap<[ContentId; 2], Comparison>;

impl Snapshot {
    pub(in crate::db) fn common_of(&self, id: ContentId) -> Result<Spans> {
        Ok(self.view.get(COMMON, &id)?.unwrap_or_default())
    }

    /// The common stretches of a video, stored or not, that has these matches. Each has the number of its store.
    pub(in crate::db) fn common_from(
        stores: &[&Snapshot],
        matches: &[((Node, usize), Comparison)],
    ) -> Result<Spans> {
        let (mut common, mut fresh) = (Spans::default(), vec![Fresh::new(); stores.len()]);
        // No store has compared its videos with another's.
        let mut crossings = 0..MAX_FRESH_COMPARISONS * stores.len();
        find_common(&mut common, &[], matches, |(a, of_a), (b, of_b)| {
            if of_a == of_b {
                return stores[of_a].between([a.id, b.id], &mut fresh[of_a]);
            }
            let cross = |_| stores[of_a].compare_afresh(a.id, stores[of_b], b.id);
            crossings.next().map(cross).transpose()
        })?;
        Ok(common)
    }

    pub(super) fn witnesses_of(&self, id: ContentId) -> Result<Vec<Witness<ContentId>>> {
        Ok(self.view.get(WITNESSES, &id)?.unwrap_or_default())
    }

    /// Takes in what a video's new matches show of it and of the others.
    pub(super) fn hear_of(
        &mut self,
        node: Node,
        matches: &[(Node, Comparison)],
        disturbance: &mut Disturbance,
    ) -> Result<()> {
        // The others tend to have the same witnesses.
        let mut fresh = Fresh::new();
        for (other, comparison) in matches {
            let (known, flipped) = (self.common_of(other.id)?, [(node, comparison.clone().flipped())]);
            self.hear(other.id, known, &flipped, &mut fresh, disturbance)?;
        }
        self.hear(node.id, self.common_of(node.id)?, matches, &mut Fresh::new(), disturbance)
    }

    pub(super) fn hear_afresh(&mut self, id: ContentId, disturbance: &mut Disturbance) -> Result<()> {
        self.view.remove(WITNESSES, &id);
        self.hear(id, Spans::default(), &self.matches_of(id)?, &mut Fresh::new(), disturbance)
    }

    fn hear(
        &mut self,
        id: ContentId,
        mut common: Spans,
        matches: &[(Node, Comparison)],
        fresh: &mut Fresh,
        disturbance: &mut Disturbance,
    ) -> Result<()> {
        let (mut witnesses, mut representatives) = (self.witnesses_of(id)?, Vec::new());
        for witness in witnesses.iter().filter(|witness| witness.is_representative) {
            representatives.extend(Some(self.node(witness.node)?).zip(self.stored_match(id, witness.node)?));
        }
        let new =
            find_common(&mut common, &representatives, matches, |a, b| self.between([a.id, b.id], fresh))?;
        if !new.is_empty() {
            witnesses.extend(
                new.iter().map(|it| Witness { node: it.node.id, is_representative: it.is_representative }),
            );
            self.view.put(WITNESSES, &id, &witnesses)?;
        }
        if common == self.common_of(id)? {
            return Ok(());
        }
        if common.is_empty() {
            self.view.remove(COMMON, &id);
        } else {
            self.view.put(COMMON, &id, &common)?;
        }
        // Any of its matches may now make another kind of link.
        let matches = self.matches_of(id)?;
        matches.iter().try_for_each(|(other, found)| self.relink([id, other.id], Some(found), disturbance))
    }

    fn between(&self, [a, b]: [ContentId; 2], fresh: &mut Fresh) -> Result<Option<Comparison>> {
        let known = self.stored_match(a, b)?.or_else(|| fresh.get(&[a, b]).cloned());
        // Only in a crowd can two videos share footage without having been compared.
        if known.is_some() || fresh.len() >= MAX_FRESH_COMPARISONS || !self.is_in_a_crowd(a.max(b))? {
            return Ok(known);
        }
        let comparison = self.compare_afresh(a, self, b)?;
        fresh.insert([a, b], comparison.clone());
        Ok(Some(comparison))
    }
}
