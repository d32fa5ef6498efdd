//! Inputs that could not be stored, and why.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::db::tables::FAILURES;
use crate::db::{Batch, Name, Result, Snapshot, Stamp};
use crate::points::ContentHash;

/// Why an input was skipped or failed. It displays as a few words.
// The order of the variants is part of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// It is not the store's kind of file.
    OtherKind,
    /// It describes a video beside it.
    Sidecar,
    /// Its name says that a download is still writing to it.
    Unfinished,
    /// It is an archive without a video in it.
    NoVideo,
    /// It is a WARC with revisit records that may stand for videos, and whose originals are not stored.
    NoOriginal,
    /// It is broken, or does not fit the store.
    Damaged,
    /// It is encrypted, or in a form that simdb or this ffmpeg does not read.
    Unsupported,
    /// It is larger, longer or more deeply packed than is allowed.
    OverLimit,
    /// The decoder stalled.
    TimedOut,
    /// The system would not give its bytes, or lacked the room to decode them.
    Unreadable,
    /// It changed while it was read, or the decoder was killed.
    Disturbed,
}

impl Cause {
    /// Whether the cause may lie outside the file, so that every ingest tries it again.
    pub fn may_pass(self) -> bool {
        matches!(self, Cause::TimedOut | Cause::Unreadable | Cause::Disturbed)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Cause::OtherKind => "another kind of file",
            Cause::Sidecar => "sidecar",
            Cause::Unfinished => "unfinished download",
            Cause::NoVideo => "archive without video",
            Cause::NoOriginal => "archive with waiting revisits",
            Cause::Damaged => "damaged",
            Cause::Unsupported => "unsupported",
            Cause::OverLimit => "over a limit",
            Cause::TimedOut => "timed out",
            Cause::Unreadable => "unreadable",
            Cause::Disturbed => "disturbed",
        })
    }
}

/// Why an input is not stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Refusal {
    pub(crate) cause: Cause,
    pub(crate) reason: String,
    /// That of its bytes, if it was the decoder that refused them.
    pub(crate) hash: Option<ContentHash>,
}

impl Refusal {
    pub(crate) fn new(cause: Cause, reason: impl Into<String>) -> Refusal {
        Refusal { cause, reason: reason.into(), hash: None }
    }
}

/// A refusal as a store remembers it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub(crate) refusal: Refusal,
    /// That of the file, if it could be looked at.
    pub(crate) stamp: Option<Stamp>,
    /// Whether it was merely passed over.
    pub(crate) is_skipped: bool,
    /// How much of its name follows the file's path.
    pub(crate) suffix_bytes: usize,
}

impl Failure {
    /// The path of its file.
    pub(crate) fn path(&self, name: &Name) -> PathBuf {
        let name = name.as_bytes();
        Name::from(&name[..name.len().saturating_sub(self.suffix_bytes)]).to_path_buf()
    }
}

impl Snapshot {
    pub(crate) fn failure(&self, name: &Name) -> Result<Option<Failure>> {
        Ok(self.view.get(FAILURES, name)?)
    }

    /// Those whose names start so, in the order of their names.
    pub(crate) fn failures_from(&self, prefix: Name) -> impl Iterator<Item = Result<(Name, Failure)>> + '_ {
        self.view.stream(FAILURES, &prefix).map(|entry| Ok(entry?))
    }
}

impl Batch<'_> {
    /// Remembers a failure until an item of that name is stored. An item that has the name now stays.
    pub(crate) fn set_failure(&mut self, name: &Name, failure: &Failure) -> Result<()> {
        Ok(self.draft.view.put(FAILURES, name, failure)?)
    }

    pub(crate) fn forget_failure(&mut self, name: &Name) {
        self.draft.view.remove(FAILURES, name);
    }
}

#[cfg(test)]
impl Failure {
    pub(in crate::db) fn example(stamp: Stamp) -> Failure {
        let refusal = Refusal::new(Cause::Damaged, "no frames");
        Failure { refusal, stamp: Some(stamp), is_skipped: false, suffix_bytes: 0 }
    }
}
