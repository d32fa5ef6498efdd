//! What a person decided about some items. It refers to content, so it outlasts moves and rebuilds.

use serde::{Deserialize, Serialize};

use super::content::ContentId;
use super::graph::Node;
use super::records::{self, VerdictRecord};
use super::tables::{CHOSEN, HASHES, RETIRED, TOTALS, VERDICTS};
use super::{Batch, Error, Name, Result, Snapshot};
use crate::cluster::Bond;
use crate::points::ContentHash;

/// A person's verdict on two items. It binds clusters, and searches for either item.
// The order of the variants is part of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// They are copies, whatever simdb finds.
    Same,
    /// They are not, and share no cluster unless a chain of `Same` verdicts joins them.
    Different,
}

/// Anything that a person decides about content.
#[derive(Clone)]
pub(super) enum Decision {
    Retirement(ContentHash, bool),
    Verdict(VerdictRecord),
}

impl From<Verdict> for Bond {
    fn from(verdict: Verdict) -> Bond {
        match verdict {
            Verdict::Same => Bond::Same,
            Verdict::Different => Bond::Different,
        }
    }
}

impl Batch<'_> {
    /// Records a verdict on two stored items, in place of any earlier one on that pair.
    pub fn mark(&mut self, first: impl Into<Name>, second: impl Into<Name>, verdict: Verdict) -> Result<()> {
        let (first, second) = (first.into(), second.into());
        let (a, b) = (self.node_named(&first)?, self.node_named(&second)?);
        if a == b {
            return Err(Error::Identical(first, second));
        }
        self.decide(Decision::Verdict(VerdictRecord::Pair(a.hash, b.hash, verdict)))
    }

    /// Chooses the copy to keep in its cluster. Among several such choices, the latest wins.
    pub fn keep(&mut self, name: impl Into<Name>) -> Result<()> {
        let name = name.into();
        self.decide(Decision::Verdict(VerdictRecord::Keep(self.node_named(&name)?.hash, name)))
    }

    /// Retires an item's content, or takes that back. Retired content is still found, but is not the copy
    /// to keep while its cluster has another.
    pub fn set_retired(&mut self, name: impl Into<Name>, is_retired: bool) -> Result<()> {
        self.decide(Decision::Retirement(self.node_named(&name.into())?.hash, is_retired))
    }

    /// Records a decision, whether or not its content is stored.
    pub(super) fn decide(&mut self, decision: Decision) -> Result<()> {
        match &decision {
            Decision::Retirement(hash, is_retired) => {
                self.append(records::RETIREMENT, &(hash, is_retired))?
            }
            Decision::Verdict(record) => self.append(records::VERDICT, record)?,
        };
        let (mut totals, view) = (self.totals()?, &mut self.draft.view);
        match decision {
            Decision::Retirement(hash, true) => view.put(RETIRED, &hash, &())?,
            Decision::Retirement(hash, false) => view.remove(RETIRED, &hash),
            Decision::Verdict(VerdictRecord::Pair(a, b, verdict)) => {
                for (one, other) in [(a, b), (b, a)] {
                    view.put(VERDICTS, &(one, other), &verdict)?;
                    self.disturbance.judged.extend(view.get(HASHES, &one)?);
                }
            }
            Decision::Verdict(VerdictRecord::Keep(hash, name)) => {
                view.put(CHOSEN, &hash, &(totals.next_choice, name))?;
                totals.next_choice += 1;
                view.put(TOTALS, &(), &totals)?;
            }
        }
        Ok(())
    }

    fn node_named(&self, name: &Name) -> Result<Node> {
        self.node(self.named(name)?.content)
    }
}

impl Snapshot {
    /// All verdicts between live contents, each in both orders.
    pub(super) fn all_verdicts(&self) -> Result<Vec<(Node, Node, Verdict)>> {
        let live = |hash| self.view.get(HASHES, &hash).map(|id| id.map(|id| Node { hash, id }));
        let mut verdicts = Vec::new();
        for ((a, b), verdict) in self.view.scan(VERDICTS, &())? {
            verdicts.extend(live(a)?.zip(live(b)?).map(|(a, b)| (a, b, verdict)));
        }
        Ok(verdicts)
    }

    /// The verdicts between this content and other live content.
    pub(super) fn verdicts_of(&self, hash: ContentHash) -> Result<Vec<(Node, Verdict)>> {
        self.verdicts_in(self, hash)
    }

    /// The same, going by the verdicts of `judge`.
    pub(super) fn verdicts_in(&self, judge: &Snapshot, hash: ContentHash) -> Result<Vec<(Node, Verdict)>> {
        let mut verdicts = Vec::new();
        for ((_, hash), verdict) in judge.view.scan(VERDICTS, &hash)? {
            verdicts.extend(self.view.get(HASHES, &hash)?.map(|id| (Node { hash, id }, verdict)));
        }
        Ok(verdicts)
    }
}

/// The one among [`Snapshot::verdicts_of`] that concerns this content.
pub(super) fn verdict_on(verdicts: &[(Node, Verdict)], id: ContentId) -> Option<Verdict> {
    verdicts.iter().find(|(node, _)| node.id == id).map(|&(_, verdict)| verdict)
}
