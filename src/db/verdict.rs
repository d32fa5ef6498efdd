//! What a person decided about some videos. It refers to content, so it outlasts moves and rebuilds.

use serde::{Deserialize, Serialize};

use super::graph::Node;
use super::records::{self, VerdictRecord};
use super::tables::{CHOSEN, HASHES, RETIRED, TOTALS, VERDICTS};
use super::{Batch, Error, Name, Result, Snapshot};
use crate::points::ContentHash;

/// A person's verdict on two videos. It binds clusters, and searches for either video.
// The order of the variants is part of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// They are copies, whatever simdb finds.
    Same,
    /// They are not, and share no cluster unless a chain of `Same` verdicts joins them.
    Different,
}

impl Batch<'_> {
    /// Records a verdict on two stored videos, in place of any earlier one on that pair.
    pub fn mark(&mut self, first: impl Into<Name>, second: impl Into<Name>, verdict: Verdict) -> Result<()> {
        let (first, second) = (first.into(), second.into());
        let (a, b) = (self.judged(&first)?, self.judged(&second)?);
        if a == b {
            return Err(Error::Identical(first, second));
        }
        self.append(records::VERDICT, &VerdictRecord::Pair(a.hash, b.hash, verdict))?;
        self.draft.view.put(VERDICTS, &(a.hash, b.hash), &verdict)?;
        self.draft.view.put(VERDICTS, &(b.hash, a.hash), &verdict)?;
        self.disturbance.rebonded.extend([a.id, b.id]);
        Ok(())
    }

    /// Chooses the copy to keep in its cluster. Among several such choices, the latest wins.
    pub fn keep(&mut self, name: impl Into<Name>) -> Result<()> {
        let name = name.into();
        let (hash, mut totals) = (self.judged(&name)?.hash, self.totals()?);
        self.append(records::VERDICT, &VerdictRecord::Keep(hash, name.clone()))?;
        self.draft.view.put(CHOSEN, &hash, &(totals.next_choice, name))?;
        totals.next_choice += 1;
        Ok(self.draft.view.put(TOTALS, &(), &totals)?)
    }

    /// Retires an item's content, or takes that back. Retired content is still found, but is not the copy
    /// to keep while its cluster has another.
    pub fn set_retired(&mut self, name: impl Into<Name>, is_retired: bool) -> Result<()> {
        let hash = self.judged(&name.into())?.hash;
        self.append(records::RETIREMENT, &(hash, is_retired))?;
        if is_retired {
            self.draft.view.put(RETIRED, &hash, &())?;
        } else {
            self.draft.view.remove(RETIRED, &hash);
        }
        Ok(())
    }

    fn judged(&self, name: &Name) -> Result<Node> {
        if !self.holds_video() {
            return Err(Error::VideoOnly("verdicts"));
        }
        self.node(self.named(name)?.content)
    }
}

impl Snapshot {
    /// The verdicts between this content and other live content.
    pub(super) fn verdicts_of(&self, hash: ContentHash) -> Result<Vec<(Node, Verdict)>> {
        let mut verdicts = Vec::new();
        for ((_, hash), verdict) in self.view.scan(VERDICTS, &hash)? {
            verdicts.extend(self.view.get(HASHES, &hash)?.map(|id| (Node { hash, id }, verdict)));
        }
        Ok(verdicts)
    }
}
