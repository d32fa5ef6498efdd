//! The roots that a store has items from, and the files that are missing from them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Drives, Presence, RootError, RootState};
use crate::db::{Filter, Item, Name, Result, Root, Snapshot};

/// What [`Snapshot::missing`] found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Missing {
    /// The items whose files are certainly gone, in the order of their names.
    pub items: Vec<Item>,
    /// The items whose files could not be looked at, and so may well be there.
    pub unknown: Vec<Name>,
}

impl Snapshot {
    /// The roots of the items that a filter admits, each with the number of those.
    pub fn roots(&self, filter: &Filter) -> Result<BTreeMap<Root, usize>> {
        let mut roots = BTreeMap::new();
        for item in self.items_where(filter) {
            if let Some(place) = item?.place {
                *roots.entry(place.root).or_default() += 1;
            }
        }
        Ok(roots)
    }

    /// All that a filter admits of the root at this path. If several drives were there, it must choose one.
    pub fn items_of_root(&self, path: impl AsRef<Path>, filter: &Filter) -> Result<Vec<Item>> {
        let (given, paths) = (Name::from(path.as_ref()), Name::spellings(&path));
        let is_of_it = |item: &Item| root_of(item).is_some_and(|it| paths.contains(&it.path.to_path_buf()));
        let items = self.items_where(filter).filter(|item| item.as_ref().map_or(true, is_of_it));
        let items: Vec<Item> = items.collect::<Result<_>>()?;
        let drives = BTreeSet::from_iter(items.iter().filter_map(|item| root_of(item)?.drive()));
        match (items.len(), drives.len()) {
            (0, _) => Err(RootError::NothingStored(given).into()),
            (_, 2..) => Err(RootError::SeveralDrives { path: given, drives: Vec::from_iter(drives) }.into()),
            _ => Ok(items),
        }
    }

    /// Of the items that a filter admits, those whose files were deleted. It changes nothing.
    ///
    /// It refuses if one of their roots is not [here](RootState::Here), or has none of its files: that is
    /// how an unplugged drive or a moved folder looks.
    ///
    /// ```no_run
    /// # fn run(db: simdb::Db) -> simdb::Result<()> {
    /// let mut batch = db.write()?;
    /// for item in batch.missing(&simdb::Filter::new().under("/videos"))?.items {
    ///     batch.remove(item.name)?;
    /// }
    /// batch.commit()?;
    /// # Ok(()) }
    /// ```
    pub fn missing(&self, filter: &Filter) -> Result<Missing> {
        let (mut drives, mut missing, mut inhabited) = (Drives::new(), Missing::default(), BTreeSet::new());
        for item in self.items_where(filter) {
            let item = item?;
            if let Some(root) = root_of(&item).filter(|_| item.stamp.is_some()) {
                match drives.state(root) {
                    RootState::Here => {}
                    state => return Err(RootError::Offline { root: root.path.clone(), state }.into()),
                }
            }
            match drives.presence(&item) {
                Presence::Present => inhabited.extend(item.place.map(|place| place.root)),
                // Without a root, nothing tells a deleted file from an unplugged drive.
                Presence::Missing if item.place.is_some() => missing.items.push(item),
                Presence::Missing | Presence::Offline | Presence::Unreadable => {
                    missing.unknown.push(item.name)
                }
                Presence::Changed | Presence::Untracked => {}
            }
        }
        let mut doubtful: BTreeSet<&Root> = missing.items.iter().filter_map(root_of).collect();
        doubtful.retain(|root| !inhabited.contains(*root));
        // Files that the filter leaves out vouch for their root too.
        let mut all = self.items();
        while let Some(root) = doubtful.first() {
            let item = all.next().ok_or_else(|| RootError::Deserted(root.path.clone()))??;
            if let Some(root) = root_of(&item).filter(|root| doubtful.contains(root))
                && drives.presence(&item) == Presence::Present
            {
                doubtful.remove(root);
            }
        }
        Ok(missing)
    }
}

fn root_of(item: &Item) -> Option<&Root> {
    item.place.as_ref().map(|place| &place.root)
}
