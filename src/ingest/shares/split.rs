//! Which files go to workers, and to which.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::{ShareFolder, discard};
use super::join::Joiner;
use super::share::Share;
use crate::db::{Db, Drives, Name, Presence, Result, Snapshot};
use crate::ingest::finding::Finding;
use crate::ingest::input::Input;
use crate::ingest::target::Target;
use crate::ingest::{Ingest, IngestError};

/// Keeps the list of a share's files within what can be encoded, however long their paths are.
const MAX_SHARE_FILES: usize = 4096;

/// An ingest whose new files wait for workers; see [`Ingest::split`].
#[derive(Debug)]
#[must_use = "the shares add nothing to the store until they are joined"]
pub struct Split {
    pub(super) store: PathBuf,
    /// A dry run has none.
    pub(super) folder: Option<ShareFolder>,
    /// The files of each share.
    pub(super) shares: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// Why some were given up.
    pub(super) losses: HashMap<PathBuf, String>,
}

impl Split {
    /// The path of each share, which is all that [`Ingest::run_share`] needs.
    pub fn shares(&self) -> impl Iterator<Item = &Path> {
        self.shares.keys().map(PathBuf::as_path)
    }

    /// Has the files that a share's worker did not finish reported as failed, for this reason. Otherwise
    /// [`Ingest::join`] reads them itself.
    pub fn give_up(&mut self, share: impl Into<PathBuf>, reason: impl Into<String>) {
        self.losses.insert(share.into(), reason.into());
    }
}

impl Ingest<'_> {
    /// Cuts the files that are new to `store` into about `count` shares of like size in bytes, for other processes or
    /// machines to [read](Ingest::run_share). [`Ingest::join`] then gives the items and clusters of [`Ingest::run_at`].
    ///
    /// Give all three calls the same settings. Every machine must find the inputs and `scratch` at the same paths.
    /// The workers' stores go into a folder of their own in `scratch`; those of an interrupted run are merged first.
    ///
    /// ```no_run
    /// # fn main() -> Result<(), simdb::IngestError> {
    /// let ingest = || simdb::Ingest::new(["/shared/crawls"]);
    /// let split = ingest().split("crawls.simdb", "/shared/scratch", 64)?;
    /// for share in split.shares() {
    ///     ingest().run_share(share)?; // anywhere, and side by side
    /// }
    /// ingest().join(split)?;
    /// # Ok(()) }
    /// ```
    pub fn split(
        mut self,
        store: impl AsRef<Path>,
        scratch: impl AsRef<Path>,
        count: usize,
    ) -> Result<Split, IngestError> {
        let target = Target::at(store.as_ref())?;
        let store = target.path().to_owned();
        let mut split = Split { store, folder: None, shares: BTreeMap::new(), losses: HashMap::new() };
        if self.settings.is_dry {
            return Ok(split);
        }
        let folder = ShareFolder::claim(scratch.as_ref(), &split.store)?;
        match target.get_or_create()? {
            Some(db) => Joiner::default().take(db, &folder.shares()?, &self.is_cancelled)?,
            // They were for a store that has been deleted.
            None => folder.shares()?.iter().try_for_each(|share| discard(share))?,
        }
        self.settings.exclusions.push(ShareFolder::name_for(&split.store));
        if let Some((db, inputs)) = self.with_rounds(target, |rounds| rounds.survey())? {
            split.shares = write_shares(&db, inputs, &folder, count)?;
        }
        Ok(Split { folder: Some(folder), ..split })
    }
}

fn write_shares(
    db: &Db,
    mut inputs: Vec<Input>,
    folder: &ShareFolder,
    count: usize,
) -> Result<BTreeMap<PathBuf, Vec<PathBuf>>, IngestError> {
    let snapshot = db.read()?;
    // The first tables of a new store have been read for its space, and set the order of the columns too.
    let mut coordinates = snapshot.coordinates()?;
    for input in &mut inputs {
        if let Some(mut finding) = input.settled.take_if(|it| matches!(it, Finding::Read(..))) {
            finding.arrange(&mut coordinates);
        }
    }
    // What has changed, or shares its path with another drive's file, takes the store itself to make sense of.
    inputs
        .retain(|input| input.settled.is_none() && !input.is_known && input.name == Name::from(&input.path));
    leave_out_moved(&mut inputs, &snapshot)?;

    let sizes_bytes = Vec::from_iter(inputs.iter().map(|input| input.unread_bytes));
    let (mut shares, mut rest) = (BTreeMap::new(), &inputs[..]);
    for (len, path) in run_lengths(&sizes_bytes, count).into_iter().zip(folder.vacancies()) {
        let run;
        (run, rest) = rest.split_at(len);
        Share::new(db.space().clone(), coordinates.clone(), run).write(&path)?;
        shares.insert(path, run.iter().map(|input| input.path.clone()).collect());
    }
    Ok(shares)
}

/// A file that may be a stored one in another place needs no decoding, and its item has to follow it.
fn leave_out_moved(inputs: &mut Vec<Input>, snapshot: &Snapshot) -> Result<()> {
    let sizes_bytes: HashSet<u64> = inputs.iter().map(|input| input.unread_bytes).collect();
    if sizes_bytes.is_empty() {
        return Ok(());
    }
    // Each size, with the time that a file must have too. A copy stands only for a file that is surely gone.
    let (mut drives, mut away) = (Drives::new(), HashSet::new());
    for item in snapshot.items() {
        let item = item?;
        let Some(stamp) = item.stamp.filter(|stamp| sizes_bytes.contains(&stamp.size_bytes)) else {
            continue;
        };
        match drives.presence(&item) {
            Presence::Missing => away.insert((stamp.size_bytes, None)),
            Presence::Offline => away.insert((stamp.size_bytes, Some(stamp.modified_ns))),
            _ => continue,
        };
    }
    inputs.retain(|input| {
        let time_ns = input.stamp.map(|stamp| stamp.modified_ns);
        ![None, time_ns].iter().any(|&time_ns| away.contains(&(input.unread_bytes, time_ns)))
    });
    Ok(())
}

/// Cuts files into runs. Each takes its part of the bytes that are left, so a huge file does not starve the others.
fn run_lengths(sizes_bytes: &[u64], count: usize) -> Vec<usize> {
    let mut left_bytes = sizes_bytes.iter().fold(0, |sum: u64, &size| sum.saturating_add(size));
    let (mut lengths, mut room_bytes) = (Vec::new(), 0);
    for &size_bytes in sizes_bytes {
        match lengths.last_mut() {
            Some(len) if *len < MAX_SHARE_FILES && size_bytes / 2 <= room_bytes => *len += 1,
            _ => {
                room_bytes = left_bytes / count.saturating_sub(lengths.len()).max(1) as u64;
                lengths.push(1);
            }
        }
        (left_bytes, room_bytes) =
            (left_bytes.saturating_sub(size_bytes), room_bytes.saturating_sub(size_bytes));
    }
    lengths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_of_like_size_in_bytes() {
        assert_eq!(run_lengths(&[10; 9], 3), [3, 3, 3]);
        assert_eq!(run_lengths(&[900, 10, 10, 10, 10, 40], 3), [1, 4, 1]);
        assert_eq!(run_lengths(&[10, 10], 5), [1, 1]);
        assert_eq!(run_lengths(&[0; MAX_SHARE_FILES + 1], 0), [MAX_SHARE_FILES, 1]);
    }
}
