//! One file to ingest.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::finding::Finding;
use crate::db::{Name, Place, Root, Stamp};
use crate::points::ContentHash;

/// How a file came to be among the inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Mention {
    /// It is in a folder that was asked for.
    Found,
    /// It is in a list that some program made, and may as well be of another kind.
    Listed,
    /// It was asked for itself, so it is a failure if it is of another kind.
    Named,
}

/// One file to ingest, or something that could not be looked at.
pub(super) struct Input {
    /// As [`Name::of_file`] gives it.
    pub(super) path: PathBuf,
    /// The name of its item, or what those of its items start with.
    pub(super) name: Name,
    pub(super) root: Arc<Root>,
    pub(super) mention: Mention,
    /// As it was listed.
    pub(super) stamp: Option<Stamp>,
    /// Stands for the stamps of the files that describe it, if there are any to read.
    pub(super) sidecars: Option<ContentHash>,
    /// `None` if it has to be read.
    pub(super) settled: Option<Finding>,
    /// How much of it has to be read.
    pub(super) unread_bytes: u64,
    /// Whether the store has something from an earlier state of it.
    pub(super) is_known: bool,
    /// Whether it is being written to, so that only a WARC is worth reading yet.
    pub(super) is_growing: bool,
}

impl Input {
    pub(super) fn is_named(&self) -> bool {
        self.mention == Mention::Named
    }

    pub(super) fn place(&self) -> Place {
        let root = self.root.path.to_path_buf();
        let relative_path = self.path.strip_prefix(&root).unwrap_or(&self.path);
        Place { root: Root::clone(&self.root), ..Place::new(&root, relative_path) }
    }

    /// Spares it any reading.
    pub(super) fn settle(&mut self, finding: Finding) {
        (self.settled, self.unread_bytes) = (Some(finding), 0);
    }
}

pub(super) fn stamp_of(path: &Path) -> io::Result<Stamp> {
    fs::metadata(path).map(|file| Stamp::of(&file))
}

pub(super) fn has_stamp(path: &Path, stamp: Stamp) -> bool {
    stamp_of(path).is_ok_and(|now| now == stamp)
}
