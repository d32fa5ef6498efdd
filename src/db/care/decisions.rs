//! All that people decided, as it stands. It refers to hashes, and so outlasts the items.

use std::collections::{BTreeMap, BTreeSet};

use crate::db::records::{Decision, VerdictRecord};
use crate::db::tables::{CHOSEN, RETIRED, TOTALS, VERDICTS};
use crate::db::{Name, Result, Verdict};
use crate::points::ContentHash;
use crate::store::View;

#[derive(Default, PartialEq)]
pub(super) struct Decisions {
    retired: BTreeSet<ContentHash>,
    /// The lesser hash comes first.
    pairs: BTreeMap<(ContentHash, ContentHash), Vec<Verdict>>,
    /// Each with its rank in time.
    chosen: BTreeMap<ContentHash, Vec<(u64, Name)>>,
    next_rank: u64,
}

impl Decisions {
    pub(super) fn of_catalog(view: &View) -> Result<Decisions> {
        Ok(Decisions {
            retired: view.scan(RETIRED, &())?.into_iter().map(|(hash, ())| hash).collect(),
            pairs: view.scan(VERDICTS, &())?.into_iter().filter(|((a, b), _)| a < b).collect(),
            chosen: view.scan(CHOSEN, &())?.into_iter().collect(),
            next_rank: view.get(TOTALS, &())?.unwrap_or_default().next_choice,
        })
    }

    pub(super) fn apply(&mut self, decision: Decision) {
        match decision {
            Decision::Retirement(hash, true) => _ = self.retired.insert(hash),
            Decision::Retirement(hash, false) => _ = self.retired.remove(&hash),
            Decision::Verdict(VerdictRecord::Pair(a, b, verdict)) => {
                self.pairs.entry((a.min(b), a.max(b))).or_default().push(verdict);
            }
            Decision::Verdict(VerdictRecord::UndoPair(a, b)) => undo(&mut self.pairs, (a.min(b), a.max(b))),
            Decision::Verdict(VerdictRecord::UndoKeep(hash)) => undo(&mut self.chosen, hash),
            Decision::Verdict(VerdictRecord::Keep(hash, name)) => {
                self.chosen.entry(hash).or_default().push((self.next_rank, name));
                self.next_rank += 1;
            }
        }
    }

    /// The fewest decisions that lead to these, each with whether it holds, or waits for a later one to be taken back.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Decision, bool)> {
        let pairs = stacked(&self.pairs)
            .map(|(&(a, b), &verdict, holds)| (VerdictRecord::Pair(a, b, verdict), holds));
        let mut chosen = Vec::from_iter(stacked(&self.chosen));
        chosen.sort_by_key(|(_, (rank, _), _)| rank);
        let chosen = chosen
            .into_iter()
            .map(|(hash, (_, name), holds)| (VerdictRecord::Keep(*hash, name.clone()), holds));
        let retired = self.retired.iter().map(|&hash| (Decision::Retirement(hash, true), true));
        retired.chain(pairs.chain(chosen).map(|(record, holds)| (Decision::Verdict(record), holds)))
    }
}

fn undo<K: Ord, V>(stacks: &mut BTreeMap<K, Vec<V>>, key: K) {
    if stacks.get_mut(&key).is_some_and(|stack| stack.pop().is_some() && stack.is_empty()) {
        stacks.remove(&key);
    }
}

/// Each value with its key, and whether it is the last of that key.
fn stacked<K, V>(stacks: &BTreeMap<K, Vec<V>>) -> impl Iterator<Item = (&K, &V, bool)> {
    stacks
        .iter()
        .flat_map(|(key, stack)| (1..).zip(stack).map(move |(count, it)| (key, it, count == stack.len())))
}
