//! All that people decided, as it stands. It refers to hashes, and so outlasts the items.

use std::collections::{BTreeMap, BTreeSet};

use crate::db::records::VerdictRecord;
use crate::db::tables::{CHOSEN, RETIRED, TOTALS, VERDICTS};
use crate::db::verdict::Decision;
use crate::db::{Name, Result, Verdict};
use crate::points::ContentHash;
use crate::store::View;

#[derive(Default, PartialEq)]
pub(super) struct Decisions {
    retired: BTreeSet<ContentHash>,
    /// The lesser hash comes first.
    pairs: BTreeMap<(ContentHash, ContentHash), Verdict>,
    /// Each with its rank in time.
    chosen: BTreeMap<ContentHash, (u64, Name)>,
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
                self.pairs.insert((a.min(b), a.max(b)), verdict);
            }
            Decision::Verdict(VerdictRecord::Keep(hash, name)) => {
                self.chosen.insert(hash, (self.next_rank, name));
                self.next_rank += 1;
            }
        }
    }

    /// The fewest decisions that lead to these.
    pub(super) fn iter(&self) -> impl Iterator<Item = Decision> {
        let pairs = self.pairs.iter().map(|(&(a, b), &verdict)| VerdictRecord::Pair(a, b, verdict));
        let mut chosen = Vec::from_iter(&self.chosen);
        chosen.sort_by_key(|(_, (rank, _))| rank);
        let chosen = chosen.into_iter().map(|(hash, (_, name))| VerdictRecord::Keep(*hash, name.clone()));
        let retired = self.retired.iter().map(|&hash| Decision::Retirement(hash, true));
        retired.chain(pairs.chain(chosen).map(Decision::Verdict))
    }
}
