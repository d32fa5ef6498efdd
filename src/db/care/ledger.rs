//! What a store holds, and where its records are. The catalog and the columns each tell it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::decisions::Decisions;
use crate::db::content::ContentId;
use crate::db::records::{Change, OccurrenceId, OccurrenceRecord, RootId};
use crate::db::tables::{CONTENTS, NAMES, OCCURRENCES, ROOTS};
use crate::db::{Name, Result};
use crate::store::{Offset, View};

#[derive(Clone, PartialEq)]
pub(super) struct Line {
    pub(super) name: Name,
    pub(super) content: ContentId,
    pub(super) at: Offset,
}

#[derive(Default, PartialEq)]
pub(super) struct Ledger {
    /// Dead or alive.
    pub(super) contents: BTreeMap<ContentId, Offset>,
    pub(super) roots: BTreeMap<RootId, Offset>,
    pub(super) items: BTreeMap<OccurrenceId, Line>,
    pub(super) decisions: Decisions,
}

impl Ledger {
    pub(super) fn of_catalog(view: &View) -> Result<Ledger> {
        let mut names: BTreeMap<_, _> =
            view.scan(NAMES, &())?.into_iter().map(|(name, records)| (records, name)).collect();
        let (mut items, misfit) = (BTreeMap::new(), || view.inconsistent("its names do not fit its items"));
        for ((content, id), at) in view.scan(OCCURRENCES, &())? {
            let content_at = view.require(CONTENTS, &content)?.record_at;
            items.insert(id, Line { name: names.remove(&(at, content_at)).ok_or_else(misfit)?, content, at });
        }
        if !names.is_empty() {
            return Err(misfit().into());
        }
        Ok(Ledger {
            contents: view
                .scan(CONTENTS, &())?
                .into_iter()
                .map(|(id, entry)| (id, entry.record_at))
                .collect(),
            roots: view.scan(ROOTS, &())?.into_iter().collect(),
            items,
            decisions: Decisions::of_catalog(view)?,
        })
    }

    /// Replays records, some of which may be missing. Also gives the contents that never had a name, unless
    /// the removal of an unknown item follows, which may well be theirs.
    pub(super) fn of_records(
        records: impl Iterator<Item = (Offset, Change)>,
    ) -> (Ledger, BTreeSet<ContentId>) {
        let (mut ledger, mut nameless) = (Ledger::default(), BTreeSet::new());
        for (at, change) in records {
            match &change {
                Change::Content(record) => _ = nameless.insert(record.id),
                Change::Occurrence(record) => _ = nameless.remove(&record.content),
                Change::Removal(id) if !ledger.items.contains_key(id) => nameless.clear(),
                _ => {}
            }
            ledger.apply(at, change);
        }
        // Where a name has two items, the first was removed, though the record of that is lost.
        let latest: HashMap<_, _> = ledger.items.iter().map(|(id, line)| (&line.name, *id)).collect();
        let latest: BTreeSet<_> = latest.into_values().collect();
        ledger.items.retain(|id, _| latest.contains(id));
        (ledger, nameless)
    }

    pub(super) fn apply(&mut self, at: Offset, change: Change) {
        match change {
            Change::Content(record) => _ = self.contents.insert(record.id, at),
            Change::Root(record) => _ = self.roots.insert(record.id, at),
            Change::Occurrence(OccurrenceRecord { id, content, name, .. }) => {
                self.items.insert(id, Line { name, content, at });
            }
            Change::Removal(id) => _ = self.items.remove(&id),
            Change::Decision(decision) => self.decisions.apply(decision),
        }
    }

    /// The live contents in their order, each with its items, oldest first.
    pub(super) fn by_content(&self) -> BTreeMap<ContentId, Vec<&Line>> {
        let mut contents: BTreeMap<_, Vec<_>> = BTreeMap::new();
        self.items.values().for_each(|line| contents.entry(line.content).or_default().push(line));
        contents
    }
}
