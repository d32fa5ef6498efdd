//! A root's identity, and whether it is where it was.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::{fmt, fs};

use super::volume::volume_of;
use crate::db::Root;

/// Enough to tell apart the few drives that share one mount point.
const TAG_DIGITS: usize = 8;

/// What is at a root's path now. It displays as a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RootState {
    /// The folder, on the drive that it was on.
    Here,
    /// No folder: it was moved or deleted, or its drive is unplugged.
    Gone,
    /// An empty folder, such as a mount point without its drive.
    Empty,
    /// A folder of another drive.
    Replaced,
    /// The system gave this error.
    Unreadable(ErrorKind),
}

impl RootState {
    /// The name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            RootState::Here => "here",
            RootState::Gone => "gone",
            RootState::Empty => "empty",
            RootState::Replaced => "replaced",
            RootState::Unreadable(_) => "unreadable",
        }
    }
}

impl Root {
    /// A folder as a root: its absolute path, with links resolved, and the identity of its drive.
    ///
    /// ```
    /// let root = simdb::Root::of(".")?;
    /// assert_eq!(root.state(), simdb::RootState::Here);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn of(folder: impl AsRef<Path>) -> io::Result<Root> {
        let folder = folder.as_ref().canonicalize()?;
        Ok(Root { volume: volume_of(&folder)?, path: folder.into() })
    }

    /// Looks at what is at its path now.
    pub fn state(&self) -> RootState {
        let folder = self.path.to_path_buf();
        let look = || {
            Ok(match fs::read_dir(&folder)?.next().transpose()? {
                None => RootState::Empty,
                Some(_) if self.volume.is_some() && volume_of(&folder)? != self.volume => RootState::Replaced,
                Some(_) => RootState::Here,
            })
        };
        look().unwrap_or_else(|error| match is_absence(&error) {
            true => RootState::Gone,
            false => RootState::Unreadable(error.kind()),
        })
    }

    /// A few digits that stand for its drive, if that is known.
    pub fn drive(&self) -> Option<String> {
        Some(blake3::hash(self.volume.as_ref()?.as_bytes()).to_hex()[..TAG_DIGITS].into())
    }

    /// Whether the two are known to be on different drives.
    pub(super) fn is_apart_from(&self, other: &Root) -> bool {
        self.volume.is_some() && other.volume.is_some() && self.volume != other.volume
    }
}

/// Whether an error says that nothing is at a path, rather than that the system could not tell.
pub(super) fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

impl fmt::Display for RootState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RootState::Here => f.pad("it is here"),
            RootState::Gone => f.pad("the folder is gone"),
            RootState::Empty => f.pad("the folder is empty"),
            RootState::Replaced => f.pad("another drive is in its place"),
            RootState::Unreadable(cause) => write!(f, "it cannot be read ({cause})"),
        }
    }
}
