//! From where a file was to where it is said to be now, and whether it is.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use super::Drives;
use super::root::is_absence;
use crate::db::{Name, Place, Stamp};

/// What a copy's time is rounded to by NTFS and SMB, some copying programs, exFAT, tar and FAT.
const TIME_UNITS_NS: [i64; 6] = [100, 1000, 1_000_000, 10_000_000, 1_000_000_000, 2_000_000_000];

/// How the file at a new place is not the stored one. It displays as what follows the file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mismatch {
    /// It has the same size, and another time.
    OtherTime,
    /// It has another size.
    OtherSize,
    /// There is none.
    Absent,
    /// The system gave this error.
    Unreadable(ErrorKind),
}

impl Mismatch {
    /// A time that another file system has rounded counts as the same.
    pub(super) fn between(stored: &Stamp, now: &Stamp) -> Option<Mismatch> {
        let shift_ns = now.modified_ns.abs_diff(stored.modified_ns);
        let is_rounded_to = |unit: i64| now.modified_ns % unit == 0 && shift_ns < unit as u64;
        if stored.size_bytes != now.size_bytes {
            return Some(Mismatch::OtherSize);
        }
        (shift_ns > 0 && !TIME_UNITS_NS.into_iter().any(is_rounded_to)).then_some(Mismatch::OtherTime)
    }
}

impl From<io::Error> for Mismatch {
    fn from(error: io::Error) -> Mismatch {
        if is_absence(&error) { Mismatch::Absent } else { Mismatch::Unreadable(error.kind()) }
    }
}

/// The move of one folder or file.
pub(in crate::db) struct Route {
    /// As the store spells it.
    pub(super) old: PathBuf,
    /// As ingest would spell it.
    pub(super) new: PathBuf,
    drives: Drives,
}

impl Route {
    pub(super) fn new(old: PathBuf, new: &Path) -> io::Result<Route> {
        let new =
            if fs::metadata(new)?.is_dir() { new.canonicalize()? } else { Name::of_file(new).to_path_buf() };
        Ok(Route { old, new, drives: Drives::new() })
    }

    /// Where a path leads now, or `None` if the move does not concern it.
    pub(super) fn target(&self, path: &Path) -> Option<PathBuf> {
        Some(self.new.iter().chain(path.strip_prefix(&self.old).ok()?).collect())
    }

    /// The new place of a file, as ingest would give it, and the stamp of what is there.
    pub(in crate::db) fn follow(&mut self, place: &Place) -> Result<(Place, Stamp), Mismatch> {
        let file = self.target(&place.path()).ok_or(Mismatch::Absent)?;
        let stamp = Stamp::of(&fs::metadata(&file)?);
        // A part of a root stays in it if it can, and otherwise becomes a root of its own.
        let root = place.root.path.to_path_buf();
        let folder = self.target(&root).or(Some(root).filter(|root| self.new.starts_with(root)));
        let file = Name::of_file(file).to_path_buf();
        let found = self.drives.place(folder.as_ref().unwrap_or(&self.new), &file, &stamp)?;
        Ok((Place { root: found.root, relative_path: found.relative_path, ..place.clone() }, stamp))
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Mismatch::OtherTime => f.pad("has another time"),
            Mismatch::OtherSize => f.pad("has another size"),
            Mismatch::Absent => f.pad("is not there"),
            Mismatch::Unreadable(cause) => write!(f, "cannot be read ({cause})"),
        }
    }
}
