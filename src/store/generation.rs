//! Writing a store afresh: the next generation is a store of its own in a subfolder, until its files move up.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::folder::{CATALOG, Folder, NEW_CATALOG};
use super::handle::Store;
use super::locks::{FolderLock, LOCK_FILE, RebuildLock, TurnLock};
use super::manifest::FileEntry;
use super::record::Kind;
use super::view::View;
use super::{Result, StoreError};

pub(super) const STAGE: &str = "rebuilding";

/// Damaged files go into a folder of this name and a number.
const ASIDE: &str = "damaged-";

/// The list of losses among the files that are set aside, in case no one reads the report.
const LOSSES_FILE: &str = "losses.txt";

/// A generation's number is this far above that of any file, and its index files count on from there. So
/// the names stay apart, though maintenance of the old generation goes on meanwhile.
const NUMBER_GAP: u32 = 10_000;

/// What to set aside when a new generation takes over.
#[derive(Default)]
pub(crate) struct Aside {
    /// Files of the store's folder. Those that are missing are passed over.
    pub(crate) files: Vec<PathBuf>,
    /// The text that lists what is lost, if anything is.
    pub(crate) losses: String,
}

impl Store {
    /// The right to build the next generation, unless someone else has it.
    pub(crate) fn try_lock_rebuild(&self) -> Result<Option<RebuildLock>> {
        RebuildLock::try_take(self.folder.disk(), self.path())
    }

    /// Keeps writers out, whatever state the catalog is in.
    pub(crate) fn lock_writers(&self, timeout: Duration) -> Result<TurnLock> {
        self.folder.wait_for_turn(timeout)
    }

    pub(crate) fn free_bytes(&self) -> Option<u64> {
        self.folder.disk().free_bytes(self.path())
    }

    /// Whether a rebuild is under way, or was interrupted. A folder with anything else in it is a user's.
    pub(crate) fn has_stage(&self) -> Result<bool> {
        let is_own = |name: &String| {
            [LOCK_FILE, CATALOG, NEW_CATALOG].contains(&name.as_str())
                || FileEntry::number_of(name).is_some_and(|number| number >= NUMBER_GAP)
        };
        Ok(self.is_taken(STAGE)? && self.names_in(STAGE)?.is_some_and(|names| names.iter().all(is_own)))
    }

    /// Creates the next generation, empty. The arguments are those of [`Store::create`].
    pub(crate) fn create_stage(
        &self,
        lock: &RebuildLock,
        stems: &[&str],
        first: (Kind, &[u8]),
    ) -> Result<Store> {
        self.remove_stage(lock)?;
        let stage = self.subfolder(STAGE)?;
        if self.is_taken(STAGE)? {
            return Err(StoreError::InTheWay(stage.path));
        }
        stage.create(self.highest_number()?.saturating_add(NUMBER_GAP), stems, first)?;
        Store::open(stage.disk, &stage.path)
    }

    pub(crate) fn remove_stage(&self, _: &RebuildLock) -> Result<()> {
        if !self.has_stage()? {
            return Ok(());
        }
        let stage = self.subfolder(STAGE)?;
        stage.list()?.iter().try_for_each(|name| stage.remove(name))?;
        stage.disk().remove_folder(&stage.path).map_err(StoreError::io(&stage.path))?;
        self.folder.sync()
    }

    /// Puts the next generation, which must be closed, in force. The commit point is the catalog's rename.
    pub(crate) fn adopt_stage(&self, _: (&RebuildLock, &FolderLock, &TurnLock), aside: &Aside) -> Result<()> {
        let stage = self.subfolder(STAGE)?;
        let (_, manifest) = Store::in_folder(self.subfolder(STAGE)?, CATALOG).latest()?;
        if self.highest_number()? >= manifest.primary.generation {
            return Err(StoreError::Overtaken(self.path().to_owned()));
        }
        // The seals come last, so that no repair takes a part of the generation for the whole.
        let names: Vec<_> = manifest.files().map(|file| &file.name).collect();
        for group in [&names[1..], &names[..1]] {
            group.iter().try_for_each(|name| move_file(&stage.path.join(name), &self.folder))?;
            self.folder.sync()?;
        }
        self.set_aside(aside)?;
        move_file(&stage.path.join(CATALOG), &self.folder)?;
        self.folder.sync()
    }

    /// Deletes for good the files of these stems that the catalog does not list. Gives those that stay.
    pub(crate) fn purge(&self, lock: &FolderLock, stems: &[&str]) -> Result<Vec<PathBuf>> {
        // The catalog's name must be durable before the files of the catalog before it go.
        self.folder.sync()?;
        let kept = self.sweep(lock, stems)?;
        self.folder.sync()?;
        Ok(kept)
    }

    /// The folders in which repairs have set files aside.
    pub(crate) fn aside_folders(&self) -> Result<Vec<PathBuf>> {
        let mut numbers: Vec<u32> =
            self.folder.list()?.iter().filter_map(|name| name.strip_prefix(ASIDE)?.parse().ok()).collect();
        numbers.sort_unstable();
        let is_own =
            |name: &String| name == CATALOG || name == LOSSES_FILE || FileEntry::stem_of(name).is_some();
        let mut folders = Vec::new();
        for name in numbers.iter().map(|number| format!("{ASIDE}{number}")) {
            if self.names_in(&name)?.is_some_and(|names| names.iter().any(is_own)) {
                folders.push(self.path().join(name));
            }
        }
        Ok(folders)
    }

    pub(crate) fn catalog_path(&self) -> PathBuf {
        self.catalog.path().to_owned()
    }

    /// Gives the catalog's free pages back. Nothing else may have the store open.
    pub(crate) fn shrink_catalog(&self) -> Result<()> {
        self.catalog.shrink()
    }

    fn set_aside(&self, aside: &Aside) -> Result<()> {
        let names = self.folder.list()?;
        let is_there = |file: &&PathBuf| names.iter().any(|name| file.ends_with(name));
        if aside.losses.is_empty() && !aside.files.iter().any(|file| is_there(&file)) {
            return Ok(());
        }
        let name = (1..).map(|number: u64| format!("{ASIDE}{number}")).find(|name| !names.contains(name));
        let folder = self.subfolder(&name.unwrap_or_default())?;
        folder.disk().create_folder(&folder.path).map_err(StoreError::io(&folder.path))?;
        if !aside.losses.is_empty() {
            let file = folder.create_file(LOSSES_FILE)?;
            file.write_at(0, aside.losses.as_bytes())
                .and_then(|()| file.sync())
                .map_err(StoreError::io(&folder.path.join(LOSSES_FILE)))?;
        }
        for file in aside.files.iter().filter(is_there) {
            move_file(file, &folder)?;
            folder.sync()?;
            self.folder.sync()?;
        }
        folder.sync()
    }

    fn is_taken(&self, name: &str) -> Result<bool> {
        Ok(self.folder.list()?.iter().any(|other| other == name))
    }

    /// `None` if it is not a folder.
    fn names_in(&self, subfolder: &str) -> Result<Option<Vec<String>>> {
        match self.subfolder(subfolder)?.list() {
            Err(StoreError::NotAStore(_)) => Ok(None),
            names => names.map(Some),
        }
    }

    fn subfolder(&self, name: &str) -> Result<Folder> {
        Folder::new(self.disk(), &self.path().join(name))
    }

    fn highest_number(&self) -> Result<u32> {
        Ok(self.folder.list()?.iter().filter_map(|name| FileEntry::number_of(name)).max().unwrap_or(0))
    }
}

impl View {
    /// Numbers this view's batch as the one after `number`. Without a catalog, that tells which of two
    /// generations is the later.
    pub(crate) fn follow_batch(&mut self, number: u64) {
        self.manifest.primary.number = number;
    }
}

fn move_file(file: &Path, folder: &Folder) -> Result<()> {
    let name = file.file_name().ok_or(ErrorKind::InvalidInput.into());
    name.and_then(|name| folder.disk().rename(file, &folder.path.join(name))).map_err(StoreError::io(file))
}
