//! Which files a relocation moves, going by what is at the new place. It is made without the turn to write.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::route::Route;
use super::{Mismatch, RelocateOptions, RootError};
use crate::db::{Filter, Item, Name, Place, Result, Snapshot, Stamp};

/// A stored file: one item, or the members of an archive or a table.
pub(super) struct File {
    pub(super) place: Place,
    pub(super) items: Vec<Item>,
}

/// A file that is at its new place.
pub(super) struct Arrival {
    pub(super) file: File,
    pub(super) place: Place,
    /// As it was stored, and as it is now.
    pub(super) stamps: [Stamp; 2],
}

pub(super) struct Plan {
    pub(super) route: Route,
    pub(super) arrivals: Vec<Arrival>,
    pub(super) left: Vec<(File, Mismatch)>,
}

impl Snapshot {
    pub(super) fn plan(&self, old: &Path, new: &Path, options: &RelocateOptions) -> Result<Plan> {
        let (old, files) = self.files_under(old, options)?;
        let route =
            Route::new(old, new).map_err(|cause| RootError::NoTarget { target: new.into(), cause })?;
        let mut plan = Plan { route, arrivals: Vec::new(), left: Vec::new() };
        files.into_iter().for_each(|file| plan.add(file, options));
        plan.check_drives()?;
        plan.check_target(options)?;
        Ok(plan)
    }

    /// By the most literal spelling that the store has, since the old path may be a link to the new one by now.
    fn files_under(&self, old: &Path, options: &RelocateOptions) -> Result<(PathBuf, Vec<File>)> {
        let filter = options.drive.iter().fold(Filter::new().under(old), |filter, drive| filter.drive(drive));
        let mut files = BTreeMap::new();
        for item in self.items_where(&filter) {
            let item = item?;
            if let Some(place) = item.place.clone().filter(|_| item.stamp.is_some()) {
                let key = (place.path(), place.root.volume.clone());
                files.entry(key).or_insert_with(|| File { place, items: Vec::new() }).items.push(item);
            }
        }
        let spelling =
            Name::spellings(old).into_iter().find(|old| files.keys().any(|(path, _)| path.starts_with(old)));
        let old = spelling.ok_or_else(|| RootError::NothingStored(old.into()))?;
        files.retain(|(path, _), _| path.starts_with(&old));
        Ok((old, files.into_values().collect()))
    }
}

impl Plan {
    fn add(&mut self, file: File, options: &RelocateOptions) {
        let path = file.place.path();
        let found = self.route.follow(&file.place);
        if found
            .as_ref()
            .is_ok_and(|(new, _)| new.path() == path && new.root.volume == file.place.root.volume)
        {
            return;
        }
        let found = found.and_then(|(place, now)| Ok((place, [file.stamp_like(&now, options)?, now])));
        // A folder's files can move into a folder of its own, which has some already.
        let was_there = !self.route.old.starts_with(&self.route.new) && path.starts_with(&self.route.new);
        match found {
            Ok((place, stamps)) => self.arrivals.push(Arrival { file, place, stamps }),
            Err(_) if was_there => {}
            Err(mismatch) => self.left.push((file, mismatch)),
        }
    }

    /// A drive and its backup can have the same files, and only one of them has moved.
    fn check_drives(&self) -> Result<(), RootError> {
        let mut claims = HashMap::new();
        for Arrival { file: File { place, .. }, .. } in &self.arrivals {
            let rival = claims.insert(place.path(), &place.root).filter(|it| it.is_apart_from(&place.root));
            if let Some(rival) = rival {
                let drives = rival.drive().into_iter().chain(place.root.drive()).collect();
                return Err(RootError::SeveralDrives { path: Name::from(&self.route.old), drives });
            }
        }
        Ok(())
    }

    /// A drive that has no file at the new place is not the one that was moved, and is no objection.
    fn check_target(&self, options: &RelocateOptions) -> Result<(), RootError> {
        let (moved, found) = (self.volumes(), self.arrivals.len());
        let objects =
            |file: &File| found == 0 || (!options.partial && moved.contains(&file.place.root.volume));
        let objections = Vec::from_iter(self.left.iter().filter(|(file, _)| objects(file)));
        let Some((file, mismatch)) = objections.first() else { return Ok(()) };
        Err(RootError::WrongTarget {
            target: Name::from(&self.route.new),
            found,
            stored: found + objections.len(),
            example: self.route.target(&file.place.path()).unwrap_or_default().into(),
            mismatch: *mismatch,
        })
    }

    /// The drives that files move from.
    pub(super) fn volumes(&self) -> BTreeSet<Option<String>> {
        self.arrivals.iter().map(|arrival| arrival.file.place.root.volume.clone()).collect()
    }
}

impl File {
    /// The stored stamp that fits. Members can have several, if their archive grew between two readings.
    fn stamp_like(&self, now: &Stamp, options: &RelocateOptions) -> Result<Stamp, Mismatch> {
        let judged =
            self.items.iter().filter_map(|item| item.stamp).map(|it| (Mismatch::between(&it, now), it));
        match judged.min_by_key(|(mismatch, _)| *mismatch).ok_or(Mismatch::Absent)? {
            (None, stamp) => Ok(stamp),
            (Some(Mismatch::OtherTime), stamp) if options.size_only => Ok(stamp),
            (Some(mismatch), _) => Err(mismatch),
        }
    }
}
