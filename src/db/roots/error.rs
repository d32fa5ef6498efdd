//! Why stored items were not moved or dropped.

use std::io;

use super::{Mismatch, RootState};
use crate::db::Name;

/// A refusal to act on what the drives show. The store is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RootError {
    /// A whole root is not there, so its files cannot be called missing.
    #[error(
        "{root} is offline: {state}; plug in its drive, follow a move with `simdb relocate`, forget it with \
         `simdb remove --root`, or keep to other files with --under or --drive"
    )]
    Offline {
        /// The first such root.
        root: Name,
        /// What is there instead.
        state: RootState,
    },

    /// A root's folder has none of its files, so it may well be another folder.
    #[error(
        "none of the files stored from {0} is there, as if another folder had taken its place; follow a move \
         with `simdb relocate`, forget it with `simdb remove --root`, or keep to other files with --under"
    )]
    Deserted(Name),

    /// No item is from this path.
    #[error("nothing is stored from {0}; `simdb list --roots` shows the folders")]
    NothingStored(Name),

    /// The path could mean any of several drives.
    #[error("{path} has held the drives {}; choose one with --drive", .drives.join(" and "))]
    SeveralDrives {
        /// The path.
        path: Name,
        /// As [`Root::drive`](crate::Root::drive) calls them.
        drives: Vec<String>,
    },

    /// The place to move to cannot be looked at.
    #[error("cannot read {target}: {cause}; give the path that the files have now")]
    NoTarget {
        /// As it was given.
        target: Name,
        /// What the system said.
        cause: io::Error,
    },

    /// The place to move to lacks some or all of the files.
    #[error(
        "{target} has {found} of the {stored} stored files: {example} {mismatch}; {}",
        match (.mismatch, .found) {
            (Mismatch::OtherTime, _) => "if they were copied without their times, add --size-only",
            (_, 0) => "give the folder that has taken the old one's place",
            _ => "add --partial to move those that are there",
        }
    )]
    WrongTarget {
        /// Its path.
        target: Name,
        /// The number of files that are there.
        found: usize,
        /// The number of files that should be.
        stored: usize,
        /// The path of the first that is not.
        example: Name,
        /// What is wrong with that one.
        mismatch: Mismatch,
    },
}
