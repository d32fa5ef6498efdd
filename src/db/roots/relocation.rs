//! Follows files that were moved, without reading them.

use std::collections::HashMap;
use std::path::Path;

use super::Mismatch;
use super::naming::renamed;
use super::plan::{Arrival, Plan};
use crate::db::records::{Decision, VerdictRecord};
use crate::db::tables::CHOSEN;
use crate::db::{Batch, Db, Error, Item, Name, Occurrence, Place, Result, Snapshot};

/// How to follow a move.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RelocateOptions {
    /// Checks the files and tells the outcome, and changes nothing.
    pub dry_run: bool,
    /// Moves the files that are at the new place, even if others are not.
    pub partial: bool,
    /// Goes by size alone, for files that were copied without their times.
    pub size_only: bool,
    /// Only the files of the drive that [`Root::drive`](crate::Root::drive) calls so.
    pub drive: Option<String>,
}

impl RelocateOptions {
    /// All files or none, each with its size and time unchanged.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`dry_run`](field@Self::dry_run).
    pub fn dry_run(self, dry_run: bool) -> Self {
        Self { dry_run, ..self }
    }

    /// Sets [`partial`](field@Self::partial).
    pub fn partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }

    /// Sets [`size_only`](field@Self::size_only).
    pub fn size_only(self, size_only: bool) -> Self {
        Self { size_only, ..self }
    }

    /// Sets [`drive`](field@Self::drive).
    pub fn drive(self, drive: impl Into<Option<String>>) -> Self {
        Self { drive: drive.into(), ..self }
    }
}

/// What [`Db::relocate`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relocation {
    /// Each item's name before and after.
    pub moved: Vec<(Name, Name)>,
    /// The items that stay as they were, each with what is wrong at the new place.
    pub left: Vec<(Name, Mismatch)>,
}

impl Db {
    /// Gives the items from `old`, a folder or a file, the names and places that they have under `new`.
    ///
    /// It opens no file, and refuses unless each has its stored size and time at the new place. The change is
    /// one commit, and keeps metadata, verdicts and clusters. If both paths are the same, the items pass to the
    /// drive that is there now. A name that is not made from its file's path stays as it is.
    ///
    /// ```no_run
    /// # fn run(db: simdb::Db) -> simdb::Result<()> {
    /// let done = db.relocate("/mnt/old/crawl", "/mnt/new/crawl", &Default::default())?;
    /// println!("{} items moved", done.moved.len());
    /// # Ok(()) }
    /// ```
    pub fn relocate(
        &self,
        old: impl AsRef<Path>,
        new: impl AsRef<Path>,
        options: &RelocateOptions,
    ) -> Result<Relocation> {
        let snapshot = self.read()?;
        let mut plan = snapshot.plan(old.as_ref(), new.as_ref(), options)?;
        let mut done = Relocation::default();
        for (file, mismatch) in &plan.left {
            done.left.extend(file.items.iter().map(|item| (item.name.clone(), *mismatch)));
        }
        if options.dry_run {
            for arrival in &plan.arrivals {
                let moved = snapshot.moved(arrival)?;
                done.moved.extend(moved.map(|(item, occurrence)| (item.name.clone(), occurrence.name)));
            }
        } else {
            drop(snapshot);
            let mut batch = self.write()?;
            done.moved = batch.move_items(&mut plan)?;
            batch.carry_choices(&done.moved)?;
            batch.commit_deferred()?;
        }
        Ok(done)
    }
}

impl Snapshot {
    /// Each of a file's items, and what it becomes.
    fn moved<'a>(
        &self,
        arrival: &'a Arrival,
    ) -> Result<impl Iterator<Item = (&'a Item, Occurrence)> + use<'a>> {
        let (Arrival { file, place: new, stamps: [stored, now] }, name) =
            (arrival, self.file_name(&arrival.place)?);
        Ok(file.items.iter().map(move |item| {
            let in_new =
                |own| Place { root: new.root.clone(), relative_path: new.relative_path.clone(), ..own };
            let occurrence = Occurrence {
                name: renamed(&item.name, &file.place, &name),
                metadata: item.metadata.clone(),
                place: item.place.clone().map(in_new),
                stamp: item.stamp.map(|own| if own.is_unchanged(stored) { *now } else { own }),
            };
            (item, occurrence)
        }))
    }
}

impl Batch<'_> {
    /// All leave before any arrives, since one may take another's name.
    fn move_items(&mut self, plan: &mut Plan) -> Result<Vec<(Name, Name)>> {
        let notes = self.take_notes(plan)?;
        for file in plan.arrivals.iter_mut().map(|arrival| &mut arrival.file) {
            // Another writer may have changed some while the files were looked at.
            for planned in std::mem::take(&mut file.items) {
                if let Some(item) = self.item(&planned.name)?.filter(|item| item.place == planned.place) {
                    self.remove(&item.name)?;
                    file.items.push(item);
                }
            }
        }
        let mut moved = Vec::new();
        for arrival in &plan.arrivals {
            for (item, mut occurrence) in self.moved(arrival)? {
                // The new place may have been ingested already.
                match self.item(&occurrence.name)? {
                    Some(other) if other.path() != arrival.place.path() => {
                        return Err(Error::NameTaken(other.name));
                    }
                    Some(mut other) if other.hash == item.hash => {
                        other.metadata.append(&mut occurrence.metadata);
                        occurrence.metadata = other.metadata;
                    }
                    _ => {}
                }
                moved.push((item.name.clone(), occurrence.name.clone()));
                self.replace_known(occurrence, item.hash)?;
            }
        }
        self.put_notes(notes).map(|()| moved)
    }

    /// For one item that has a new name.
    #[cfg(feature = "ffmpeg")]
    pub(crate) fn carry_choice(&mut self, old: &Item, new: &Name) -> Result<()> {
        let is_chosen =
            self.view.get(CHOSEN, &old.hash)?.into_iter().flatten().any(|(_, name)| name == old.name);
        if is_chosen { self.carry_choices(&[(old.name.clone(), new.clone())]) } else { Ok(()) }
    }

    /// A choice of the copy to keep has its name. The latest wins, so the later ones are taken back and made again too.
    fn carry_choices(&mut self, moved: &[(Name, Name)]) -> Result<()> {
        let moved: HashMap<&Name, &Name> = moved.iter().map(|(old, new)| (old, new)).collect();
        let mut choices = Vec::new();
        for (hash, of_content) in self.view.scan(CHOSEN, &())? {
            choices.extend(of_content.into_iter().map(|(rank, name)| (rank, hash, name)));
        }
        choices.sort();
        let again = choices.iter().skip_while(|(.., name)| !moved.contains_key(name));
        for &(_, hash, _) in again.clone() {
            self.decide(Decision::Verdict(VerdictRecord::UndoKeep(hash)))?;
        }
        for (_, hash, name) in again {
            let name = moved.get(name).copied().unwrap_or(name).clone();
            self.decide(Decision::Verdict(VerdictRecord::Keep(*hash, name)))?;
        }
        Ok(())
    }
}
