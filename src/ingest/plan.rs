//! Gives the inputs their names in a store, and settles those that need not be read.

use std::collections::HashMap;
use std::path::PathBuf;

use super::finding::{Finding, Stored, includes};
use super::input::Input;
use super::progress::Monitor;
use crate::db::{Brief, Item, Metadata, Refusal, Result, Snapshot, Stamp};

/// What decides whether a file is read.
pub(super) struct Planner<'a> {
    pub(super) snapshot: Snapshot,
    pub(super) metadata: &'a Metadata,
    /// What workers made of these files is trusted in any case.
    pub(super) delegated: &'a HashMap<PathBuf, Option<Refusal>>,
    pub(super) trusts_items: bool,
    pub(super) trusts_failures: bool,
}

impl Planner<'_> {
    /// Settles the inputs that the store knows as they are now.
    pub(super) fn settle(self, inputs: &mut [Input], monitor: &Monitor) -> Result<()> {
        let mut briefer = self.snapshot.briefer();
        for input in inputs.iter_mut().take_while(|_| !monitor.should_stop()) {
            let (Some(stamp), None) = (input.stamp, &input.settled) else { continue };
            let finding = match briefer.item(&input.name, &input.root)? {
                Some(item) => self.unchanged(input, item, &stamp),
                None => self.refused(input, &stamp)?,
            };
            if let Some(finding) = finding.map_or_else(|| self.known(input, &stamp), |it| Ok(Some(it)))? {
                input.settle(finding);
            } else if let Some(Some(loss)) =
                self.delegated.get(&input.path).filter(|_| input.unread_bytes > 0)
            {
                input.settle(Finding::Known(loss.clone()));
            }
            #[cfg(feature = "archives")]
            super::archives::drop_known_sidecars(input, &self.snapshot)?;
        }
        Ok(())
    }

    fn trusts_items_of(&self, input: &Input) -> bool {
        self.trusts_items || self.delegated.contains_key(&input.path)
    }

    /// The quick twin of [`Planner::known`], for a file that is one item and is named by its path.
    fn unchanged(&self, input: &Input, item: Brief, stamp: &Stamp) -> Option<Finding> {
        let Brief { metadata, stamp: stored, points, seconds } = item;
        (self.trusts_items_of(input) && stored?.is_unchanged(stamp)).then(|| {
            let lacks_metadata = !includes(&metadata, self.metadata);
            Finding::Unchanged(vec![Stored { name: input.name.clone(), points, seconds, lacks_metadata }])
        })
    }

    fn refused(&self, input: &Input, stamp: &Stamp) -> Result<Option<Finding>> {
        let failure = self.snapshot.failure(&input.name)?.filter(|failure| {
            let is_lasting = (self.trusts_failures || self.delegated.contains_key(&input.path))
                && !failure.refusal.cause.may_pass();
            is_lasting && failure.stamp.is_some_and(|stored| stored.is_unchanged(stamp))
        });
        Ok(failure.map(|failure| Finding::Known(failure.refusal)))
    }

    fn known(&self, input: &mut Input, stamp: &Stamp) -> Result<Option<Finding>> {
        let place = input.place();
        input.name = self.snapshot.file_name(&place)?;
        #[cfg(feature = "archives")]
        if let Some(note) = self.snapshot.archive_note(&input.name)? {
            // Its members are looked up when its turn comes, so that those of all archives are not held at once.
            (input.is_known, input.unread_bytes) = (true, super::archives::unread_bytes(&note, stamp));
            return Ok(None);
        }
        let (file, items) = self.snapshot.file_at(&place)?;
        input.is_known = !items.is_empty();
        let Some(first) = items.first() else { return self.refused(input, stamp) };
        // An archive without its note may have been read only in part.
        let is_whole = first.name == file
            || (first.is_loose() && self.snapshot.member_count(&file)?.is_none_or(|it| it == items.len()));
        let is_unchanged =
            self.trusts_items_of(input) && is_whole && items.iter().all(|item| is_from(item, stamp));
        let stored = items.into_iter().map(|item| Stored::of(item, self.metadata));
        Ok(is_unchanged.then(|| Finding::Unchanged(stored.collect())))
    }
}

/// Whether an item was read from a file that had this stamp.
pub(super) fn is_from(item: &Item, stamp: &Stamp) -> bool {
    item.stamp.is_some_and(|stored| stored.is_unchanged(stamp))
}
