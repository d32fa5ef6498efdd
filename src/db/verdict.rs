//! What a person decided about some items. It refers to content, so it outlasts moves and rebuilds.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::content::ContentId;
use super::graph::Node;
use super::records::{self, Decision, VerdictRecord};
use super::tables::{CHOSEN, HASHES, RETIRED, Totals, VERDICTS};
use super::{Batch, Error, Name, Result, Snapshot};
use crate::cluster::Bond;
use crate::points::{ContentHash, named_choice};
use crate::store::{Key, Table, View};

named_choice! {
    /// A person's verdict on two items. It binds clusters, and searches for either item.
    // The order of the variants is part of the file format.
    #[derive(Serialize, Deserialize)]
    pub enum Verdict as "verdict" {
        /// They are copies, whatever simdb finds.
        Same = "same",
        /// They are not, and share no cluster unless a chain of `Same` verdicts joins them.
        Different = "different",
    }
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

    /// Takes back the latest verdict on a pair. The one that it replaced holds again, and is returned.
    ///
    /// ```
    /// # use simdb::{Db, PointSet, Space, Verdict};
    /// # let folder = tempfile::tempdir()?;
    /// # let db = Db::create(folder.path(), Space::euclidean(1))?;
    /// let mut batch = db.write()?;
    /// # batch.insert("a", PointSet::from_rows(&[[1.0]])?)?;
    /// # batch.insert("b", PointSet::from_rows(&[[2.0]])?)?;
    /// batch.mark("a", "b", Verdict::Same)?;
    /// batch.mark("a", "b", Verdict::Different)?;
    /// assert_eq!(batch.undo_mark("a", "b")?, Some(Verdict::Same));
    /// assert_eq!(batch.undo_mark("a", "b")?, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn undo_mark(&mut self, first: impl Into<Name>, second: impl Into<Name>) -> Result<Option<Verdict>> {
        let (first, second) = (first.into(), second.into());
        let (a, b) = (self.node_named(&first)?.hash, self.node_named(&second)?.hash);
        if self.verdict_between(a, b)?.is_none() {
            return Err(Error::NothingToUndo(format!("{first} and {second} have no verdict")));
        }
        self.decide(Decision::Verdict(VerdictRecord::UndoPair(a, b)))?;
        self.verdict_between(a, b)
    }

    /// Chooses the copy to keep in its cluster. Among several such choices, the latest wins.
    pub fn keep(&mut self, name: impl Into<Name>) -> Result<()> {
        let name = name.into();
        self.decide(Decision::Verdict(VerdictRecord::Keep(self.node_named(&name)?.hash, name)))
    }

    /// Takes back the latest choice of this item, or of one that is identical. Any earlier choice in its cluster holds again.
    pub fn undo_keep(&mut self, name: impl Into<Name>) -> Result<()> {
        let name = name.into();
        let hash = self.node_named(&name)?.hash;
        if self.choice_of(hash)?.is_none() {
            return Err(Error::NothingToUndo(format!("{name} is not marked as the copy to keep")));
        }
        self.decide(Decision::Verdict(VerdictRecord::UndoKeep(hash)))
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
        match decision {
            Decision::Retirement(hash, is_retired) => {
                match is_retired {
                    true => self.draft.view.put(RETIRED, &hash, &())?,
                    false => self.draft.view.remove(RETIRED, &hash),
                }
                self.touch(hash)
            }
            Decision::Verdict(VerdictRecord::Pair(a, b, verdict)) => self.judge([a, b], Some(verdict)),
            Decision::Verdict(VerdictRecord::UndoPair(a, b)) => self.judge([a, b], None),
            Decision::Verdict(VerdictRecord::Keep(hash, name)) => {
                let totals = self.totals()?;
                stack(&mut self.draft.view, CHOSEN, &hash, Some((totals.next_choice, name)))?;
                self.draft.new_totals = Some(Totals { next_choice: totals.next_choice + 1, ..totals });
                self.touch(hash)
            }
            Decision::Verdict(VerdictRecord::UndoKeep(hash)) => {
                stack(&mut self.draft.view, CHOSEN, &hash, None)?;
                self.touch(hash)
            }
        }
    }

    fn judge(&mut self, [a, b]: [ContentHash; 2], verdict: Option<Verdict>) -> Result<()> {
        for (one, other) in [(a, b), (b, a)] {
            stack(&mut self.draft.view, VERDICTS, &(one, other), verdict)?;
            self.disturbance.judged.extend(self.draft.view.get(HASHES, &one)?);
        }
        Ok(())
    }

    /// Notes that this content's cluster may have another copy to keep.
    fn touch(&mut self, hash: ContentHash) -> Result<()> {
        if let Some(id) = self.draft.view.get(HASHES, &hash)? {
            self.disturbance.renamed.entry(id).or_default();
        }
        Ok(())
    }
}

/// Puts a decision on top of the earlier ones, or without one takes the top one off.
fn stack<K: Key, V: Serialize + DeserializeOwned>(
    view: &mut View,
    table: Table<K, Vec<V>>,
    key: &K,
    decision: Option<V>,
) -> Result<()> {
    let mut decisions = view.get(table, key)?.unwrap_or_default();
    match decision {
        Some(decision) => decisions.push(decision),
        None => _ = decisions.pop(),
    }
    match decisions.is_empty() {
        true => view.remove(table, key),
        false => view.put(table, key, &decisions)?,
    }
    Ok(())
}

impl Snapshot {
    /// A person's verdict on two stored items, if there is one.
    pub fn verdict(&self, first: impl Into<Name>, second: impl Into<Name>) -> Result<Option<Verdict>> {
        self.verdict_between(self.node_named(&first.into())?.hash, self.node_named(&second.into())?.hash)
    }

    pub(super) fn verdict_between(&self, a: ContentHash, b: ContentHash) -> Result<Option<Verdict>> {
        Ok(self.view.get(VERDICTS, &(a, b))?.and_then(|mut verdicts| verdicts.pop()))
    }

    /// The rank in time of the latest choice of this content, and the name that it was chosen by.
    pub(super) fn choice_of(&self, hash: ContentHash) -> Result<Option<(u64, Name)>> {
        Ok(self.view.get(CHOSEN, &hash)?.and_then(|mut choices| choices.pop()))
    }

    fn node_named(&self, name: &Name) -> Result<Node> {
        self.node(self.named(name)?.content)
    }

    /// All verdicts between live contents, each in both orders.
    pub(super) fn all_verdicts(&self) -> Result<Vec<(Node, Node, Verdict)>> {
        let live = |hash| self.view.get(HASHES, &hash).map(|id| id.map(|id| Node { hash, id }));
        let mut verdicts = Vec::new();
        for ((a, b), given) in self.view.scan(VERDICTS, &())? {
            verdicts
                .extend(live(a)?.zip(live(b)?).zip(given.last()).map(|((a, b), &verdict)| (a, b, verdict)));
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
        for ((_, hash), given) in judge.view.scan(VERDICTS, &hash)? {
            verdicts
                .extend(self.view.get(HASHES, &hash)?.map(|id| Node { hash, id }).zip(given.last().copied()));
        }
        Ok(verdicts)
    }
}

/// The one among [`Snapshot::verdicts_of`] that concerns this content.
pub(super) fn verdict_on(verdicts: &[(Node, Verdict)], id: ContentId) -> Option<Verdict> {
    verdicts.iter().find(|(node, _)| node.id == id).map(|&(_, verdict)| verdict)
}
